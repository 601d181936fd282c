"""What the bot keeps from game to game: its case libraries, and how each opening fared."""

import contextlib
import logging
import os
import secrets
import time
from dataclasses import dataclass, replace
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from ...common.engines import STARCRAFT
from ...common.errors import InputError
from . import shelf
from .contents import readable_contents
from .history import is_untraced
from .library import CaseLibrary
from .opening import open_database
from .owners import files_of_bots, namesakes, note_files_of_bots, place_of, without_place
from .queries import bot_names, rename_bot
from .reading import contents_of
from .schema import cases, games
from .starting import library_id_for
from .task import Task
from .values import Contents, Game, Library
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
        self._saved: dict[Task, shelf.Saved] = {}
        self._cases_loaded = 0
        self._games: dict[str, Game] = {}
        """By key, those that were noted through this store."""
        self._unsaved_games: list[str] = []
        self._game_key = secrets.token_hex(8)
        self._saved_at = time.monotonic()

    @property
    def learned(self) -> int:
        """The number of cases that have been retained through this store."""
        return sum(map(len, self._libraries.values())) - self._cases_loaded

    def belong_to(self, bot: str, file: Path | None = None) -> None:
        """Begin a game of this bot's. What it learned on the ladder, or before its file was moved, becomes its own."""
        self.bot, self._game_key = bot, secrets.token_hex(8)
        if bot == without_place(bot):
            return
        with contextlib.suppress(DBAPIError), self._database.begin() as connection:
            names, files = bot_names(connection), files_of_bots(self.path) if self.path else {}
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
        with self._database.begin() as connection:
            add_sources(connection, [contents])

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
        task = replace(task, bot=task.bot or self.bot)
        if task not in self._libraries:
            try:
                self._libraries[task], self._saved[task] = self._load(task, start_from)
            except DBAPIError as error:
                self._note_error(error.orig)
                self._libraries[task], _ = self._copy_in_memory()._load(task, start_from)
            self._cases_loaded += len(self._libraries[task])
        return self._libraries[task]

    def _load(self, task: Task, start_from: Library | None) -> tuple[CaseLibrary, shelf.Saved]:
        with self._database.begin() as connection:
            library_id = library_id_for(connection, task, self.engine, start_from)
            return shelf.load(connection, library_id, task, (self.engine, self.map_name))

    def _copy_in_memory(self) -> "CaseStore":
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
        self._games[key] = Game(self.engine, self.map_name, self.opponent, matchup, opening, None, self.bot, (key,))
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
        try:
            with self._database.begin() as connection:
                saved = {
                    task: shelf.save(connection, self._libraries[task], before, self.engine, self.map_name)
                    for task, before in self._saved.items()
                }
                for key in self._unsaved_games:
                    _save_game(connection, self._games[key])
        except DBAPIError as error:
            self._note_error(error.orig)
        except (shelf.ReplacedError, ValueError, TypeError) as error:  # The last two if it was damaged meanwhile.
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


def _save_game(connection: sa.Connection, game: Game) -> None:
    if not connection.execute(games.update().filter_by(opponent=game.opponent, ids=game.ids), vars(game)).rowcount:
        connection.execute(games.insert(), vars(game))
