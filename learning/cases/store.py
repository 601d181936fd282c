"""What the bot keeps from game to game: its case libraries, and how each opening fared."""

import contextlib
import logging
import time
from dataclasses import dataclass
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.exc import DBAPIError

from gamedata.names import InputError
from learning.cases import shelf
from learning.cases.contents import Contents, Library, add_library, add_source, contents_of, read_contents
from learning.cases.library import CaseLibrary
from learning.cases.queries import find_library
from learning.cases.schema import cases, games, open_database
from learning.cases.task import Task

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_SAVES = 2.0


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
        self, path: Path | None = None, *, engine: str = "sc2", map_name: str = "", opponent: str = ""
    ) -> None:
        self.path = path
        self.engine = engine
        self.map_name = map_name
        self.opponent = opponent
        self.save_error: str | None = None
        """Why the last save failed, if it did."""
        self._database = open_database(path)
        self._libraries: dict[Task, CaseLibrary] = {}
        self._saved: dict[Task, shelf.Saved] = {}
        self._cases_loaded = 0
        self._game: dict[str, str | None] = {}
        self._game_id: int | None = None
        self._saved_at = time.monotonic()

    @property
    def learned(self) -> int:
        """The number of cases that have been retained through this store."""
        return sum(map(len, self._libraries.values())) - self._cases_loaded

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
        """Add the cases and games that the store lacks. Libraries that were already asked for do not see them."""
        with self._database.begin() as connection:
            add_source(connection, contents)

    def contents(self) -> Contents:
        """All that the store holds, with what has been learned so far."""
        self.save()
        with self._database.begin() as connection:
            return contents_of(connection)

    def library(self, task: Task, start_from: Library | None = None) -> CaseLibrary:
        """The task's cases. Each save writes what has changed in them.

        `start_from` holds simulator cases for the task, which fill a file that has no library for it yet.
        """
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
            engines = (self.engine, shelf.SIMULATOR)
            if start_from and all(find_library(connection, task, engine) is None for engine in engines):
                add_library(connection, start_from)
            return shelf.load(connection, task, self.engine, self.map_name)

    def _copy_in_memory(self) -> "CaseStore":
        """For a game whose library the file has no room for."""
        copy = CaseStore(engine=self.engine, map_name=self.map_name)
        if self.path:
            with contextlib.suppress(InputError, DBAPIError):
                copy.add(read_contents(self.path))
        return copy

    def past_games(self, matchup: str) -> list[PastGame]:
        """Earlier games against this opponent on this engine, oldest first."""
        query = games.select().filter_by(engine=self.engine, opponent=self.opponent, matchup=matchup)
        with self._database.begin() as connection:
            rows = connection.execute(query.order_by(games.c.id)).all()
        return [PastGame(row.opening, row.result) for row in rows if row.id != self._game_id]

    def note_game(self, matchup: str, opening: str, result: str | None = None) -> None:
        """Note this game when it starts, and again with its result."""
        self._game = {"matchup": matchup, "opening": opening, "result": result}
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
                game_id = self._save_game(connection)
        except DBAPIError as error:
            self._note_error(error.orig)
        except shelf.ReplacedError as error:
            self._note_error(error)
        else:
            self._saved, self._game_id = saved, game_id
            if saved.keys() == self._libraries.keys():
                self.save_error = None
        self._saved_at = time.monotonic()

    def _note_error(self, cause: BaseException | None) -> None:
        if self.save_error is None:
            logger.warning("Cases could not be saved in %s: %s", self.path, cause)
        self.save_error = str(cause)

    def _save_game(self, connection: sa.Connection) -> int | None:
        if not self._game:
            return None
        if self._game_id is not None:
            connection.execute(games.update().filter_by(id=self._game_id).values(self._game))
            return self._game_id
        row = {"engine": self.engine, "map": self.map_name, "opponent": self.opponent, **self._game}
        return connection.execute(games.insert().values(row).returning(games.c.id)).scalar_one()
