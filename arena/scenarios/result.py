"""How a scenario ended."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from ...gamedata.units import UNITS
from .names import COUNTED_NAMES, unit_name


def _usual_name(given: object) -> str:
    name = unit_name(given, COUNTED_NAMES)
    return UNITS[name].unit_alias or name


class UnitCounts(Counter[str]):
    """By type. It also takes a `UnitTypeId` or any spelling of a name, and refuses a name that no unit has."""

    def __init__(self, counts: Mapping[str, int] | Iterable[tuple[str, int]] = ()) -> None:
        """Pairs are taken as a dict takes them, since `dataclasses.asdict` gives those."""
        super().__init__(dict(counts))

    def __missing__(self, key: object) -> int:
        return self.get(key, 0)

    def __contains__(self, key: object) -> bool:
        return super().__contains__(_usual_name(key))

    def get(self, key: object, default: Any = None) -> Any:
        return super().get(_usual_name(key), default)

    def __repr__(self) -> str:
        return repr(dict(self))


@dataclass(frozen=True)
class ScenarioResult:
    """From our side. A unit that has only changed its mode, as a sieged tank has, counts under its usual name."""

    result: str
    """`victory`, `defeat` or `tie`."""
    score: float
    """The weighted sum of the measures that the scenario names."""
    seconds: float
    """Since the scenario began, which is some seconds after the game did."""
    ours: UnitCounts
    """What is left of ours, by type: `ours["Marine"]`."""
    theirs: UnitCounts
    """What is left."""
    losses: UnitCounts
    """What we began with and have no more."""
    kills: UnitCounts
    """What each side began with and has no more."""
    measures: dict[str, float] = field(repr=False)
    """All that a score can be made of, by name."""
    bot: Any = field(default=None, repr=False, compare=False)
    """The bot that `stage` played, as the game left it."""

    @property
    def won(self) -> bool:
        """Whether the result is a victory."""
        return self.result == "victory"

    @property
    def lost(self) -> bool:
        """Whether the result is a defeat."""
        return self.result == "defeat"
