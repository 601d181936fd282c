"""Keeps the case file in the ladder's data/ whole and small. Whatever is found there, the game gets a store."""

import contextlib
import logging
from dataclasses import replace
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from ...common.engines import SIMULATOR
from ...common.errors import InputError
from ...learning.cases.contents import Contents, Library, readable_contents
from ...learning.cases.opening import keep_copy, replace_contents, tell_of_repair
from ...learning.cases.owners import bots_of, namesakes, renamed, without_place
from ...learning.cases.store import CaseStore

logger = logging.getLogger(__name__)

CASE_FILE = "cases.db"
MOST_BYTES = 8 << 20
SHARE_KEPT = 0.75
"""Of the most, when the file is trimmed, so that it is not trimmed again for many games."""
SHARE_FOR_REVISIONS = 0.1
"""Of the most, when the file is trimmed. They only serve merges, so they give way to cases."""

MOST_BYTES_READ = 64 << 20
"""A larger file, which only an upload can put there, would keep the opponent waiting."""
MOST_BYTES_OF_COPIES = 16 << 20
"""Of damaged files. One at the cap fits, and all of data/ stays well within the site's limit."""

NOTHING = Contents((), ())


def name_on_ladder(name: str, starting: Contents) -> str:
    """The zip may be unpacked anywhere, so a bot keeps the place that its packed libraries have, or has none."""
    packed = bots_of(starting)
    if name in packed or name == without_place(name):
        return name
    others = namesakes(name, packed)
    return others[0] if len(others) == 1 else without_place(name)


def open_store(folder: Path, starting: Contents = NOTHING, bot: str = "") -> CaseStore:
    """The store in the folder or, if that cannot be written, one in memory with all that could be read.

    Each of the starting libraries is added unless the store has one for the same engine and task.
    """
    path, held = folder / CASE_FILE, NOTHING
    try:
        found = _read(path)
        held = _as_bots_own(found, bot)
        folder.mkdir(exist_ok=True)
        _clear_spares(path)
        if found.losses and path.stat().st_size:
            tell_of_repair(path, found, keep_copy(path))
        if found.losses or held is not found or not _is_writable(path):
            replace_contents(path, held)
        _limit_copies(path)
        store = CaseStore(path)
        trim(path, bot)
        store.add(_lacking(held, starting, bot))
    except (InputError, OSError, DBAPIError) as error:
        logger.warning("Nothing that is learned in this game will be kept: %s", error)
        store = CaseStore()
        store.add(held)
        store.add(_lacking(held, starting, bot))
    return store


def trim(path: Path, bot: str = "") -> None:
    """Bring the file under its cap. It keeps the latest games and revisions, and each library's earliest cases.

    A common state is met early, so those are the cases that are most used and best trained.
    """
    if path.stat().st_size <= MOST_BYTES:
        return
    held = readable_contents(path)
    needed = _needed(held.libraries, held, bot)
    revised = sum(len(each.changes) for library in needed for each in library.revisions)
    share = min(1, SHARE_FOR_REVISIONS * MOST_BYTES / (revised or 1))
    replace_contents(path, held := Contents(tuple(_cut(each, 1, share) for each in needed), held.games))
    while (size := path.stat().st_size) > MOST_BYTES:
        share = SHARE_KEPT * MOST_BYTES / size
        libraries = (_cut(each, share, share) for each in held.libraries)
        games = held.games[len(held.games) - int(share * len(held.games)) :]
        replace_contents(path, held := Contents(tuple(each for each in libraries if each.cases), games))


def _needed(libraries: tuple[Library, ...], held: Contents, bot: str) -> list[Library]:
    """Another bot's library can only serve to start this one's, so it is not needed once that exists."""
    started = {each.task.matchup for each in held.libraries if each.task.bot == bot and each.engine != SIMULATOR}
    return [each for each in libraries if each.task.bot == bot or each.task.matchup not in started]


def _cut(library: Library, share_of_cases: float, share_of_revisions: float) -> Library:
    dropped = len(library.revisions) - int(share_of_revisions * len(library.revisions))
    cases = library.cases[: int(share_of_cases * len(library.cases))]
    return replace(library, cases=cases, revisions=library.revisions[dropped:])


def _read(path: Path) -> Contents:
    """Raises InputError for a file that must be left as it is."""
    if not path.exists():
        return NOTHING
    if path.stat().st_size > MOST_BYTES_READ:
        raise InputError(f"{path} is over {MOST_BYTES_READ >> 20} MiB; upload a smaller one")
    return readable_contents(path)


def _as_bots_own(held: Contents, bot: str) -> Contents:
    """A new upload may have been built in another folder, and is the same bot."""
    names = bots_of(held)
    others = [] if bot in names else namesakes(bot, names)
    return renamed(held, {others[0]: bot}) if len(others) == 1 else held


def _is_writable(path: Path) -> bool:
    """Saved data may have been unpacked by another user."""
    with contextlib.suppress(OSError), path.open("r+b"):
        return True
    return False


def _clear_spares(path: Path) -> None:
    """Those that a kill has left. SQLite finds a read-only folder only at its first write, so one is made first."""
    path.with_name(f"{path.name}.new-probe").touch()
    for spare in list(path.parent.glob(f"{path.name}.new*")):
        spare.unlink()


def _limit_copies(path: Path) -> None:
    """The latest stay."""
    room = MOST_BYTES_OF_COPIES
    for copy in sorted(path.parent.glob(f"{path.name}.damaged-*"), key=lambda each: -each.stat().st_mtime_ns):
        if (size := copy.stat().st_size) <= room:
            room -= size
        else:
            copy.unlink()
            logger.warning("%s is not kept, for want of room.", copy)


def _lacking(held: Contents, starting: Contents, bot: str) -> Contents:
    known = {(library.engine, library.task) for library in held.libraries}
    needed = _needed(starting.libraries, held, bot)
    return Contents(tuple(each for each in needed if (each.engine, each.task) not in known), ())
