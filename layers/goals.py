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
    """Of a unit, a structure or an upgrade."""
    count: float = 1
    near: Point | None = None
    """The place, for a structure that is wanted at one."""


class Stance(StrEnum):
    """What the strategy wants of the army."""

    DEFEND = "defend"
    """Stay at home, and buy army before growth."""
    GROW = "grow"
    """Take bases and technology."""
    PRESS = "press"
    """Attack."""


@dataclass(frozen=True)
class Goal(Immutable):
    """The strategic layer's orders."""

    name: str
    """The opening's while that lasts, and then the stance's."""
    stance: Stance
    """Whether to defend, grow or press."""
    wants: tuple[Want, ...]
    """Most urgent first. Money is kept for each before the next gets any."""
    army_mix: Mapping[str, float]
    """The weight of each unit in the army's supply."""
    rally: Point
    """Where the army gathers, and retreats to."""
    win_probability: float = 0.5
    """By the model, or 0.5 with the models off."""
    threats: frozenset[str] = frozenset()
    """The names of the enemy's attacks that the bot has seen signs of."""
    enemy_army_value: float = 0.0
    """An estimate, with what has not been seen."""
    is_all_in: bool = False
    """A timing attack is being made or prepared, so waiting favours the enemy."""
    needs_gas: bool = True
    """If not, every worker mines minerals."""


class Mode(StrEnum):
    """How the units of a mission go to its target, and what they do there."""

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
    """Of the units, such as `squad.tags`."""
    mode: Mode
    """How they go, and what they do there."""
    target: Point
    """Where they go."""
    is_routine: bool = False
    """Such a scout is sent only now and then, since scouts are often lost."""
