"""A parsed game: the players' records, and what is known of it only from outside."""

from dataclasses import dataclass, field

from .catalog import matchup
from .record import PlayerRecord
from .split import split_of


@dataclass(frozen=True)
class PlayerView:
    """One player's side of a game."""

    player: int
    won: bool
    record: PlayerRecord
    apm: float | None = None
    mmr: int | None = None
    frames: dict[int, bytes] = field(default_factory=dict)
    """On the game route: the packed feature layers at each of the paper's rows, by loop."""


@dataclass(frozen=True)
class ParsedGame:
    id: str
    source: str
    map_name: str
    base_build: int
    engine: str
    """`sc2` or `sim`."""
    views: tuple[PlayerView, ...]
    """Both players', or just the bot's if it comes from a recording."""

    @property
    def split(self) -> str:
        return split_of(self.id)

    @property
    def matchup(self) -> str:
        return matchup(self.views[0].record.race, self.views[0].record.enemy_race)

    def opponent(self, view: PlayerView) -> PlayerRecord | None:
        return next((other.record for other in self.views if other is not view), None)
