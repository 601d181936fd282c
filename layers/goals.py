"""What each layer hands to the one below."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from ..common.immutable import Immutable
from .geometry import Point

ARMY = "Army"
"""As the name of a want: units of the goal's mix, counted in supply."""


@dataclass(frozen=True, slots=True)
class Want:
    """Have this many of a unit, structure or upgrade in all, or this many at one place."""

    name: str
    count: float = 1
    near: Point | None = None


class Stance(StrEnum):
    DEFEND = "defend"
    GROW = "grow"
    PRESS = "press"


@dataclass(frozen=True)
class Goal(Immutable):
    """The strategic layer's orders."""

    name: str
    stance: Stance
    wants: tuple[Want, ...]
    """Most urgent first. Money is kept for each before the next gets any."""
    army_mix: Mapping[str, float]
    """The weight of each unit in the army's supply."""
    rally: Point
    win_probability: float = 0.5
    threats: frozenset[str] = frozenset()
    enemy_army_value: float = 0.0
    """An estimate, with what has not been seen."""
    is_all_in: bool = False
    """A timing attack is being made or prepared, so waiting favours the enemy."""
    needs_gas: bool = True
    """If not, every worker mines minerals."""


class Mode(StrEnum):
    FIGHT = "fight"
    """Go there together, and fight what is met."""
    HOLD = "hold"
    """Stand there, and fight only what comes close."""
    FLEE = "flee"
    """Break off and go there."""
    SCOUT = "scout"
    """Go there by a safe way. The units leave their squad until they arrive."""
    SEARCH = "search"
    """Go there and fight what is met. The units leave their squad until they arrive or a structure is found."""
    SNEAK = "sneak"
    """Go there without a shot, by a way that avoids the enemy's army, its bases and its road."""
    HARASS = "harass"
    """Kill the workers there, and step out of the fire when hurt."""
    LOAD = "load"
    """The walkers board the transports."""
    UNLOAD = "unload"
    """The transports sneak there and put their passengers down, who then harass."""


@dataclass(frozen=True)
class Mission(Immutable):
    """The tactical layer's orders to some units."""

    tags: tuple[int, ...]
    mode: Mode
    target: Point
    is_routine: bool = False
    """Such a scout is sent only now and then, since scouts are often lost."""
