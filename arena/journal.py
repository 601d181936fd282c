"""The games of a series that have been played, a line of JSON each, so that none is played twice."""

import functools
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from ..common.digests import short_digest
from ..common.errors import InputError
from ..common.journal import check_journal_version, make_journal_folder, reading_journal
from ..common.outputs import Output
from ..gamedata.patch_files import LADDER_PATCH
from .code_hash import BOT_FILES, bot_files, code_hash, packages_hash
from .external.bot_files import import_root
from .external.file_trace import FileUse, input_digest
from .match.play import Match
from .players import ExternalBot
from .series.standings import Row

VERSION = 2
LINE_START = b'{"version": '
MEMORY = "memory"
"""The key of a line that is no game. It says how a run left the files that bots write, or which had been edited."""


@dataclass(frozen=True)
class _Kept:
    row: Row
    files: FileUse


class SeriesJournal:
    """A kept game stands only while all that decided it is unchanged: code, map, and the files of people's bots."""

    def __init__(self, path: Path) -> None:
        journal_output(path).check()
        self._path = path
        self._games, left = _read(path)
        read = _all_read(self._games)
        self._edited = [
            file for file, was in left.items() if (now := input_digest(file)) != was and (now or file in read)
        ]
        self._games = _without(self._games, self._edited)
        self._written_by_bots = _all_changed(self._games)
        # Each is asked by `find`, and so holds how things stood before the first game.
        self._digest = functools.cache(input_digest)
        self._bot_files = functools.cache(bot_files)
        self._files_of = functools.cache(self._code_and_data)

    @contextmanager
    def playing(self) -> Iterator[None]:
        """What changes in the block is the bots' doing, and what changes after it is an edit, unless it is killed."""
        if self._edited or self._memory():
            self._append(MEMORY, left={}, edited=self._edited)
        try:
            yield
        finally:
            if memory := self._memory():
                self._append(MEMORY, left={file: input_digest(file) for file in memory}, edited=[])

    def find(self, match: Match, repeat: int = 0) -> Row | None:
        """A game whose recording or replay is missing does not stand for one that is to keep it."""
        if (kept := self._games.get(self._key(match, repeat))) is None:
            return None
        _, data = self._files_of(_external_bots(match))
        wanted = {"recording": match.record, "replay": match.save_replay}
        if not all(Path(kept.row.get(name, "")).is_file() for name, file in wanted.items() if file):
            return None
        inputs = (data.keys() | kept.files.read.keys()) - self._written_by_bots
        is_unchanged = all((data.get(file) or self._digest(file)) == kept.files.read.get(file) for file in inputs)
        return kept.row if is_unchanged else None

    def add(self, match: Match, row: Row, files: FileUse, repeat: int = 0) -> None:
        """A game with no result is left out, to be played again."""
        if not row["result"]:
            return
        code, data = self._files_of(_external_bots(match))
        read = data | {file: digest for file, digest in files.read.items() if code.get(file) != digest}
        cases = [str(match.cases.absolute())] if match.cases else []
        used = FileUse(read | dict.fromkeys(cases, ""), files.changed.union(cases))
        self._games[key := self._key(match, repeat)] = _Kept(row, used)
        self._append(key, row=row, read=used.read, changed=sorted(used.changed))

    def _memory(self) -> list[str]:
        """What bots write that may decide a game, unlike a log."""
        read, changed = _all_read(self._games), _all_changed(self._games)
        return sorted(file for file in changed if file in read or file.lower().endswith(BOT_FILES))

    def _append(self, key: str, **fields: Any) -> None:
        try:
            with self._path.open("ab") as file:
                file.write(json.dumps({"version": VERSION, "key": key, **fields}).encode() + b"\n")
        except OSError as error:
            raise InputError(f"cannot write {self._path}: {error.strerror}; make room, and run this again") from error

    def _code_and_data(self, bots: tuple[ExternalBot, ...]) -> tuple[dict[str, str], dict[str, str]]:
        """The digests of their code, which goes into the key, and of the rest, which they may write themselves."""
        homes = (import_root(external.path) if external.class_name else external.path for external in bots)
        files = {file: digest for home in homes for file, digest in self._bot_files(home).items()}
        code = {file: files.pop(file) for file in sorted(files) if file.lower().endswith((".py", ".zip"))}
        return code, files

    def _key(self, match: Match, repeat: int) -> str:
        """What makes two games the same game. `repeat` tells apart those that a series asks for more than once."""
        choice = match.engine_choice
        place = (choice.map_path, choice.map_hash, str(match.cases and match.cases.absolute()))
        sides = [[side.name, side.race.name, str(getattr(side, "path", ""))] for side in (match.bot, match.opponent)]
        code, _ = self._files_of(_external_bots(match))
        pythons = [astuple(bot.python) if bot.python else packages_hash() for bot in _external_bots(match)]
        hashes = [code_hash(), *([pythons, short_digest(code.values())] if code else [])]
        hashes += [match.scenario.name, match.scenario.digest] if match.scenario else []
        hashes += [short_digest([choice.patch.source])] if choice.patch is not LADDER_PATCH else []
        return json.dumps([place, sides, match.seed, match.time_limit_seconds, match.realtime, *hashes, repeat])


def journal_output(path: Path) -> Output:
    return Output(path, "arena", _is_journal)


def _external_bots(match: Match) -> tuple[ExternalBot, ...]:
    return tuple(side for side in (match.bot, match.opponent) if isinstance(side, ExternalBot))


def _all_read(games: dict[str, _Kept]) -> set[str]:
    return {file for kept in games.values() for file in kept.files.read}


def _all_changed(games: dict[str, _Kept]) -> set[str]:
    return {file for kept in games.values() for file in kept.files.changed}


def _without(games: dict[str, _Kept], edited: list[str]) -> dict[str, _Kept]:
    return {
        key: kept
        for key, kept in games.items()
        if not any(file in kept.files.read or file in kept.files.changed for file in edited)
    }


def _is_journal(path: Path) -> bool:
    """A kill may have left the last line unfinished."""
    *lines, last = path.read_bytes().split(b"\n")
    return all(line.startswith(LINE_START) for line in lines) and LINE_START.startswith(last[: len(LINE_START)])


def _read(path: Path) -> tuple[dict[str, _Kept], dict[str, str]]:
    """The games, and the digests of the bots' memory as the last run left it."""
    games: dict[str, _Kept] = {}
    left = {}
    make_journal_folder(path.parent)
    with reading_journal(path), path.open("a+b") as file:
        file.seek(0)
        whole, _, unfinished = file.read().rpartition(b"\n")
        entries = [json.loads(line) for line in whole.splitlines()]
        check_journal_version(path, max((entry["version"] for entry in entries), default=VERSION), VERSION)
        for entry in entries:
            if entry["key"] == MEMORY:
                games, left = _without(games, entry["edited"]), entry["left"]
            else:
                files = FileUse(entry.get("read", {}), set(entry.get("changed", ())))
                games[entry["key"]] = _Kept(entry["row"], files)
        starts = (b'%b%d, "key": "' % (LINE_START, version) for version in range(1, VERSION + 1))
        if not any(start.startswith(unfinished[: len(start)]) for start in starts):
            raise ValueError("its last line is not a game's")
        file.truncate(len(whole) + bool(whole))
    return games, left
