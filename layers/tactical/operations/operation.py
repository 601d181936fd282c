"""An operation as it is proposed: who goes, where, and by which steps."""

import copy
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from numbers import Complex

from ....common.immutable import Immutable
from ...geometry import Point
from ...goals import Mode
from ...roles import Tagged, tag_of
from ..squads import ATTACK, Squad


@dataclass(frozen=True)
class Phase(Immutable):
    """One step of an operation. It ends when its mode has done its work, when `until` is true, or after `seconds`."""

    mode: Mode
    """What the units do."""
    target: Point | Callable[[Squad], Point] | None = None
    """By default, the operation's. A function is asked again and again, and so can follow something."""
    seconds: float = 60
    """The longest that it may last."""
    until: Callable[[Squad], bool] | None = None
    """A function of the operation's squad that ends the phase when it is true."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "mode", Mode(self.mode))
        if self.mode in (Mode.SCOUT, Mode.SEARCH):
            raise ValueError(f"a phase cannot have the mode {self.mode.name}; use SNEAK or FIGHT")
        if not (self.target is None or callable(self.target) or isinstance(self.target, Complex)):
            raise TypeError(f"a phase's target needs a point, such as `unit.pos`, and was given {self.target!r}")
        if not self.seconds > 0:
            raise ValueError(f"a phase needs more than 0 seconds, and was given {self.seconds!r}")


@dataclass(frozen=True, init=False)
class Operation(Immutable):
    """It names its units by their tags, so it can be started in any copy of the game."""

    name: str
    """Only one operation of a name is away at a time."""
    tags: tuple[int, ...]
    """Of its units."""
    target: Point
    """Where it goes."""
    phases: tuple[Phase, ...]
    """Its steps, in order."""
    tactic: str
    """The tactic within which it is a choice."""
    least_odds: float
    """At worse odds it withdraws."""
    answers_home: bool
    """Whether it turns back for an attack on our bases."""
    then: "Operation | None"
    """If its units are still fit when it is done or meets guards, they go on to this one's target, by its phases."""
    features: Mapping[str, float] = field(compare=False)
    """Each in [0, 1] on any map."""
    prior: float = field(compare=False)
    """How good it looks to the hand-coded rule. Staying at home is 0."""

    def __init__(
        self,
        name: str,
        units: Iterable[Tagged | int],
        target: Point,
        phases: Sequence[Phase],
        *,
        tactic: str = ATTACK,
        least_odds: float = 0.45,
        answers_home: bool = True,
        then: "Operation | None" = None,
        features: Mapping[str, float] | None = None,
        prior: float = 0.0,
    ) -> None:
        if not phases or not all(isinstance(phase, Phase) for phase in phases):
            raise TypeError(f"the operation {name} needs a list of phases, such as [Phase(Mode.HARASS)]")
        if not isinstance(target, Complex) or not math.isfinite(abs(complex(target))):
            raise TypeError(f"the operation {name} needs a point as its target, such as `base.pos`, not {target!r}")
        if not isinstance(then, Operation | None):
            raise TypeError(f"the operation {name} needs another Operation as its `then`, and was given {then!r}")
        vars(self).update(
            name=str(name),
            tags=tuple(dict.fromkeys(map(tag_of, units))),
            target=complex(target),
            phases=tuple(phases),
            tactic=tactic,
            least_odds=least_odds,
            answers_home=answers_home,
            then=then,
            features=dict(features or {}),
            prior=prior,
        )

    def within(self, tactic: str) -> "Operation":
        """The same, as a choice within that tactic."""
        twin = copy.copy(self)
        vars(twin)["tactic"] = tactic
        return twin


class Ending(StrEnum):
    """Why an operation ended, or turned back."""

    DONE = "done"
    DANGER = "danger"
    HOME = "needed at home"
    TRANSPORT_LOST = "transport lost"
    UNITS_LOST = "units lost"
    CALLED_OFF = "called off"
    """By `Operations.recall`, by a fault in one of its functions, or by the end of the game."""
