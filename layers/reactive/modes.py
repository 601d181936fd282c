"""The modes that operations add, as behaviours round those of a unit's own type."""

from typing import NamedTuple

from ..goals import Mode
from .harass import kill_workers, send_shade, shoot_in_passing, sneak, spare_the_hurt, throw_grenade
from .micro import USUAL, Behaviour
from .transport import carry, load, unload


class Conduct(NamedTuple):
    seen_as: Mode
    """The mode that behaviours see, so that stim, blink and those of users need to know only the plain ones."""
    first: tuple[Behaviour, ...]
    """Before the type's own behaviours."""
    last: tuple[Behaviour, ...]


HARASSING = (spare_the_hurt, throw_grenade, kill_workers, *USUAL)
CONDUCTS = {
    Mode.SNEAK: Conduct(Mode.FLEE, (carry,), (send_shade, shoot_in_passing, sneak)),
    Mode.HARASS: Conduct(Mode.FIGHT, (), HARASSING),
    Mode.LOAD: Conduct(Mode.FLEE, (load,), USUAL),
    Mode.UNLOAD: Conduct(Mode.FIGHT, (unload,), HARASSING),
}
