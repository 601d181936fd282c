"""What the bot keeps from game to game: its case libraries, and how each opening fared."""

import contextlib
import functools
import logging
import os
import secrets
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from ...common.engines import STARCRAFT
from ...common.errors import InputError
from . import saving
from .contents import readable_contents
from .copies import Branch, FileSnapshot, Update
from .history import is_untraced
from .library import CaseLibrary
from .opening import open_database
from .owners import files_of_bots, namesakes, note_files_of_bots, place_of, without_place
from .queries import bot_names, rename_bot
from .reading import contents_of
from .schema import cases, games
from .starting import library_id_for
from .task import Task
from .values import Contents, Library, PlayedGame
from .writing import add_sources

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_SAVES = 2.0
MOVED = "%s is gone, so %s is taken to be that bot, moved, and keeps what it learned."
APART = "%s learns apart from %s, of another folder. If it is the same bot, give its class `library_name = %r`."


@dataclass(frozen=True)
class PastGame:
    opening: str
    result: str | None
    """`victory`, `defeat` or `tie`, or None when the game was cut off."""


class CaseStore:
    """A case file as one game sees it. With no path, nothing outlives the process.

    The file is open only while it is read or saved, so there is nothing to close.

    A copy, by `copy.deepcopy` or pickle, has no path. It holds all that the file held and goes on learning in memory,
    so it decides as the original would. To keep what it learns, give it to `absorb`.
    """

    def __init__(
        self, path: Path | None = None, *, engine: str = STARCRAFT, map_name: str = "", opponent: str = ""
    ) -> None:
        self.path = path
        self.engine = engine
        self.map_name = map_name
        self.opponent = opponent
        self.bot = ""
        """Whose libraries and games it gives. See `belong_to`."""
        self.save_error: str | None = None
        """Why the last save failed, if it did."""
        self._database = open_database(path)
        self._libraries: dict[Task, CaseLibrary] = {}
        self._saved: dict[Task, saving.Saved] = {}
        self._cases_loaded = 0
        self._games: dict[str, PlayedGame] = {}
        """By key, those that were noted through this store."""
        self._unsaved_games: list[str] = []
        self._game_key = secrets.token_hex(8)
        self._saved_at = time.monotonic()
        self._snapshot: FileSnapshot | None = None
        """The file for copies to start from. Any change drops it but a save, which a copy can repeat."""
        self._checkpoints: dict[Task, saving.Checkpoint] = {}
        """Each library when it was loaded, or when the store was last copied."""
        self._branch: Branch | None = None
        """None unless this is a copy."""

    def __getstate__(self) -> dict[str, Any]:
        self._checkpoint()
        if self._snapshot is None:
            self._snapshot = FileSnapshot.of(self._database, self._saved, self._bot_files())
        branch = self._branch or Branch(self._snapshot, frozenset(self._games))
        return {name: value for name, value in vars(self).items() if name != "_database"} | {
            "path": None,
            "save_error": None,
            "_saved": {task: saved.forked() for task, saved in self._snapshot.saved.items()},
            "_unsaved_games": list(self._games),
            "_branch": replace(branch, snapshot=self._snapshot),
        }

    @functools.cached_property
    def _database(self) -> sa.Engine:
        """Only a copy comes here, and most copies never need a database."""
        assert self._branch
        self._database = self._branch.snapshot.open()
        self.save()
        return self._database

    @property
    def learned(self) -> int:
        """The number of cases that have been retained through this store."""
        return sum(map(len, self._libraries.values())) - self._cases_loaded

    def belong_to(self, bot: str, file: Path | None = None) -> None:
        """Begin a game of this bot's. What it learned on the ladder, or before its file was moved, becomes its own."""
        self.bot, self._game_key = bot, secrets.token_hex(8)
        self._snapshot = None
        if bot == without_place(bot):
            return
        with contextlib.suppress(DBAPIError), self._database.begin() as connection:
            names, files = bot_names(connection), self._bot_files()
            others = [] if bot in names else namesakes(bot, names)
            moved = [name for name in others if name in files and not os.path.exists(files[name])]  # noqa: PTH110
            if len(former := others if others == [without_place(bot)] else moved) == 1:
                rename_bot(connection, former[0], bot)
                if moved:
                    logger.warning(MOVED, files[moved[0]], bot)
            elif others:
                logger.warning(APART, bot, others[-1], others[-1])
            if self.path and file and bot not in files and bot.endswith(place_of(file)):
                note_files_of_bots(self.path, files | {bot: str(file.resolve())})

    def _bot_files(self) -> dict[str, str]:
        return files_of_bots(self.path) if self.path else self._branch.snapshot.bot_files if self._branch else {}

    def count(self) -> int:
        """The number of cases in the file."""
        with self._database.begin() as connection:
            return connection.execute(sa.select(sa.func.count()).select_from(cases)).scalar_one()

    def games_played(self) -> int:
        """The number of games in the file against this opponent."""
        query = sa.select(sa.func.count()).select_from(games).filter_by(opponent=self.opponent)
        with self._database.begin() as connection:
            return connection.execute(query).scalar_one()

    def add(self, contents: Contents) -> None:
        """Add what they have learned and played. Libraries that were already asked for do not see it."""
        self._snapshot = None
        with self._database.begin() as connection:
            add_sources(connection, [contents])

    def absorb(self, copy: "CaseStore") -> None:
        """Take in what a copy of this store has learned, and any further games that it has played, and save.

        Whatever this store or its file has from an earlier `absorb` counts once.
        """
        if self._branch or not copy._branch or copy.engine != self.engine:
            raise ValueError("absorb takes a copy of a store, into a store of the same engine that is not a copy")
        copy._checkpoint()
        self.save()  # Its own new cases are of its own map, and the copy's may be of another.
        for task in dict.fromkeys(update.task for update in copy._branch.updates):
            library = self._loaded(task, copy._branch.starts.get(task))
            if saved := self._saved.get(task):  # Without room for the library, nothing could be kept.
                with self._database.begin() as connection:
                    known = saving.sources_in(connection, saved)
                new = [each for each in copy._branch.updates if each.task == task and each.id not in known]
                for update in new:
                    update.add_to(library)
                self._saved[task] = replace(saved, absorbed=(*saved.absorbed, *(each.id for each in new)))
        for key in [key for key in copy._games if key not in copy._branch.shared_games]:
            self._games[key] = copy._games[key]
            self._unsaved_games.append(key)
        self._save(copy.map_name)

    def _checkpoint(self) -> None:
        """A copy closes an update here, so that what it shares with copies of itself has one id in all of them."""
        for task, library in self._libraries.items():
            if not self._checkpoints[task].is_current(library):
                if self._branch:
                    update = Update.since(self._checkpoints[task], library)
                    self._branch = replace(self._branch, updates=(*self._branch.updates, update))
                self._checkpoints[task] = saving.Checkpoint.of(library)

    def contents(self) -> Contents:
        """All that the store holds, with what has been learned so far."""
        self.save()
        with self._database.begin() as connection:
            return contents_of(connection)

    def library(self, task: Task, start_from: Library | None = None) -> CaseLibrary:
        """The task's cases. Each save writes what has changed in them.

        `start_from` holds simulator cases for the task, which fill a library that is new, unless the bot has learned
        under other features or actions.
        """
        return self._loaded(replace(task, bot=task.bot or self.bot), start_from)

    def _loaded(self, task: Task, start_from: Library | None) -> CaseLibrary:
        if task not in self._libraries:
            self._snapshot = None
            try:
                library, saved = self._load(task, start_from)
                self._saved[task] = saved
            except DBAPIError as error:
                self._note_error(error.orig)
                library, saved = self._in_memory()._load(task, start_from)
            self._libraries[task], self._checkpoints[task] = library, saved.checkpoint
            self._cases_loaded += len(library)
            if self._branch:
                self._branch = replace(self._branch, starts={**self._branch.starts, task: start_from})
        return self._libraries[task]

    def _load(self, task: Task, start_from: Library | None) -> tuple[CaseLibrary, saving.Saved]:
        with self._database.begin() as connection:
            library_id = library_id_for(connection, task, self.engine, start_from)
            return saving.load(connection, library_id, task, (self.engine, self.map_name))

    def _in_memory(self) -> "CaseStore":
        """For a game whose library the file has no room for."""
        copy = CaseStore(engine=self.engine, map_name=self.map_name)
        if self.path:
            with contextlib.suppress(InputError, DBAPIError):
                copy.add(readable_contents(self.path))
        return copy

    def past_games(self, matchup: str) -> list[PastGame]:
        """The bot's earlier games against this opponent on this engine, oldest first.

        Games from before a file kept their bots' names may be anyone's, so they count for all.
        """
        query = games.select().filter_by(engine=self.engine, opponent=self.opponent, matchup=matchup)
        with self._database.begin() as connection:
            rows = connection.execute(query.order_by(games.c.id)).mappings().all()
        ours = (row for row in rows if row["bot"] == self.bot or (not row["bot"] and is_untraced(row["ids"])))
        return [PastGame(row["opening"], row["result"]) for row in ours if self._game_key not in row["ids"]]

    def note_game(self, matchup: str, opening: str, result: str | None = None) -> str:
        """Note this game when it starts, and again with its result. Returns its key."""
        key = self._game_key
        self._games[key] = PlayedGame(
            self.engine, self.map_name, self.opponent, matchup, opening, None, self.bot, (key,)
        )
        self.note_result(key, result)
        return key

    def note_result(self, key: str, result: str | None) -> None:
        self._games[key] = replace(self._games[key], result=result)
        self._unsaved_games.append(key)
        self.save()

    def save_if_due(self) -> None:
        """Cheap enough to call on every step."""
        if self.path and time.monotonic() - self._saved_at >= SECONDS_BETWEEN_SAVES:
            self.save()

    def save(self) -> None:
        """Write all changes in one transaction. If that fails, as on a full disk, the next save has them still."""
        self._save(self.map_name)

    def _save(self, map_name: str) -> None:
        """`map_name` is where the new cases were met."""
        try:
            with self._database.begin() as connection:
                saved = {
                    task: saving.save(connection, self._libraries[task], before, self.engine, map_name)
                    for task, before in self._saved.items()
                }
                for key in self._unsaved_games:
                    _save_game(connection, self._games[key])
        except DBAPIError as error:
            self._note_error(error.orig)
        except (saving.ReplacedError, ValueError, TypeError) as error:  # The last two if it was damaged meanwhile.
            self._note_error(error)
        else:
            self._saved, self._unsaved_games = saved, []
            if saved.keys() == self._libraries.keys():
                self.save_error = None
        self._saved_at = time.monotonic()

    def _note_error(self, cause: BaseException | None) -> None:
        if self.save_error is None:
            logger.warning("Cases could not be saved in %s: %s", self.path, cause)
        self.save_error = str(cause)


def _save_game(connection: sa.Connection, game: PlayedGame) -> None:
    """A result stays, also when a copy from before the game's end is absorbed later."""
    values = vars(game) | {"result": game.result or games.c.result}
    if not connection.execute(games.update().filter_by(opponent=game.opponent, ids=game.ids).values(values)).rowcount:
        connection.execute(games.insert(), vars(game))
