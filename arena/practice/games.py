"""Many practice games, in parallel and resumably, into a dataset."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path

from ...common.executor import Pool
from ...dataset.build import Settings
from ...dataset.game import ParsedGame
from ...dataset.store import FILE_LOG
from ...dataset.tables import to_table
from ...dataset.writer import open_writer
from ..local_game import LocalGame
from .drawing import player_of, sides_of
from .watching import watched

SOURCE = "practice game "
LONGEST_SECONDS = 1200
GAMES_A_SHARD = 8


@dataclass(frozen=True)
class Practice:
    maps: Sequence[str]
    patch: str | None = None
    models: Path | None = None

    def play(self, seed: int) -> ParsedGame:
        first, second = (player_of(side, seed + at, self.models) for at, side in enumerate(sides_of(seed)))
        game = LocalGame(self.maps[seed % len(self.maps)], first, second, seed, LONGEST_SECONDS, self.patch)
        return watched(game, seed, f"{SOURCE}{seed}")


def seed_of(game: ParsedGame) -> int | None:
    """None for one that is no practice game."""
    number = game.source.removeprefix(SOURCE)
    return int(number) if game.source.startswith(SOURCE) and number.isdecimal() else None


def practise_games(folder: Path, seeds: range, practice: Practice, pool: Pool) -> Iterator[int]:
    """Adds to the dataset the games of those seeds that it lacks. Yields how many of the seeds are done."""
    with open_writer(folder, asdict(Settings())) as writer:
        played = {game.source for game in writer.games.values()}
        waiting = [seed for seed in seeds if f"{SOURCE}{seed}" not in played]
        games, done = pool.map(practice.play, waiting), len(seeds) - len(waiting)
        while shard := list(islice(games, GAMES_A_SHARD)):
            entries = [dict.fromkeys(FILE_LOG.names) | {"source": game.source, "game": game.id} for game in shard]
            writer.add(to_table(shard), entries)
            yield (done := done + len(shard))
