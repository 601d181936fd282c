"""Writes a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from .errors import InputError

MAKE_ROOM = "make room or choose another place"


@contextmanager
def whole_file(path: Path, remedy: str = MAKE_ROOM) -> Iterator[IO[bytes]]:
    """A file that takes its name only once it is complete, also when several processes write it at once.

    Parquet readers pass over the draft, for its dot. A link stays, and the file that it leads to is written.
    """
    real = Path(os.path.realpath(path))
    draft = real.with_name(f".{os.urandom(8).hex()}.draft")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}; {remedy}") from error
