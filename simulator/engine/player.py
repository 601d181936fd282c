"""One side of a game."""

from collections import Counter, deque
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from ...gamedata.supply import MOST_SUPPLY
from ...gamedata.units import Race
from ..state.copying import Copyable
from ..state.unit import Point, SimUnit
from ..state.world import Account
from .commands import Command

NEWS_KEPT = 8192
"""Of each kind, for a player whose news nobody reads."""


class Outcome(IntEnum):
    """Numbered as the API's Result."""

    VICTORY = 1
    DEFEAT = 2
    TIE = 3


class Failure(NamedTuple):
    """An order that was accepted and later could not be carried out: the API's ActionError."""

    tag: int
    ability: int
    result: int


def _news() -> deque:
    return deque(maxlen=NEWS_KEPT)


@dataclass(eq=False)
class Player(Copyable):
    shallow = ("finished", "upgrades", "deaths", "alerts", "failures", "actions")

    id: int
    race: Race
    start: Point
    account: Account
    """The bank, supply and score."""
    units: dict[int, SimUnit] = field(default_factory=dict)
    """Its living units and structures by tag, oldest first. `hidden` ones are among them."""
    finished: Counter[str] = field(default_factory=Counter)
    """How many finished units count as each name: a lair adds to Lair and to Hatchery."""
    structure_count: int = 0
    """Those that keep it in the game."""
    upgrades: dict[str, int] = field(default_factory=dict)
    """The id of each finished upgrade by its name, in the order of finishing."""
    researching: set[str] = field(default_factory=set)
    unmodelled: Counter[str] = field(default_factory=Counter)
    """How often each ability that the simulator lacks was refused."""

    ignores_tech: bool = False
    ignores_cooldowns: bool = False
    controls_enemy: bool = False
    keeps_formation: bool = True
    """Whether its commands move a group as one. A computer's and a map script's go to each unit alone."""

    deaths: deque[int] = field(default_factory=_news)
    """Tags of the deaths that it saw. Whoever reports these four kinds of news clears them."""
    alerts: deque[str] = field(default_factory=_news)
    """Names of the API's Alert."""
    failures: deque[Failure] = field(default_factory=_news)
    actions: deque[tuple[int, Command]] = field(default_factory=_news)
    """Each command that was carried out, with its loop, under the specific ability and with the units that took it."""

    @property
    def supply_cap(self) -> float:
        return min(self.account.supply_provided, MOST_SUPPLY)

    def has(self, requirements: tuple[str, ...]) -> bool:
        """Whether it has all these upgrades and finished structures."""
        return self.ignores_tech or all(name in self.upgrades or self.finished[name] > 0 for name in requirements)
