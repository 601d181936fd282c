"""Copies of one game count once: the other player's replay, an observer's, or the bot's own recording."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa

from dataset.record import STATS
from dataset.skips import Reason
from dataset.store import GAMES, Entry, read_shard, shards, stored_games
from dataset.tables import rows_where

MOMENT_LOOP = 9120
"""A replay reports the economy at this loop, and a bot observes it at any usual size of step."""

Moment = tuple[bool, bytes]
"""Whether a player's record was observed, and its figures at MOMENT_LOOP."""
_ORIGIN = ["observed", "engine"]


class Copies:
    """Replays of one game have one id. A recording shows only one player, so it is matched by that player's economy."""

    def __init__(self, folder: Path) -> None:
        self.source_of = stored_games(folder)
        self._folder = folder
        self._game_at: dict[Moment, str] | None = None
        """Read only when a recording of the real game turns up, which in most datasets none does."""
        if any(_has_real_recording(read_shard(path, _ORIGIN)) for path in shards(folder, GAMES)):
            self._read_moments()

    def drop(self, table: pa.Table, entries: Iterable[Entry]) -> pa.Table:
        """The rows of games that are not yet stored. The entries of the other files are marked as duplicates."""
        if self._game_at is None and _has_real_recording(table):
            self._read_moments()
        game_at, moments = ({}, {}) if self._game_at is None else (self._game_at, _moments(table))
        fresh = set()
        for entry in (entry for entry in entries if entry["game"]):
            own = moments.get(entry["game"], [])
            twins = filter(None, (game_at.get((not observed, figures)) for observed, figures in own))
            game = entry["game"] = next(twins, entry["game"])
            if game not in self.source_of:
                self.source_of[game] = entry["source"]
                game_at.update(dict.fromkeys(own, game))
                fresh.add(entry["source"])
            elif self.source_of[game] != entry["source"]:
                entry |= {"reason": Reason.DUPLICATE.value, "detail": f"the same game as {self.source_of[game]}"}
        return rows_where(table, [source in fresh for source in table["source"].to_pylist()])

    def _read_moments(self) -> None:
        tables = (read_shard(path, ["game", "stat_loop", *_ORIGIN, *STATS]) for path in shards(self._folder, GAMES))
        self._game_at = {moment: game for table in tables for game, own in _moments(table).items() for moment in own}


def _has_real_recording(table: pa.Table) -> bool:
    return {"observed": True, "engine": "sc2"} in table.select(_ORIGIN).to_pylist()


def _moments(table: pa.Table) -> dict[str, list[Moment]]:
    """Of each game, one for each player."""
    loops = table["stat_loop"].combine_chunks()
    reports = np.flatnonzero(loops.flatten().to_numpy() == MOMENT_LOOP)
    figures = np.column_stack([table[name].combine_chunks().flatten().to_numpy()[reports] for name in STATS])
    players = table.select(["game", "observed"]).take(loops.value_parent_indices().take(reports)).to_pylist()
    moments = defaultdict(list)
    for player, row in zip(players, figures, strict=True):
        moments[player["game"]].append((player["observed"], row.tobytes()))
    return moments
