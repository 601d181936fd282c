"""Makes a folder that clients take for an installation of StarCraft II."""

import json
import os
import platform
import re
import shlex
import sys
import sysconfig
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from ...common.engines import SIMULATOR_MARKER
from ...common.errors import InputError
from ...common.outputs import RECEIPTS, Output, begins_with
from ...common.startup import python_path
from ...gamedata.patch import Patch
from ...gamedata.patch_files import LADDER_PATCH
from ..maps.builtin import BUILT_IN
from ..maps.catalog import bare_name, find_map, load_map, map_file, saved_maps
from ..maps.gamemap import GameMap
from ..maps.ladder_names import other_names
from .identity import BASE_BUILD, PATCH_FILE
from .map_store import MARK, SUFFIX, map_to_bytes

MARKER = SIMULATOR_MARKER
NOTICE = "This folder is not StarCraft II. `carl sim install` made it, and may write to it again.\n"
EXECUTABLES = {"Windows": "SC2_x64.exe", "Darwin": "SC2.app/Contents/MacOS/SC2"}
CONSOLE_SCRIPT = "carl-simulator.exe"
COMMAND = "sim install"
LAUNCHER = re.compile(
    rb'#!/bin/sh\nPYTHONPATH=.* -P -m (?:carl_sc2\.)?simulator\.api\.launch -dataDir .* "\$@"\n'
    rb"|(?s:MZ.*from (?:carl_sc2\.)?simulator\.api\.launch import main.*)"
)
CLUTTER = {".DS_Store", "desktop.ini", "Thumbs.db", RECEIPTS}


def gather_maps(typed: Sequence[str], imported: Path | None) -> dict[str, GameMap]:
    """By the name to install it under: each built-in and imported map, and those typed as `MAP` or `NAME=MAP`."""
    wanted: dict[str, GameMap] = {}
    for text in typed:
        name, _, source = ("", "", text) if "=" not in text or Path(text).is_file() else text.partition("=")
        game_map = find_map(source, imported)
        name = _checked(name) if name else _own_name(source, game_map)
        if map_to_bytes(wanted.setdefault(name, game_map)) != map_to_bytes(game_map):
            raise InputError(f"two different maps would be installed as {name}; name one with --map NAME=MAP")
    own = {name: load_map(path) for name, path in saved_maps(imported).items()}
    maps = {name: make() for name, make in BUILT_IN.items()} | own | wanted
    maps |= {name: maps[meant] for name, meant in other_names(maps).items()}
    # Bots often ask for a ladder map by its bare title.
    titles = {re.sub(r"(?<=[a-z0-9])(LE|AIE)(_v\d+)?$", "", name): game_map for name, game_map in maps.items()}
    return titles | maps


def install(folder: Path, maps: Mapping[str, GameMap], patch: Patch = LADDER_PATCH) -> Path:
    """Write the launcher and the maps, and return the launcher. Only an empty folder or one of ours is written to."""
    launcher = folder / "Versions" / f"Base{BASE_BUILD}" / EXECUTABLES.get(platform.system(), "SC2_x64")
    try:
        _check_ours(folder)
        files = {Output(folder / MARKER, COMMAND, _is_notice): NOTICE.encode()}
        files[Output(folder / PATCH_FILE, COMMAND, begins_with(b'{"patch": '))] = json.dumps(
            {"patch": patch.stored}
        ).encode()
        for name, game_map in maps.items():
            files[Output(folder / "Maps" / f"{name}{SUFFIX}", COMMAND, begins_with(MARK))] = map_to_bytes(game_map)
        # Under WSL and Wine, python-sc2 looks for the name that the game has on Windows.
        launchers = [launcher, launcher.with_suffix(".exe")] if platform.system() == "Linux" else [launcher]
        program = _program() if launcher.suffix == ".exe" else _script(folder)
        files |= {Output(each, COMMAND, _is_launcher): program for each in launchers}
        for output in files:
            output.check()
        for output, contents in files.items():
            output.write(contents)
        for each in launchers:
            each.chmod(0o755)
        for name in ("Maps", "Replays", "Support64"):
            (folder / name).mkdir(exist_ok=True)
        if not os.path.lexists(folder / "maps"):  # pysc2 reads Maps, and on Linux the game reads maps.
            (folder / "maps").symlink_to("Maps")
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}; choose another folder") from error
    return launcher


def settings_for_bots() -> dict[str, str]:
    """Beside SC2PATH. Under WSL python-sc2 would have Windows start the launcher, which is a script of Linux."""
    is_told = os.environ.get("SC2PF", "").startswith("WSL")
    settings = {"SC2PF": "Linux"} if is_told else {}
    return settings | {"SC2_WSL_DETECT": "0"} if is_told or "WSL_DISTRO_NAME" in os.environ else settings


def _own_name(source: str, game_map: GameMap) -> str:
    """A file's name, a ladder's name as it was typed, or else the map's title."""
    name = bare_name(source)
    if map_file(source) or re.fullmatch(r"\w+_v\d+", name):
        return name
    return re.sub(r"\W", "", game_map.name)


def _checked(name: str) -> str:
    path = PurePosixPath(name.strip().replace("\\", "/"))
    if path.is_absolute() or not path.parts or not all(re.fullmatch(r"[\w(][\w ().'-]*", part) for part in path.parts):
        raise InputError(f"{name!r} cannot name a map file; use a name such as Acropolis or Melee/Simple64")
    return str(path.with_name(bare_name(path.name)))


def _check_ours(folder: Path) -> None:
    builds = {path.name for path in folder.glob("Versions/*")} - CLUTTER
    if (folder / MARKER).is_file() and builds <= {f"Base{BASE_BUILD}"} and not (folder / "SC2Data").exists():
        return
    if builds:
        raise InputError(f"{folder} holds StarCraft II, which is left as it is; choose a new folder")
    if folder.exists() and {path.name for path in folder.iterdir()} - CLUTTER:
        raise InputError(f"{folder} is not empty; choose a new or empty folder")


def _program() -> bytes:
    """Windows runs only a real executable under the game's name, and pip has made one that works from anywhere."""
    schemes = (sysconfig.get_default_scheme(), sysconfig.get_preferred_scheme("user"))
    scripts = (Path(sysconfig.get_path("scripts", scheme), CONSOLE_SCRIPT) for scheme in schemes)
    if (script := next(filter(Path.is_file, scripts), None)) is None:
        raise InputError(f"{CONSOLE_SCRIPT} is missing; install CARL with `pip install .` first")
    return script.read_bytes()


def _script(folder: Path) -> bytes:
    """-P and a path of its own keep a bot's modules, in its folder or on its path, from being taken for ours."""
    python, path, data = map(shlex.quote, (sys.executable, python_path(), str(folder.absolute())))
    command = f'PYTHONPATH={path} exec {python} -P -m carl_sc2.simulator.api.launch -dataDir {data} "$@"'
    return os.fsencode(f"#!/bin/sh\n{command}\n")


def _is_notice(path: Path) -> bool:
    return path.read_text(encoding="utf-8", errors="replace") == NOTICE


def _is_launcher(path: Path) -> bool:
    return LAUNCHER.fullmatch(path.read_bytes()) is not None
