"""The rules for files in which a long run keeps its finished work, so that it can resume."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import InputError

ANOTHER_FOLDER = "name another folder"


def make_journal_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot keep results in {folder}: {error.strerror}; {ANOTHER_FOLDER}") from error


@contextmanager
def reading_journal(path: Path, remedy: str = ANOTHER_FOLDER) -> Iterator[None]:
    """A file that the block cannot open, or whose JSON has another shape than it expects, is bad input."""
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"cannot resume from {path} ({error}); {remedy}") from error


def check_journal_version(path: Path, version: int, newest: int) -> None:
    if version > newest:
        raise InputError(f"{path} was written by a later CARL; upgrade CARL, or {ANOTHER_FOLDER}")
