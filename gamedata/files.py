"""Writes a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from gamedata.names import InputError


@contextmanager
def whole_file(path: Path, remedy: str = "make room or choose another place") -> Iterator[IO[bytes]]:
    """A file that takes its name only once it is complete, also when several processes write it at once.

    Parquet readers pass over the draft, for its dot.
    """
    draft = path.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}; {remedy}") from error
