"""Finds StarCraft II where python-sc2 would, without python-sc2's exit when it is not there."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

import platformdirs
from sc2 import paths, wsl

from ...common.errors import InputError
from ...common.names import expanded

MAP_SUFFIX = ".sc2map"
OLDEST_BUILD = 55958


@dataclass(frozen=True)
class Installation:
    folder: Path
    executable: Path

    @property
    def build(self) -> str:
        return self.executable.relative_to(self.folder / "Versions").parts[0].removeprefix("Base")

    @property
    def maps_folder(self) -> Path:
        return self.folder / ("maps" if (self.folder / "maps").exists() else "Maps")

    def maps(self) -> dict[str, Path]:
        """Its map files by name. Of two with one name, the one nearer the top."""
        # A map pack that was zipped on a Mac has a `._NAME.SC2Map` for each map, which is no map.
        files = (file for file in self.maps_folder.rglob("[!.]*") if file.suffix.lower() == MAP_SUFFIX)
        found: dict[str, Path] = {}
        for file in sorted(files, key=lambda file: (len(file.parts), file)):
            found.setdefault(file.stem, file)
        return found

    def map_path(self, file: Path) -> str:
        """As the game takes it. From WSL, the game is a Windows program."""
        if file.is_relative_to(self.maps_folder):
            return str(file.relative_to(self.maps_folder))
        return str(wsl.wsl_path_to_win_path(str(file)) if paths.PF.startswith("WSL") else file)

    def ladder_maps(self) -> dict[str, Path]:
        """Those that are fit for a game of two, unlike the mini-games and flat test maps of Blizzard's packs."""
        return {
            name: file
            for name, file in self.maps().items()
            if file.parent.name != "mini_games" and not re.fullmatch(r"(Empty|Flat|Simple)\d+", name)
        }


def find_installation() -> Installation | None:
    """The game that SC2PATH names, else the one in its usual place. An SC2PATH that holds no game is an error."""
    if named := os.environ.get("SC2PATH"):
        folder = expanded(named)
        if installation := _look_in(folder):
            return installation
        above = next((parent for parent in folder.absolute().parents if _look_in(parent)), None)
        fault = f"holds no Versions/Base*/{paths.BINPATH.get(paths.PF)}" if folder.exists() else "does not exist"
        remedy = f"set it to {above}" if above else "set it to StarCraft II's folder, or unset it to use the simulator"
        raise InputError(f"SC2PATH is {named!r}, which {fault}; {remedy}")
    if paths.PF not in paths.BASEDIR:
        return None
    return next(filter(None, map(_look_in, (*_last_started(), expanded(paths.BASEDIR[paths.PF])))), None)


def _last_started() -> list[Path]:
    """The folder that the game noted when it last ran. python-sc2 would read that note in the locale's code page."""
    if not (name := paths.USERPATH[paths.PF]):
        return []
    # OneDrive moves the Documents folder.
    notes = (paths.get_home() / name, platformdirs.user_documents_path() / "StarCraft II" / "ExecuteInfo.txt")
    texts = (note.read_text(encoding="utf-8", errors="replace") for note in notes if note.is_file())
    folders = (folder for text in texts for folder in re.findall(r" = (.*)Versions", text))
    return [wsl.win_path_to_wsl_path(folder) if paths.PF.startswith("WSL") else Path(folder) for folder in folders]


def _look_in(folder: Path) -> Installation | None:
    """With the newest build that is whole."""
    versions = (path for path in folder.absolute().glob("Versions/Base*") if path.name[4:].isdigit())
    builds = {int(path.name[4:]): file for path in versions if (file := path / paths.BINPATH[paths.PF]).is_file()}
    return Installation(folder.absolute(), builds[max(builds)]) if max(builds, default=0) >= OLDEST_BUILD else None
