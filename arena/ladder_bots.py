"""A ladder bot's folder or zip, made ready to run."""

import contextlib
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from gamedata.names import InputError

ENTRY = "run.py"
MOST_UNPACKED_BYTES = 4 << 30
MOST_FILES = 100_000


@contextlib.contextmanager
def ladder_entry(path: Path) -> Iterator[Path]:
    """The bot's run.py. A zip is unpacked for as long as the block runs."""
    with contextlib.ExitStack() as stack:
        folder = path
        if not path.is_dir():
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
            unpack(path, folder)
        if not (folder / ENTRY).is_file():
            below = next(folder.glob(f"*/{ENTRY}"), None)
            remedy = f"it is inside {below.parent.name}/" if below else "for any other bot write FILE.py:Class:race"
            raise InputError(f"{path} has no {ENTRY} at its top, where a ladder bot has it; {remedy}")
        yield folder / ENTRY


def unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if len(members) > MOST_FILES or sum(member.file_size for member in members) > MOST_UNPACKED_BYTES:
                raise InputError(
                    f"{path} unpacks to over {MOST_UNPACKED_BYTES >> 30} GiB or {MOST_FILES:,} files; "
                    "unpack it yourself and name the folder"
                )
            archive.extractall(folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise InputError(f"cannot unpack {path} ({error}); download or build it again") from error
