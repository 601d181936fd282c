"""The games of a series that have been played, a line of JSON each, so that none is played twice."""

import json
from pathlib import Path

from arena.match import Match
from arena.standings import Row
from gamedata.names import InputError

VERSION = 1


class Journal:
    """With no path it holds nothing and keeps nothing."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._rows = _read(path) if path else {}

    def find(self, match: Match) -> Row | None:
        """A game that kept no recording or replay does not stand for one that is to keep it."""
        row = self._rows.get(_key(match))
        wanted = {"recording": match.record, "replay": match.save_replay}
        return row if row and all(name in row for name, file in wanted.items() if file) else None

    def add(self, match: Match, row: Row) -> None:
        """A game in which the engine failed is left out, to be played again."""
        if self._path is None or not row["result"]:
            return
        try:
            with self._path.open("ab") as file:
                file.write(json.dumps({"version": VERSION, "key": _key(match), "row": row}).encode() + b"\n")
        except OSError as error:
            raise InputError(f"cannot write {self._path}: {error.strerror}; make room, and run this again") from error


def _key(match: Match) -> str:
    """What makes two games the same game."""
    venue = match.venue
    place = (str(venue.installation and venue.installation.folder), venue.map_path, str(match.cases))
    sides = [[side.name, side.race.name, str(getattr(side, "path", ""))] for side in (match.bot, match.opponent)]
    return json.dumps([place, sides, match.seed, match.time_limit_seconds, match.realtime, *match.editions])


def _read(path: Path) -> dict[str, Row]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            file.seek(0)
            whole = file.read().rpartition(b"\n")[0]
            entries = [json.loads(line) for line in whole.splitlines()]
            if any(entry["version"] > VERSION for entry in entries):
                raise InputError(f"{path} was written by a later CARL; upgrade CARL, or name another folder")
            rows = {entry["key"]: entry["row"] for entry in entries}
            file.truncate(len(whole) + bool(whole))  # A kill may have left half a line.
        return rows
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"cannot keep results in {path} ({error}); name another folder") from error
