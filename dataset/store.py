"""A dataset's folder: its description, and Parquet shards that are written whole or not at all.

dataset.json            format, settings, and the names behind the numbers in the events
manifest.jsonl          each of the files below, with its checksum
games/000001.parquet    one row for each player of each game
files/000001.parquet    what became of each file that was offered
terrain/map-NAME.npz    the planes of a map
"""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from ..common.engines import STARCRAFT
from ..common.errors import InputError
from ..common.files import whole_file
from .catalog import THINGS
from .record import PARSER_VERSION, Kind
from .tables import RISING, SMALL

FORMAT = "CARL dataset"
VERSION = 2
"""Version 1 has no manifest, and names each source by its full path."""
DESCRIPTION = "dataset.json"
GAMES, FILES, TERRAIN = "games", "files", "terrain"
MSC_ROUTE = "msc"
FILE_LOG = pa.schema(
    [("source", pa.string()), ("size", pa.int64()), ("stamp", pa.int64())]
    + [(name, pa.string()) for name in ("game", "reason", "detail")]
    + [("folder_tag", pa.int16())]
)
"""`reason` and `detail` are null for a file that was kept. `source_names` explains `source` and `folder_tag`."""
Entry = dict[str, Any]
"""A row of the file log."""

_VOCABULARY = {"kinds": [kind.name.lower() for kind in Kind], "things": [thing.name for thing in THINGS]}


def read_description(folder: Path) -> tuple[int, dict[str, Any]]:
    """The dataset's version, and how it was built. One that this CARL cannot read is refused."""
    try:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        if description["format"] != FORMAT:
            raise ValueError("another program wrote it")
        version = int(description["version"])
        if version > VERSION:
            raise InputError(f"{folder} has dataset format {version} and this CARL reads {VERSION}; upgrade CARL")
        settings, kinds = dict(description["settings"]), description.get("kinds")
        has_our_kinds = bool(kinds) and kinds == _VOCABULARY["kinds"][: len(kinds)]  # Kinds are only ever added.
    except OSError as error:
        raise InputError(f"{folder} is not a dataset; make one with: carl dataset build REPLAYS --out DIR") from error
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"{folder / DESCRIPTION} is damaged or not CARL's; build into a new folder") from error
    if not (has_our_kinds and description.get("things") == _VOCABULARY["things"]):
        raise InputError(f"{folder} was built with other tables of units; build it again into a new folder")
    return version, settings


def write_description(folder: Path, settings: Mapping[str, object]) -> None:
    description = {"format": FORMAT, "version": VERSION, "settings": settings, **_VOCABULARY}
    with whole_file(folder / DESCRIPTION) as file:
        file.write(json.dumps(description, indent=1).encode())


def shard_name(kind: str, number: int) -> str:
    return f"{kind}/{number:06}.parquet"


def shards(folder: Path, kind: str) -> list[Path]:
    """Oldest first."""
    return sorted(path for path in (folder / kind).glob("*.parquet") if path.stem.isdecimal())


def read_shard(path: Path, columns: Sequence[str] | None = None) -> pa.Table:
    """Those of the columns that it has."""
    try:
        with pq.ParquetFile(path, page_checksum_verification=True) as file:
            return file.read(columns, use_threads=False)
    except (OSError, ValueError, pa.ArrowException) as error:
        raise InputError(f"{path} is missing or damaged; build the dataset again, which restores it") from error


def shard_bytes(table: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(
        table,
        sink,
        compression="zstd",
        compression_level=5,
        use_dictionary=[f"{name}.list.element" for name in SMALL],
        column_encoding={
            f"{name}.list.element": "DELTA_BINARY_PACKED" for name in RISING if name in table.column_names
        },
        write_statistics=False,
        write_page_checksum=True,
    )
    return bytes(sink.getvalue())


def game_ids(table: pa.Table) -> tuple[str, ...]:
    return tuple(dict.fromkeys(table["game"].to_pylist()))


def file_log_entries(folder: Path) -> list[Entry]:
    """Oldest first."""
    return [entry for path in shards(folder, FILES) for entry in read_shard(path).to_pylist()]


def read_file_log(folder: Path) -> dict[str, Entry]:
    """The latest entry for each file, by its name."""
    return {entry["source"]: entry for entry in file_log_entries(folder)}


@dataclass(frozen=True)
class StoredGame:
    source: str
    is_outdated: bool
    """An earlier parser read it, and today's may find more in its file."""
    unknown: frozenset[str]
    is_real_recording: bool


def stored_games(tables: Iterable[pa.Table]) -> dict[str, StoredGame]:
    """By their ids. The tables need only STORED_COLUMNS."""
    games: dict[str, StoredGame] = {}
    for table in tables:
        for row in table.select([name for name in STORED_COLUMNS if name in table.column_names]).to_pylist():
            # The simulator has no name that a parser lacked, and MSC no parser.
            is_real = row.get("engine") == STARCRAFT
            other_view = games[row["game"]].unknown if row["game"] in games else frozenset()
            games[row["game"]] = StoredGame(
                row["source"],
                is_real and row.get("parser", 1) < PARSER_VERSION,
                other_view.union(row.get("unknown", ())),
                is_real and row["observed"],
            )
    return games


STORED_COLUMNS = ("game", "source", "engine", "observed", "parser", "unknown")


def read_stored_games(paths: Iterable[Path]) -> dict[str, StoredGame]:
    return stored_games(read_shard(path, STORED_COLUMNS) for path in paths)


def count_unknown(games: Collection[StoredGame]) -> dict[str, int]:
    """In how many games each unknown name occurs."""
    return dict(Counter(name for game in games for name in sorted(game.unknown)).most_common())
