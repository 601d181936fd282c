"""Reads a whole case file, and adds to one."""

import logging
import os
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from ...common.errors import InputError
from .merge import Starts
from .opening import open_database
from .reading import DamagedError, checked_version, contents_of, finding_damage, salvaged
from .schema import connect
from .values import Case, Contents, Library, PlayedGame
from .writing import Added, add_sources, no_starts

__all__ = ["Case", "Contents", "Library", "PlayedGame", "add_contents", "read_contents", "readable_contents"]

logger = logging.getLogger(__name__)


def read_contents(path: Path) -> Contents:
    """All that can be read of it, with a warning that names the rest. The file is not changed."""
    contents = readable_contents(path)
    if contents.losses:
        if not (contents.case_count or contents.games):
            raise _unreadable(path)
        logger.warning("%s is damaged. It is read without %s.", path, contents.lost)
    return contents


def readable_contents(path: Path) -> Contents:
    """With no warning, and however little that is."""
    if not os.path.isfile(path):  # noqa: PTH113  # Path.is_file raises for a folder that cannot be entered.
        raise InputError(f"there is no case file {path}; play a game first, or name another file")
    try:
        try:
            with finding_damage(), connect(path, writes=False).begin() as connection:
                version = checked_version(connection, path)
                return Contents((), (), ("its tables",)) if version is None else contents_of(connection, version)
        except DamagedError:
            return salvaged(path)
    except (OSError, DBAPIError) as error:
        raise _unreadable(path) from error


def add_contents(sources: list[Contents], path: Path, starts: Starts = no_starts) -> Added:
    """Add all that they have learned and played and the file has not, or on an error nothing."""
    database = open_database(path)
    try:
        with database.begin() as connection:
            return add_sources(connection, sources, starts)
    except DBAPIError as error:
        raise InputError(f"cannot write to {path}: {error.orig}; nothing in it was changed") from error


def _unreadable(path: Path) -> InputError:
    return InputError(f"{path} is damaged, unreadable or not a case file; name another file")
