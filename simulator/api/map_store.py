"""The maps that one simulator can be asked for."""

import json
import os
from pathlib import Path

from ...common.errors import InputError
from ..maps.builtin import BUILT_IN
from ..maps.catalog import bare_name, find_map, map_file, saved_maps
from ..maps.gamemap import GameMap
from ..maps.ladder_names import matching_name
from ..maps.mapfile import map_from_json, map_to_json

SUFFIX = ".SC2Map"
MARK = b"CARL map\n"
"""How a map file of ours begins. Any other, such as the game's own, stands for the map of its name."""
MOST_KEPT = 256


def map_to_bytes(game_map: GameMap) -> bytes:
    return MARK + json.dumps(map_to_json(game_map)).encode()


def map_from_bytes(data: bytes, source: str) -> GameMap:
    try:
        stored = json.loads(data.removeprefix(MARK))
    except (RecursionError, ValueError) as error:
        raise InputError(f"the map {source!r} is damaged; run `carl sim install` again") from error
    return map_from_json(stored, source)


class MapStore:
    """`folder` holds a user's imported maps, or is the Maps folder of an installation."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        self.game_folder: Path | None = None
        """In the game's place: the folder under which the game reads a relative path. A `.SC2Map` must then exist."""
        self._kept: dict[str, GameMap] = {}

    def find(self, path: str, data: bytes = b"") -> GameMap:
        """The map that was sent along, or sent before, or else the one with that path or name."""
        if data.startswith(MARK):
            return map_from_bytes(data, path)
        if path in self._kept:
            return self._kept[path]
        if file := self._installed(path) if data or not self._is_game_path(path) else self._as_the_game(path):
            try:
                data = file.read_bytes()
            except OSError as error:
                raise InputError(f"cannot read {file}: {error.strerror}; run `carl sim install` again") from error
            if data.startswith(MARK):
                return map_from_bytes(data, path)
        return find_map(path, self.folder)

    def keep(self, path: str, data: bytes) -> None:
        self._kept[path] = self.find(path, data)
        if len(self._kept) > MOST_KEPT:
            del self._kept[next(iter(self._kept))]

    def paths(self) -> list[str]:
        named = (f"{name}{SUFFIX}" for name in (*BUILT_IN, *saved_maps(self.folder)))
        return sorted({*self._files(), *self._kept, *named})

    def _files(self) -> dict[str, Path]:
        if self.folder is None:
            return {}
        return {file.relative_to(self.folder).as_posix(): file for file in sorted(self.folder.rglob(f"*{SUFFIX}"))}

    def _is_game_path(self, path: str) -> bool:
        return self.game_folder is not None and path.lower().endswith(SUFFIX.lower())

    def _as_the_game(self, path: str) -> Path:
        """It searches no other folder, and takes no other spelling."""
        assert self.game_folder is not None
        if not os.path.isfile(file := self.game_folder / path):  # noqa: PTH113  It takes any text.
            raise InputError(f"map_path '{file}' file doesn't exist.")
        return file

    def _installed(self, path: str) -> Path | None:
        if map_file(path):
            return None
        files = self._files()
        name = matching_name(bare_name(path), [*(file.stem for file in files.values()), *saved_maps(self.folder)])
        namesakes = (file for file in files.values() if file.stem == name)
        return files.get(path.replace("\\", "/")) or next(namesakes, None)
