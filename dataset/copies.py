"""Copies of one game count once: the other player's replay, an observer's, or the bot's own recording."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..common.engines import STARCRAFT
from .record import STATS
from .skips import Reason
from .split import split_of
from .store import GAMES, Entry, StoredGame, read_shard, shards
from .tables import rows_where, with_columns

MOMENT_LOOP = 9120
"""A replay reports the economy at this loop, and a bot observes it at any usual size of step."""

Moment = tuple[bool, bytes]
"""Whether a player's record was observed, and its figures at MOMENT_LOOP."""
_ORIGIN = ["observed", "engine"]


class Copies:
    """Replays of one game have one id. A recording shows only one player, so it is matched by that player's economy."""

    def __init__(self, folder: Path, stored: Mapping[str, StoredGame]) -> None:
        self._source_of = {id_: game.source for id_, game in stored.items()}
        self._outdated = frozenset(id_ for id_, game in stored.items() if game.is_outdated)
        self.reparsed: set[str] = set()
        self._folder = folder
        self._game_at: dict[Moment, str] | None = None
        """Read only when a recording of the real game turns up, which in most datasets none does."""
        if any(game.is_real_recording for game in stored.values()):
            self._read_moments()

    def sort(
        self, table: pa.Table, entries: Mapping[str, Entry], earlier_ids: Mapping[str, str]
    ) -> tuple[pa.Table, pa.Table]:
        """The rows of games that are not yet stored, and of outdated ones. A copy's entry is marked as a duplicate.

        Both mappings are by the table's `source`. A file keeps its earlier id, though a recording's id comes from its
        events, of which a later parser may find more.
        """
        if self._game_at is None and _has_real_recording(table):
            self._read_moments()
        game_at, moments = ({}, {}) if self._game_at is None else (self._game_at, _moments(table))
        fresh, again = {}, {}
        for path, entry in entries.items():
            if not (parsed := entry["game"]):
                continue
            own = moments.get(parsed, [])
            twins = filter(None, (game_at.get((not observed, figures)) for observed, figures in own))
            game = entry["game"] = earlier_ids.get(path) or next(twins, parsed)
            if game not in self._source_of:
                self._source_of[game], fresh[game] = entry["source"], path
                game_at.update(dict.fromkeys(own, game))
            is_copy = self._source_of[game] != entry["source"]
            if is_copy:
                entry |= {"reason": Reason.DUPLICATE.value, "detail": f"the same game as {self._source_of[game]}"}
            if game in self._outdated and (not is_copy or (game == parsed and game not in self.reparsed)):
                again[game] = path
                self.reparsed.add(game)
        return self._rows(table, fresh), self._rows(table, again)

    def _rows(self, table: pa.Table, path_of: Mapping[str, str]) -> pa.Table:
        """The rows of these games, under the ids and sources by which they are stored."""
        game_of = {path: game for game, path in path_of.items()}
        paths = table["source"].to_pylist()
        games = [game_of[path] for path in paths if path in game_of]
        table = rows_where(table, [path in game_of for path in paths])
        sources = [self._source_of[game] for game in games]
        return with_columns(table, game=games, split=list(map(split_of, games)), source=sources)

    def _read_moments(self) -> None:
        tables = (read_shard(path, ["game", "stat_loop", *_ORIGIN, *STATS]) for path in shards(self._folder, GAMES))
        self._game_at = {moment: game for table in tables for game, own in _moments(table).items() for moment in own}


def _has_real_recording(table: pa.Table) -> bool:
    return {"observed": True, "engine": STARCRAFT} in table.select(_ORIGIN).to_pylist()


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
