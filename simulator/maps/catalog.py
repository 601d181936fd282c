"""Finds a map by what people type: a built-in name, one of their own maps, or a file."""

import contextlib
import difflib
import functools
import os
import re
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from s2clientprotocol import sc2api_pb2

from ...common.digests import file_digest
from ...common.errors import InputError
from ...common.names import choose, fold
from .builtin import LADDER_STYLE, built_in
from .captured import load_capture, map_from_api
from .gamemap import GameMap
from .ladder_names import matching_name
from .mapfile import SUFFIX, NewerFormatError, map_to_json, read_map, write_map

CAPTURE_SUFFIX = ".xz"
FILE_SUFFIXES = (SUFFIX, CAPTURE_SUFFIX)
GAME_SUFFIX = ".sc2map"
LONGEST_NAME = 80


def find_map(typed: str, folder: Path | None = None) -> GameMap:
    """The map in the file, or the built-in map or the one in `folder` that has this name."""
    if path := map_file(typed):
        return load_map(path)
    name = bare_name(typed)
    if maker := built_in(name):
        return maker()
    saved = saved_maps(folder)
    if fold(name) not in map(fold, saved):
        saved = _other_titles(saved) | saved
    if found := matching_name(name, saved):
        return load_map(saved[found])
    _refuse_game_file(Path(_unquoted(typed)))
    try:
        path = choose("map", name, dict.fromkeys(LADDER_STYLE, Path()) | saved)
    except InputError as error:
        raise InputError(f"{error}; or add a captured map with `carl maps import`") from None
    return load_map(path)


def map_file(typed: str) -> Path | None:
    """The file that `typed` is the path of, or None where it is a name."""
    path = Path(_unquoted(typed))
    try:
        path = path.expanduser()
        for candidate in (path, Path(f"{path}{CAPTURE_SUFFIX}")):
            if candidate.suffix.lower() in FILE_SUFFIXES and candidate.is_file():
                return candidate
        # A .SC2Map holds the game's own format, which the simulator cannot read, so it stands for its name.
        is_path = path.suffix.lower() != GAME_SUFFIX and (len(path.parts) > 1 or bool(path.suffix and path.is_file()))
    except (OSError, RuntimeError):
        return None
    return path if is_path else None


def bare_name(typed: str) -> str:
    """The name without folders or suffix: `PylonAIE` for `Ladder/PylonAIE.SC2Map`."""
    path = PureWindowsPath(_unquoted(typed))
    return path.stem if path.suffix.lower() in (GAME_SUFFIX, *FILE_SUFFIXES) else path.name


def load_map(path: Path) -> GameMap:
    """An imported map or a capture."""
    if not os.path.exists(path) and (others := saved_maps(path.parent)):  # noqa: PTH110  It takes any text.
        nearest = difflib.get_close_matches(path.name, [other.name for other in others.values()], cutoff=0)
        raise InputError(f"cannot read {path}: there is no such file; the nearest there are: {', '.join(nearest)}")
    return _read(path, file_digest(path))


@functools.lru_cache(maxsize=16)
def _read(path: Path, digest: str) -> GameMap:
    """The games of a series get the same map, and so share all that is worked out from it."""
    return read_map(path) if path.suffix.lower() == SUFFIX else load_capture(path)


def saved_maps(folder: Path | None) -> dict[str, Path]:
    """The imported maps and captures in the folder, by name."""
    files = sorted(folder.glob("*"), key=lambda path: path.name.casefold()) if folder else []
    return {path.stem: path for path in files if path.suffix.lower() in FILE_SUFFIXES}


def save_map(game_map: GameMap, name: str, folder: Path, *, replace: bool = False) -> Path:
    """Keeps the map in the folder. Another map of the same name stays unless `replace` is set."""
    stem = re.sub(r"[^\w-]", "", name)[:LONGEST_NAME]
    if not fold(stem):
        raise InputError(f"{name!r} cannot name a map; choose a name with letters or digits")
    if built_in(stem):
        raise InputError(f"{name!r} is the name of a built-in map; choose another with --name")
    path = _saved_as(stem, folder)
    if path and not replace:
        if map_to_json(load_map(path)) == map_to_json(game_map):
            return path
        raise InputError(f"another map is already saved as {path}; choose a name with --name, or pass --replace")
    if path and path.suffix.lower() != SUFFIX:
        raise InputError(f"{path} is a capture of that name; move it away, or choose another name with --name")
    if path:
        _refuse_newer(path)
    path = path or folder / f"{stem}{SUFFIX}"
    write_map(game_map, path)
    return path


def import_map(path: Path, folder: Path, name: str | None = None, *, replace: bool = False) -> Path:
    """Keeps a capture, or a map imported elsewhere, under its file's name or the one given."""
    _refuse_game_file(path)
    return save_map(load_map(path), name or path.stem, folder, replace=replace)


def files_to_import(paths: Iterable[Path]) -> list[Path]:
    """The files, the maps in the folders, and the matches of patterns, which Windows shells leave unexpanded."""
    files: list[Path] = []
    for path in paths:
        if not path.is_dir():
            files += [path] if path.exists() else sorted(path.parent.glob(path.name)) or [path]
        elif inside := saved_maps(path):
            files += inside.values()
        else:
            raise InputError(f"{path} holds no captures; name a folder of {CAPTURE_SUFFIX} or {SUFFIX} files")
    return files


def save_played_map(
    game_info: sc2api_pb2.ResponseGameInfo,
    observation: sc2api_pb2.ResponseObservation,
    folder: Path,
    data: sc2api_pb2.ResponseData | None = None,
) -> Path:
    """Keeps the map of a real game, given its first observation, unless a map of that name is already kept."""
    name = bare_name(game_info.local_map_path) or game_info.map_name
    return _saved_as(name, folder) or save_map(map_from_api(game_info, observation, data), name, folder)


def _unquoted(typed: str) -> str:
    return typed.strip().strip('"')


def _refuse_game_file(path: Path) -> None:
    if path.suffix.lower() == GAME_SUFFIX and os.path.isfile(path):  # noqa: PTH113  It takes any text.
        raise InputError(
            f"{path} is in the game's own format, which only StarCraft II reads; "
            "play it once with `carl play --engine sc2`, which saves it for the simulator"
        )


def _saved_as(name: str, folder: Path) -> Path | None:
    return next((path for stem, path in saved_maps(folder).items() if fold(stem) == fold(name)), None)


def _refuse_newer(path: Path) -> None:
    try:
        read_map(path)
    except NewerFormatError:
        raise
    except InputError:
        return


def _other_titles(saved: dict[str, Path]) -> dict[str, Path]:
    """The names that the game shows for the maps, where they differ from their files' names."""
    titles = {}
    for stem, path in saved.items():
        # A damaged file is reported when it is asked for, and must not hide the others.
        with contextlib.suppress(InputError):
            if fold(title := load_map(path).name) != fold(stem):
                titles[title] = path
    return titles
