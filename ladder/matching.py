"""From a path as the bot's source gives it to the files on this machine that it means."""

import glob
import itertools
import os
import posixpath
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

from ..common.names import expanded
from .project import Project
from .reads.values import ABOVE, EVERY_FOLDER, STAR, TOP, UNKNOWN, WILDCARDS

AS_GLOB = str.maketrans({UNKNOWN: "*", **{mark: sign for sign, mark in WILDCARDS.items()}})
MOST_MATCHES = 50_000
MOVE_IT = "Put a copy in the project, and have the bot find it from `Path(__file__)`."


@dataclass(frozen=True)
class FileMatch:
    name: str
    doubt: str | None = None
    """Why it is not packed, whatever kind of file it is."""
    remedy: str | None = None
    """Where listing it would not help."""


def from_top(path: str) -> str:
    """Relative to the top of the zip, which is the ladder's working directory. A machine's own path stays as it is."""
    return posixpath.relpath(path, TOP) if path.startswith(ABOVE) else posixpath.normpath(path)


def matches(path: str, project: Project, code_folders: Collection[str]) -> Iterator[FileMatch]:
    name = from_top(path.replace("\\", "/"))
    if "\0" in name or (not name.strip(f"{UNKNOWN}{STAR}/.") and UNKNOWN in name):
        return
    if name.startswith(("/", "~", "../")) or PureWindowsPath(name).drive:
        doubt = "it is outside the project" if name.startswith("../") else "its path is one of this machine"
        if name.translate(AS_GLOB) == name and os.path.isfile(project.root / expanded(name)):  # noqa: PTH113
            yield FileMatch(name, doubt, MOVE_IT)
        elif not name.startswith(("/proc/", "/sys/", "/dev/")) and any(_files(str(expanded(name)), project.root)):
            yield FileMatch(name.translate(AS_GLOB), doubt, MOVE_IT)
        return
    found = list(
        itertools.islice(_below(name, project) if EVERY_FOLDER in name else _files(name, project.root), MOST_MATCHES)
    )
    if "\\" in path:
        yield from (
            FileMatch(file, "Linux does not read its path's backslashes", "Write it with `/`.") for file in found
        )
    elif _is_too_wide(name, code_folders):
        yield from (FileMatch(file, "its path is computed, and could be that of many files") for file in found)
    else:
        yield from map(FileMatch, found)
    if not found and Path.cwd() != project.root and any(_files(name, Path.cwd())):
        doubt = f"its path starts from the working directory, and the zip holds {project.root}"
        yield FileMatch(name.translate(AS_GLOB), doubt, MOVE_IT)


def _files(name: str, folder: Path) -> Iterator[str]:
    pattern = glob.escape(re.sub(f"{UNKNOWN}+", UNKNOWN, name)).translate(AS_GLOB)
    found = glob.iglob(pattern, root_dir=folder, include_hidden=True)  # noqa: PTH207
    return (Path(file).as_posix() for file in found if os.path.isfile(folder / file))  # noqa: PTH113


def _below(name: str, project: Project) -> Iterator[str]:
    """For a pattern with `**`, with which glob would go round links and through virtual environments."""
    start, _, rest = name.partition(EVERY_FOLDER)
    ending = glob.escape(rest.rpartition(EVERY_FOLDER)[2].lstrip("/") or STAR).translate(AS_GLOB)
    folders = glob.glob(glob.escape(start).translate(AS_GLOB), root_dir=project.root) if start else [""]  # noqa: PTH207
    files = (file for folder in folders for file in project.walk("/".join(Path(folder).parts)))
    return (file for file in files if not file.endswith("/") and PurePosixPath(file).match(ending))


def _is_too_wide(name: str, code_folders: Collection[str]) -> bool:
    """`builds/{name}.json` and `map_{name}.npy` say which files they mean. `{name}.json` and `config/{name}` do not."""
    if not (wild := re.search(f"[{UNKNOWN}{STAR}]", name)):
        return False
    folder, _, start = name[: wild.start()].rpartition("/")
    has_folder, has_ending = folder not in code_folders, not name.endswith((UNKNOWN, STAR))
    if UNKNOWN not in name:  # The bot lists a folder, and reads what it finds.
        return not (start or has_folder or has_ending)
    has_name = bool(re.search(f"[{UNKNOWN}{STAR}][^/.]+\\.\\w+$", name))
    return not (start or (has_folder and has_ending) or (has_name and "/" not in name[wild.start() :]))
