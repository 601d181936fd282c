"""Version 1 of a dataset to version 2: it gains a manifest, and loses the full paths of its sources."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

import pyarrow as pa

from ..common.files import whole_file
from .integrity import Survey
from .manifest import Listing, write_manifest
from .skips import Reason
from .source_names import Numbering, as_opened, is_unchanged, parents_of, place_of, without_folders
from .sources import Source, find_sources, is_wanted
from .store import FILE_LOG, FILES, GAMES, Entry, file_log_entries, read_shard, shard_bytes, write_description
from .tables import with_columns, with_parser_columns

_STAGE = ".version-2"
_SAME_GAME = "the same game as "


def opened_paths(file_log: Mapping[str, Entry]) -> set[str]:
    """Of a file log of version 1: packs and folders that would not open at first, and in which a file was handled."""
    parents = {parent for path in file_log for parent in parents_of(path)}
    return {path for path in file_log if parents_of(f"{path}/file")[0] in parents}


def migrate(folder: Path, found: Survey, settings: Mapping[str, object]) -> list[Source]:
    """Returns the kept sources that still lie unchanged at their paths, which this is the last chance to know.

    The new shards are made aside, and the new description commits them, so a kill leaves one version or the other.
    """
    entries = file_log_entries(folder)
    file_log = {entry["source"]: entry for entry in entries}
    renamer, opened, stage = _Renamer(entries), opened_paths(file_log), folder / _STAGE
    for name, listing in found.whole.items():
        if name.startswith(FILES):
            rows = [as_opened(row) if row["source"] in opened else row for row in read_shard(folder / name).to_pylist()]
            table = pa.Table.from_pylist([renamer.entry(row) for row in rows], FILE_LOG)
        elif name.startswith(GAMES):
            table = read_shard(folder / name)
            table = with_columns(table, source=[renamer.name(path) for path in table["source"].to_pylist()])
            table = with_parser_columns(table, 1) if "engine" in table.column_names else table
        else:
            continue
        with whole_file(stage / name) as file:
            file.write(contents := shard_bytes(table))
        found.whole[name] = Listing.of(contents, listing.games)
    write_manifest(stage, found.whole | found.lost)
    write_description(folder, settings)
    finish_migration(folder, is_committed=True)
    return _still_there({path: entry for path, entry in file_log.items() if entry["game"] and not entry["reason"]})


def finish_migration(folder: Path, *, is_committed: bool) -> None:
    """Move the new shards into place, or discard them if the description is still the old one."""
    if (stage := folder / _STAGE).is_dir():
        for path in [path for path in stage.rglob("*") if path.is_file()] if is_committed else ():
            path.replace(folder / path.relative_to(stage))
        shutil.rmtree(stage)


class _Renamer:
    def __init__(self, entries: list[Entry]) -> None:
        self._places = {
            entry["source"]: place_of(entry["source"], in_pack=_is_member(entry), is_folder=_is_folder(entry))
            for entry in entries
        }
        self._numbering = Numbering()
        self._names = {path: self._numbering.name(name) for path, (name, _) in self._places.items()}

    def name(self, path: str) -> str:
        if path not in self._names:
            self._names[path] = self._numbering.name(place_of(path)[0])
        return self._names[path]

    def entry(self, entry: Entry) -> Entry:
        path, detail = entry["source"], entry["detail"]
        if detail and detail.startswith(_SAME_GAME):
            detail = _SAME_GAME + self.name(detail.removeprefix(_SAME_GAME))
        elif detail:
            detail = without_folders(detail)
        return entry | {"source": self.name(path), "detail": detail, "folder_tag": self._places[path][1]}


def _is_member(entry: Entry) -> bool:
    """A member's stamp is a checksum, and a file's a time in nanoseconds."""
    return entry["stamp"] is not None and 0 <= entry["stamp"] < 2**32


def _is_folder(entry: Entry) -> bool:
    return entry["reason"] == Reason.UNREADABLE and not entry["game"] and not is_wanted(PurePosixPath(entry["source"]))


def _still_there(kept: Mapping[str, Entry]) -> list[Source]:
    """Not on a network share, since the dataset may be a stranger's."""
    paths = dict.fromkeys(
        re.sub(r"(?is)(\.zip)/.*", r"\1", path) if _is_member(entry) else path
        for path, entry in kept.items()
        if entry["stamp"] is not None and not re.match(r"[\\/]{2}", path)
    )
    sources = find_sources(Path(path) for path in paths if os.path.isfile(path))  # noqa: PTH113
    return [source for source in sources if source.name in kept and is_unchanged(source, kept[source.name])]
