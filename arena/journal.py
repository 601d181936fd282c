"""The games of a series that have been played, a line of JSON each, so that none is played twice."""

import functools
import json
from dataclasses import dataclass
from pathlib import Path

from arena.editions import file_digest, guest_files, libraries_edition, own_edition, short_digest
from arena.file_trace import FileUse
from arena.guest_main import import_root
from arena.match import Match
from arena.players import Guest
from arena.standings import Row
from gamedata.names import InputError
from gamedata.outputs import Output

VERSION = 1
LINE_START = b'{"version": '


@dataclass(frozen=True)
class _Kept:
    row: Row
    files: FileUse


class Journal:
    """A kept game stands only while all that decided it is unchanged: code, map, and the files of people's bots."""

    def __init__(self, path: Path) -> None:
        Output(path, "arena", _is_journal).check()
        self._path = path
        self._games = _read(path)
        self._written_by_bots = {file for kept in self._games.values() for file in kept.files.changed}
        # Each is asked by `find`, and so holds how things stood before the first game.
        self._digest = functools.cache(lambda file: file_digest(Path(file)))
        self._guest_files = functools.cache(guest_files)

    def find(self, match: Match) -> Row | None:
        """A game whose recording or replay is missing does not stand for one that is to keep it."""
        if (kept := self._games.get(self._key(match))) is None:
            return None
        _, data = self._files_of_guests(match)
        wanted = {"recording": match.record, "replay": match.save_replay}
        if not all(Path(kept.row.get(name, "")).is_file() for name, file in wanted.items() if file):
            return None
        inputs = (data.keys() | kept.files.read.keys()) - self._written_by_bots
        is_unchanged = all((data.get(file) or self._digest(file)) == kept.files.read.get(file) for file in inputs)
        return kept.row if is_unchanged else None

    def add(self, match: Match, row: Row, files: FileUse) -> None:
        """A game with no result is left out, to be played again."""
        if not row["result"]:
            return
        code, data = self._files_of_guests(match)
        read = data | {file: digest for file, digest in files.read.items() if code.get(file) != digest}
        entry = {"version": VERSION, "key": self._key(match), "row": row}
        entry |= {"read": read, "changed": sorted(files.changed)}
        try:
            with self._path.open("ab") as file:
                file.write(json.dumps(entry).encode() + b"\n")
        except OSError as error:
            raise InputError(f"cannot write {self._path}: {error.strerror}; make room, and run this again") from error

    def _files_of_guests(self, match: Match) -> tuple[dict[str, str], dict[str, str]]:
        """The digests of their code, which goes into the key, and of the rest, which they may write themselves."""
        homes = (import_root(guest.path) if guest.class_name else guest.path for guest in _guests(match))
        files = {file: digest for home in homes for file, digest in self._guest_files(home).items()}
        code = {file: files.pop(file) for file in sorted(files) if file.lower().endswith((".py", ".zip"))}
        return code, files

    def _key(self, match: Match) -> str:
        """What makes two games the same game."""
        venue = match.venue
        place = (venue.map_path, venue.edition, str(match.cases and match.cases.absolute()))
        sides = [[side.name, side.race.name, str(getattr(side, "path", ""))] for side in (match.bot, match.opponent)]
        code, _ = self._files_of_guests(match)
        editions = [own_edition(), *([libraries_edition(), short_digest(code.values())] if code else [])]
        return json.dumps([place, sides, match.seed, match.time_limit_seconds, match.realtime, *editions])


def _guests(match: Match) -> list[Guest]:
    return [side for side in (match.bot, match.opponent) if isinstance(side, Guest)]


def _is_journal(path: Path) -> bool:
    """A kill may have left the last line unfinished."""
    *lines, last = path.read_bytes().split(b"\n")
    return all(line.startswith(LINE_START) for line in lines) and LINE_START.startswith(last[: len(LINE_START)])


def _read(path: Path) -> dict[str, _Kept]:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b") as file:
            file.seek(0)
            whole, _, unfinished = file.read().rpartition(b"\n")
            entries = [json.loads(line) for line in whole.splitlines()]
            if any(entry["version"] > VERSION for entry in entries):
                raise InputError(f"{path} was written by a later CARL; upgrade CARL, or name another folder")
            games = {
                entry["key"]: _Kept(entry["row"], FileUse(entry.get("read", {}), set(entry.get("changed", ()))))
                for entry in entries
            }
            own_start = b'%b%d, "key": "' % (LINE_START, VERSION)
            if not own_start.startswith(unfinished[: len(own_start)]):
                raise ValueError("its last line is not a game's")
            file.truncate(len(whole) + bool(whole))
        return games
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"cannot keep results in {path} ({error}); name another folder") from error
