"""Adds to a dataset, and mends one that has lost files. One build at a time."""

import fnmatch
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import pyarrow as pa

from ..common.errors import InputError
from ..common.files import whole_file
from ..common.outputs import Output, begins_with
from . import store
from .integrity import Survey, survey
from .manifest import HEADER, MANIFEST, Listing, extend_manifest, write_manifest
from .migration import finish_migration, migrate
from .sources import Source
from .store import DESCRIPTION, FILE_LOG, FILES, GAMES, MSC_ROUTE, TERRAIN, game_ids, shard_bytes, shard_name

_LOCK = ".lock"


class Writer:
    """Get one from `open_writer`."""

    def __init__(self, folder: Path, found: Survey, former_sources: Sequence[Source]) -> None:
        self.folder, self._found, self._number = folder, found, found.last_number()
        self.former_sources = former_sources
        """Those whose paths the dataset had until it was opened just now."""
        self.games = store.read_stored_games(store.shards(folder, GAMES))
        entries = store.file_log_entries(folder)
        entered = {entry["game"] for entry in entries}
        # A game whose file log was lost, to a kill or with its shard, keeps its name by an entry that says no more.
        bare: list[store.Entry] = [
            dict.fromkeys(FILE_LOG.names) | {"source": game.source, "game": id_}
            for id_, game in self.games.items()
            if id_ not in entered
        ]
        self.file_log = {entry["source"]: entry for entry in entries + bare}
        """As it was when the dataset was opened."""
        self.add(None, bare)

    def add(self, games: pa.Table | None, entries: Sequence[Mapping[str, object]]) -> None:
        """The games go first. If the file log is then lost to a kill, the next build finds the games already there."""
        if not entries:
            return
        self._number += 1
        added: dict[str, Listing] = {}
        if games and games.num_rows:
            added |= self._write(shard_name(GAMES, self._number), shard_bytes(games), game_ids(games))
            self.games |= store.stored_games([games])
        added |= self._write(shard_name(FILES, self._number), shard_bytes(pa.Table.from_pylist(entries, FILE_LOG)))
        extend_manifest(self.folder, added)

    def add_terrain(self, name: str, contents: bytes) -> None:
        extend_manifest(self.folder, self._write(name, contents))

    def replace_games(self, games: pa.Table) -> None:
        """Each where it stood, since training follows the order of the games."""
        ids = set(game_ids(games))
        holders = [(name, each) for name, each in self._found.whole.items() if ids and not ids.isdisjoint(each.games)]
        for name, listing in holders:
            old = store.read_shard(self.folder / name)
            both = pa.concat_tables([old, games.cast(old.schema)])
            order = {game: at for at, game in enumerate(listing.games)}
            rows = sorted(
                (order[game], row)
                for row, game in enumerate(both["game"].to_pylist())
                if game in order and (game in ids) == (row >= old.num_rows)
            )
            contents = shard_bytes(both.take([row for _, row in rows]))
            either = replace(listing, checksums=listing.checksums + Listing.of(contents).checksums)
            extend_manifest(self.folder, {name: either})
            self._write(name, contents, listing.games)
        self.games |= store.stored_games([games])

    def _write(self, name: str, contents: bytes, games: tuple[str, ...] = ()) -> dict[str, Listing]:
        with whole_file(self.folder / name) as file:
            file.write(contents)
        self._found.whole[name] = Listing.of(contents, games)
        return {name: self._found.whole[name]}


@contextmanager
def open_writer(folder: Path, settings: Mapping[str, object], *, forget_lost: bool = False) -> Iterator[Writer]:
    """Begin a dataset in an empty folder, or go on with one that has the same settings.

    Games and terrain that it has lost, and that the block does not restore, are an error unless `forget_lost`.
    """
    from filelock import FileLock, Timeout

    try:
        _check_folder(folder, settings)
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / _LOCK).acquire(timeout=0)
    except Timeout:
        raise InputError(f"another build is writing to {folder}; wait for it to end") from None
    except OSError as error:
        raise _unusable(folder, error) from error
    with lock:
        try:
            found, former_sources = _prepare(folder, settings)
        except OSError as error:
            raise _unusable(folder, error) from error
        yield Writer(folder, found, former_sources)
        found.lost = {} if forget_lost else _still_lost(found)
        write_manifest(folder, found.whole | found.lost)
        if found.lost:
            raise found.refusal(folder, str(settings["route"]))


def _check_folder(folder: Path, settings: Mapping[str, object]) -> None:
    command = "dataset import-msc" if settings["route"] == MSC_ROUTE else "dataset build"
    if (folder / DESCRIPTION).exists():
        version, stored = store.read_description(folder)
        if stored != settings:
            strict = " --strict-msc" * bool(stored.get("strict_msc"))
            was = "import-msc" if stored.get("route") == MSC_ROUTE else f"build --route {stored.get('route')}{strict}"
            raise InputError(f"{folder} was made by `{was}`; use the same options or a new folder")
        if version == 1:
            Output(folder / MANIFEST, command, begins_with(HEADER)).check()
    elif folder.exists() and any(not path.name.startswith(".") for path in folder.iterdir()):
        raise InputError(f"{folder} holds other files; give --out a new or empty folder")
    Output(folder / _LOCK, command).check()


def _prepare(folder: Path, settings: Mapping[str, object]) -> tuple[Survey, list[Source]]:
    """Leave only whole files in it, in today's version, and a manifest that lists those and the lost ones."""
    if not (folder / DESCRIPTION).exists():
        store.write_description(folder, settings)
    version, _ = store.read_description(folder)
    finish_migration(folder, is_committed=version > 1)
    found = survey(folder, version)
    for draft in (draft for kind in (GAMES, FILES) for draft in (folder / kind).glob(f".{'[0-9a-f]' * 16}.draft")):
        draft.unlink()
    for path in (folder / name for name in found.damaged):
        if version == 1:  # It cannot be read, and so cannot be cleared of paths.
            path.unlink()
        else:  # It may have been edited on purpose.
            path.replace(path.with_name(f".{path.name}.{Listing.of(path.read_bytes()).checksums[0]:08x}.damaged"))
    found.lost.pop(MANIFEST, None)
    former_sources = migrate(folder, found, settings) if version == 1 else []
    write_manifest(folder, found.whole | found.lost)
    store.write_description(folder, settings)  # With the kinds of event that today's games may have.
    return found, former_sources


def _still_lost(found: Survey) -> dict[str, Listing]:
    """A lost shard of the file log is not, since the files that it told of are simply handled again."""
    stored, lost = found.games(), {}
    for name, listing in found.lost.items():
        games = tuple(game for game in listing.games if game not in stored)
        if games or (name.startswith(TERRAIN) and not fnmatch.filter(found.whole, name)):
            lost[name] = replace(listing, games=games)
    return lost


def _unusable(folder: Path, error: OSError) -> InputError:
    return InputError(f"cannot use {folder}: {error.strerror}; give --out a folder that you can write")
