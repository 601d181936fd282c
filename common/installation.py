"""Finds StarCraft II where python-sc2 would, without python-sc2's exit when it is not there."""

import os
import platform
import re
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import Self

import platformdirs
from sc2 import paths, wsl

from .engines import SIMULATOR_MARKER
from .errors import InputError
from .names import expanded

MAP_SUFFIX = ".sc2map"
OLDEST_BUILD = 55958


@dataclass(frozen=True)
class Installation:
    folder: Path
    executable: Path

    @property
    def build(self) -> str:
        return self.executable.relative_to(self.folder / "Versions").parts[0].removeprefix("Base")

    def of_build(self, build: int) -> Self:
        """The same game as another of its builds, which it may lack."""
        return replace(self, executable=self.folder / "Versions" / f"Base{build}" / paths.BINPATH[self.platform])

    @property
    def is_simulator(self) -> bool:
        """Whether `carl sim install` made it."""
        return (self.folder / SIMULATOR_MARKER).is_file()

    @property
    def platform(self) -> str:
        """As python-sc2 names it."""
        return _platform_of(self.folder)

    @property
    def is_under_wsl(self) -> bool:
        return self.platform.startswith("WSL")

    @property
    def is_under_wine(self) -> bool:
        """WINE may be set for other programs than a Linux build of the game."""
        return self.platform == "WineLinux" and "WINE" in os.environ

    @property
    def working_folder(self) -> Path | None:
        return self.folder / inner if (inner := paths.CWD[self.platform]) else None

    @property
    def repair(self) -> str:
        """What to do about a game that does not start."""
        if self.is_simulator:
            return "run `carl sim install` again"
        if self.platform == "WineLinux" and not (self.is_under_wine and os.path.exists(os.environ["WINE"])):  # noqa: PTH110
            return "set WINE to the path of your wine"
        return "set SC2CLIENTHOST and SC2SERVERHOST" if self.platform == "WSL2" else "repair it"

    def check_startable(self) -> None:
        """Raises InputError for what can be seen without starting it."""
        if self.platform in ("Linux", "Darwin") and not os.access(self.executable, os.X_OK):
            raise InputError(f"{self.executable} may not be executed; run `chmod +x` on it")
        if self.working_folder and not self.working_folder.is_dir():
            raise InputError(f"{self.working_folder} is missing; repair the game in Battle.net")

    @property
    def maps_folder(self) -> Path:
        """Where python-sc2 looks."""
        return self.folder / ("maps" if (self.folder / "maps").exists() else "Maps")

    @property
    def reads_maps_folder(self) -> bool:
        """The Linux build looks for a relative path under `maps`, and Blizzard's package of it has `Maps`."""
        return self.platform != "Linux" or (self.folder / "maps").exists()

    def map_files(self) -> list[Path]:
        """Those nearer the top come first. On Linux `maps` and `Maps` may be two folders."""
        # A map pack that was zipped on a Mac has a `._NAME.SC2Map` for each map, which is no map.
        folders, patterns = (self.maps_folder, self.folder / "Maps"), ("**/[!.]*", "*/[!.]*")  # `**` skips links.
        files = {file for folder in folders for pattern in patterns for file in folder.glob(pattern)}
        maps = (file for file in files if file.suffix.lower() == MAP_SUFFIX)
        return sorted(maps, key=lambda file: (not file.is_relative_to(folders[0]), len(file.parts), file))

    def maps(self) -> dict[str, Path]:
        """Its map files by name. Of two with one name, the one nearer the top."""
        found: dict[str, Path] = {}
        for file in self.map_files():
            found.setdefault(file.stem, file)
        return found

    def map_named_in_replay(self, stored: str) -> Path | None:
        """A replay has a path on the machine that played it, or only a file's name, as AI Arena's have."""
        wanted = PureWindowsPath(stored)
        namesakes = [file for file in self.map_files() if PureWindowsPath(file.name) == PureWindowsPath(wanted.name)]
        in_that_folder = (file for file in namesakes if file.parent.name.lower() == wanted.parent.name.lower())
        return next(in_that_folder, namesakes[0] if namesakes else None)

    def map_path(self, file: Path) -> str:
        """As the game takes it: relative where that works, since a replay keeps the path.

        From WSL, the game is a Windows program.
        """
        if self.reads_maps_folder and file.is_relative_to(self.maps_folder):
            return str(file.relative_to(self.maps_folder))
        if not self.is_under_wsl:
            return str(file)
        if re.match(r"/mnt/[a-z]/", file.as_posix()):
            return str(wsl.wsl_path_to_win_path(str(file)))
        return str(PureWindowsPath(rf"\\wsl$\{os.environ.get('WSL_DISTRO_NAME', '')}", file))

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
        _refuse_other_platform(folder)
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


def _platform_of(folder: Path) -> str:
    """The simulator is a program of this system, also where the game would be one of Windows."""
    return platform.system() if (folder / SIMULATOR_MARKER).is_file() else paths.PF


def _refuse_other_platform(folder: Path) -> None:
    """python-sc2 has to be told of Wine, and under WSL takes any game for a Windows program."""
    if paths.PF == "Linux" and any(folder.glob(f"Versions/Base*/{paths.BINPATH['WineLinux']}")):
        raise InputError(f"{folder} holds the game for Windows; set SC2PF to WineLinux, and WINE to your wine")
    if paths.PF.startswith("WSL") and any(folder.glob(f"Versions/Base*/{paths.BINPATH['Linux']}")):
        raise InputError(f"{folder} holds the game for Linux; set SC2_WSL_DETECT to 0, and unset SC2PF")


def _look_in(folder: Path) -> Installation | None:
    """With the newest build that is whole."""
    versions = (path for path in folder.absolute().glob("Versions/Base*") if path.name[4:].isdigit())
    name = paths.BINPATH[_platform_of(folder)]
    builds = {int(path.name[4:]): file for path in versions if (file := path / name).is_file()}
    return Installation(folder.absolute(), builds[max(builds)]) if max(builds, default=0) >= OLDEST_BUILD else None
