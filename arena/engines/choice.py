"""Chooses the engine and the map, and says why."""

import json
import os
import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from ...common.digests import file_digest, short_digest
from ...common.engines import SIMULATOR, STARCRAFT
from ...common.errors import InputError
from ...common.home import maps_folder
from ...common.installation import MAP_SUFFIX, Installation, find_installation
from ...common.names import choose, expanded
from ...gamedata.patch import Patch
from ...gamedata.patch_files import LADDER_PATCH, PatchLike, find_patch
from ...simulator.maps.builtin import BUILT_IN, DEFAULT_MAP, LADDER_STYLE, built_in
from ...simulator.maps.catalog import bare_name, find_map, map_file, saved_maps
from ...simulator.maps.ladder_names import matching_name
from ...simulator.maps.mapfile import map_to_json

ENGINES = {name: name for name in ("auto", STARCRAFT, SIMULATOR)}
ENGINE_NAMES = {SIMULATOR: "the simulator", STARCRAFT: "StarCraft II"}


@dataclass(frozen=True)
class EngineChoice:
    installation: Installation | None
    """None for the simulator in this process."""
    map_path: str
    """As create_game takes it."""
    map_name: str
    reason: str
    map_hash: str = ""
    """Changes with the map's contents, and with the build of an installed game."""
    start_loop: int = 0
    """Later than 0 if `map_path` is a saved position."""
    patch: Patch = LADDER_PATCH
    """Of the simulator in this process. An installation has its own."""


def choose_engine(engine: str, typed_map: str | None, seed: int, patch: PatchLike = None) -> EngineChoice:
    """With no map named, the seed picks one. Only the simulator can be given a patch."""
    engine = choose("engine", engine, ENGINES)
    if patch is not None:
        if engine == STARCRAFT:
            raise InputError("StarCraft II plays the patch that is installed; leave out --patch, or use --engine sim")
        reason = "it was asked for" if engine == SIMULATOR else "a patch was asked for"
        return replace(_simulated(typed_map, seed, reason), patch=find_patch(patch))
    if engine == SIMULATOR:
        return _simulated(typed_map, seed, "it was asked for")
    installation = find_installation()
    if installation is None:
        if engine == STARCRAFT:
            raise InputError("StarCraft II was not found; set SC2PATH to its folder, or use --engine sim")
        return _simulated(typed_map, seed, "StarCraft II is not installed")
    if file := _installed_map(installation, typed_map, seed):
        reason = f"the installation in {installation.folder} can play the map"
        map_hash = short_digest((str(installation.executable), file_digest(file)))
        return EngineChoice(installation, installation.map_path(file), file.stem, reason, map_hash)
    reason = _why_not_installed(installation, typed_map)
    if engine == STARCRAFT:
        raise InputError(f"StarCraft II cannot be used, since {reason}; {_remedy(installation)}, or use --engine sim")
    return _simulated(typed_map, seed, reason)


def check_one_engine(choices: Iterable[EngineChoice]) -> None:
    if len({choice.installation for choice in choices}) > 1:
        raise InputError("some of the maps are for StarCraft II and some for the simulator; set --engine")


def workers_for(choices: Iterable[EngineChoice], asked: int | None) -> int | None:
    """By default one for StarCraft II, each copy of which takes gigabytes, and on Windows and macOS a window."""
    return 1 if asked is None and any(choice.installation for choice in choices) else asked


def _simulated(typed: str | None, seed: int, reason: str) -> EngineChoice:
    if typed is None:
        name = random.Random(seed).choice(sorted(LADDER_STYLE))
        return EngineChoice(None, name, name, reason)
    game_map = find_map(typed, maps_folder())
    if len(game_map.starts) < 2:
        raise InputError(f"{game_map.name} has no two start locations; choose a map such as {DEFAULT_MAP}")
    file = map_file(typed)
    map_hash = "" if not file and built_in(bare_name(typed)) else short_digest([json.dumps(map_to_json(game_map))])
    return EngineChoice(None, str(file.absolute()) if file else bare_name(typed), game_map.name, reason, map_hash)


def _installed_map(installation: Installation, typed: str | None, seed: int) -> Path | None:
    if typed is None:
        files = sorted(installation.ladder_maps().values())
        return random.Random(seed).choice(files) if files else None
    for file in (expanded(typed), installation.maps_folder / typed):
        if file.suffix.lower() == MAP_SUFFIX and os.path.exists(file):  # noqa: PTH110  It takes any text.
            return file.absolute()
    if map_file(typed):
        return None
    installed = installation.maps()
    return installed.get(matching_name(bare_name(typed), installed) or "")


def _why_not_installed(installation: Installation, typed: str | None) -> str:
    """Why the map is one for the simulator. A name that neither engine has is an error."""
    if typed is None:
        return f"{installation.maps_folder} holds no ladder map"
    if map_file(typed):
        return "the map is a capture"
    if built_in(bare_name(typed)):
        return "the map is a generated one"
    try:
        find_map(typed, maps_folder())
    except InputError:
        choose("map", bare_name(typed), dict.fromkeys([*installation.maps(), *saved_maps(maps_folder()), *BUILT_IN]))
        raise
    return f"{installation.maps_folder} does not hold the map"


def _remedy(installation: Installation) -> str:
    examples = ", ".join(list(installation.ladder_maps())[:3])
    return f"name one of its maps, such as {examples}" if examples else "put a .SC2Map file there"
