"""A dataset's folder: its description, and Parquet shards that are written whole or not at all.

dataset.json            format, settings, and the names behind the numbers in the events
games/000001.parquet    one row for each player of each game
files/000001.parquet    what became of each file that was offered
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from dataset.catalog import THINGS
from dataset.record import Kind
from dataset.tables import RISING, SMALL
from gamedata.files import whole_file
from gamedata.names import InputError

FORMAT = "CARL dataset"
VERSION = 1
DESCRIPTION = "dataset.json"
GAMES, FILES = "games", "files"
MSC_ROUTE = "msc"
LEDGER = pa.schema(
    [("source", pa.string()), ("size", pa.int64()), ("stamp", pa.int64())]
    + [(name, pa.string()) for name in ("game", "reason", "detail")]
)
"""`reason` and `detail` are null for a file that was kept."""
Entry = dict[str, Any]
"""A row of the ledger."""

_VOCABULARY = {"kinds": [kind.name.lower() for kind in Kind], "things": [thing.name for thing in THINGS]}


def read_settings(folder: Path) -> dict[str, Any]:
    """How the dataset was built. One that this CARL cannot read is refused."""
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        if description["format"] != FORMAT:
            raise ValueError("another program wrote it")
        version = int(description["version"])
        if version > VERSION:
            raise InputError(f"{folder} has dataset format {version} and this CARL reads {VERSION}; upgrade CARL")
        settings = dict(description["settings"])
    except OSError as error:
        raise InputError(f"{folder} is not a dataset; make one with: carl dataset build REPLAYS --out DIR") from error
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{folder / DESCRIPTION} is damaged or not CARL's; build into a new folder") from error
    if any(description.get(name) != names for name, names in _VOCABULARY.items()):
        raise InputError(f"{folder} was built with other tables of units; build it again into a new folder")
    return settings


def shards(folder: Path, kind: str) -> list[Path]:
    """Oldest first."""
    return sorted(path for path in (folder / kind).glob("*.parquet") if path.stem.isdigit())


def read_shard(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            return file.read(columns, use_threads=False)
    except (OSError, pa.ArrowException) as error:
        raise InputError(f"{path} is damaged; delete it and build again, which restores its games") from error


def read_ledger(folder: Path) -> dict[str, Entry]:
    """The latest entry for each file, by its name."""
    return {entry["source"]: entry for path in shards(folder, FILES) for entry in read_shard(path).to_pylist()}


def stored_games(folder: Path) -> dict[str, str]:
    """The file that each stored game came from."""
    tables = (read_shard(path, ["game", "source"]).to_pydict() for path in shards(folder, GAMES))
    return {game: source for table in tables for game, source in zip(table["game"], table["source"], strict=True)}


class Writer:
    """Adds shards to a dataset. Get one from `open_writer`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._number = max((int(path.stem) for kind in (GAMES, FILES) for path in shards(folder, kind)), default=0)

    def add(self, games: pa.Table, entries: Sequence[Mapping[str, object]]) -> None:
        """The games go first. If the ledger is then lost to a kill, the next build finds the games already there."""
        self._number += 1
        for kind, table in ((GAMES, games), (FILES, pa.Table.from_pylist(entries, LEDGER))):
            if table.num_rows:
                with whole_file(self._folder / kind / f"{self._number:06}.parquet") as file:
                    _write_parquet(table, file)


@contextmanager
def open_writer(folder: Path, settings: Mapping[str, object]) -> Iterator[Writer]:
    """Begin a dataset in an empty folder, or go on with one that has the same settings. One build at a time."""
    from filelock import FileLock, Timeout

    try:
        if (folder / DESCRIPTION).exists():
            _check_settings(folder, settings)
        elif folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
            raise InputError(f"{folder} holds other files; give --out a new or empty folder")
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"another build is writing to {folder}; wait for it to end") from None
    except OSError as error:
        raise InputError(f"cannot use {folder}: {error.strerror}; give --out a folder that you can write") from error
    with lock:
        if not (folder / DESCRIPTION).exists():
            description = {"format": FORMAT, "version": VERSION, "settings": settings, **_VOCABULARY}
            with whole_file(folder / DESCRIPTION) as file:
                file.write(json.dumps(description, indent=1).encode())
        yield Writer(folder)


def _check_settings(folder: Path, settings: Mapping[str, object]) -> None:
    if (stored := read_settings(folder)) != settings:
        strict = " --strict-msc" * bool(stored.get("strict_msc"))
        was = "import-msc" if stored.get("route") == MSC_ROUTE else f"build --route {stored.get('route')}{strict}"
        raise InputError(f"{folder} was made by `{was}`; use the same options or a new folder")


def _write_parquet(table: pa.Table, file: IO[bytes]) -> None:
    pq.write_table(
        table,
        file,
        compression="zstd",
        compression_level=5,
        use_dictionary=[f"{name}.list.element" for name in SMALL],
        column_encoding={
            f"{name}.list.element": "DELTA_BINARY_PACKED" for name in RISING if name in table.column_names
        },
        write_statistics=False,
        write_page_checksum=True,
    )
