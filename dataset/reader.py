"""Reads a dataset a shard at a time. It needs NumPy and pyarrow, and no part of the game's client."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..common.errors import InputError
from ..common.names import choose, expanded
from .catalog import MATCHUPS
from .game import ParsedGame
from .integrity import survey
from .split import SPLITS
from .store import GAMES, MSC_ROUTE, StoredGame, read_description, read_shard, read_stored_games
from .tables import from_table, rows_where

_INDEX = ["game", "split", "matchup", "race", "enemy_race", "won", "source"]
_SPLITS = dict(zip(SPLITS, SPLITS, strict=True))
_MATCHUPS = {name: each for each in MATCHUPS for name in (each, each[::-1])}


class Dataset:
    def __init__(self, folder: Path) -> None:
        """A dataset that lacks a file, or has a damaged one, is refused."""
        self.folder = expanded(folder)
        self.version, self.settings = read_description(self.folder)
        found = survey(self.folder, self.version)
        if found.lost:
            raise found.refusal(self.folder, self.settings["route"])
        self._shards = [self.folder / name for name in found.whole if name.startswith(GAMES)]
        self.game_count = len(found.games())

    def stored_games(self) -> dict[str, StoredGame]:
        return read_stored_games(self._shards)

    @property
    def is_imported(self) -> bool:
        """It holds MSC's published rows and no records, so only `paper_examples` can read it."""
        return bool(self.settings["route"] == MSC_ROUTE)

    def index(self) -> list[dict[str, Any]]:
        """For each player of each game: game, split, matchup, race, enemy_race, won and source."""
        return [row for path in self._shards for row in read_shard(path, _INDEX).to_pylist()]

    def engines(self) -> Counter[str]:
        """How many of the games were played on StarCraft II (`sc2`), and how many on the simulator (`sim`)."""
        if self.is_imported:
            return Counter(sc2=self.game_count)
        rows = (row for path in self._shards for row in read_shard(path, ["game", "engine"]).to_pylist())
        return Counter({row["game"]: row["engine"] for row in rows}.values())

    def games(self, split: str | None = None, matchup: str | None = None) -> Iterator[ParsedGame]:
        """The games of one of `split.SPLITS` and of one matchup, such as `PvZ` or `ZvP`. None means all."""
        if self.is_imported:
            raise InputError(f"{self.folder} holds MSC's own features, which only the paper's networks can train on")
        for table in self.tables(split, matchup):
            yield from from_table(table)

    def tables(self, split: str | None = None, matchup: str | None = None) -> Iterator[pa.Table]:
        split, matchup = split and choose("split", split, _SPLITS), matchup and choose("matchup", matchup, _MATCHUPS)
        for path in self._shards:
            rows = read_shard(path, ["split", "matchup"]).to_pylist()
            wanted = [split in (None, row["split"]) and matchup in (None, row["matchup"]) for row in rows]
            if any(wanted):
                yield rows_where(read_shard(path), wanted)
