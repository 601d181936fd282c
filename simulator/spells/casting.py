"""One use of a spell."""

from dataclasses import dataclass

from ..engine.battlefield import Battlefield
from ..state.unit import Point, SimUnit
from .targets import CasterId


@dataclass(eq=False, slots=True)
class Casting:
    """It holds tags, because it may outlast its units."""

    game: Battlefield
    caster_id: CasterId
    target_tag: int
    """0 for a cast on a point. A cast on nothing is on the caster."""
    last_point: Point
    start_loop: int
    summoned_tag: int = 0

    @property
    def caster(self) -> SimUnit | None:
        return self.game.find(self.caster_id.tag)

    @property
    def target(self) -> SimUnit | None:
        target = self.game.find(self.target_tag)
        return None if target is None or target.hidden else target

    @property
    def point(self) -> Point:
        """Where the target is, or last was."""
        return target.position if (target := self.target) else self.last_point

    def follow(self) -> None:
        """Note the target's place. Only the game's own clock may do so, or an observation would change the game."""
        self.last_point = self.point
