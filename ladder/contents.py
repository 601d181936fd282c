"""Which files go into a zip: the modules that its entry point imports, and the data files that their source names."""

import ast
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from arena.editions import FRAMEWORK
from arena.guest_main import OUR_PACKAGES, import_root
from arena.ladder_bots import ENTRY
from gamedata.names import InputError, expanded
from ladder.imports import follow, module_files
from ladder.live.manifest import MANIFEST, STARTING_CASES

OUR_ENTRY = FRAMEWORK / "ladder" / ENTRY
NEVER_PACKED = {"arena", "carl", "simulator"}
LADDERS_FOLDERS = {"data", "logs"}
"""At the top of the zip these are the ladder's own, and what it saved there would mask what was packed."""

NAMES_A_FILE = re.compile(r"(?:[\w -][\w .-]*/)*(?:[\w-][\w .-]*|\*\.\w+)/?")
"""A relative path that is not hidden, or a pattern such as `openings/*.toml`."""


class Sources:
    """The framework's files and a user's, by the names that they will have in the zip."""

    def __init__(self, bot_file: Path) -> None:
        self.root = import_root(bot_file)
        self.bot_file = bot_file.relative_to(self.root).as_posix()
        top = PurePosixPath(self.bot_file).parts[0]
        if self.root != FRAMEWORK and top.removesuffix(".py") in {*OUR_PACKAGES, *LADDERS_FOLDERS, "run"}:
            raise InputError(f"{self.root / top} has a name that the zip needs for itself; rename it")

    def gather(self, included: Sequence[Path] = ()) -> dict[str, Path]:
        extra = [name for path in included for name in self._included(path)]
        starts = [ENTRY, self.bot_file, *(name for name in extra if name.endswith(".py"))]
        program = follow(starts, self._locate, lambda name: self.path(name).read_bytes())
        named = [name for file, tree in program.sources.items() for name in self._named_in(file, tree)]
        libraries = [name for file in program.sources for name in self._library_code(file)]
        names = {*program.sources, *program.unparsed, *named, *libraries, *extra}
        return {name: self.path(name) for name in sorted(names)}

    def path(self, name: str) -> Path:
        return OUR_ENTRY if name == ENTRY else (FRAMEWORK if is_ours(name) else self.root) / name

    def _locate(self, module: str, importer: str) -> list[str] | None:
        if module.partition(".")[0] in NEVER_PACKED | LADDERS_FOLDERS:
            return None
        folders = [PurePosixPath()] if is_ours(importer) else [PurePosixPath(), PurePosixPath(self.bot_file).parent]
        found = (module_files(module, folder, self._is_file, self._is_folder) for folder in folders)
        files = next((files for files in found if files is not None), None)
        # A user's `random.py` or `sc2/` is packed only if the user's own code asks for it.
        return None if files and is_ours(importer) and not is_ours(files[0]) else files

    def _is_file(self, name: str) -> bool:
        return self.path(name).is_file()

    def _is_folder(self, name: str) -> bool:
        return self.path(name).is_dir()

    def _library_code(self, file: str) -> list[str]:
        """All the code of a package beside the bot. A part of one would hide the image's whole copy."""
        package, _, rest = file.partition("/")
        if rest != "__init__.py" or is_ours(file) or self.bot_file.startswith(f"{package}/"):
            return []
        return [name for name in _names([self.root / package], self.root) if name.endswith((".py", ".so"))]

    def _named_in(self, file: str, tree: ast.Module) -> Iterator[str]:
        """The data files that a string in the module names, beside it or, for a user's, in the working directory."""
        values = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
        texts = [text for text in values if isinstance(text, str) and NAMES_A_FILE.fullmatch(text) and len(text) < 200]
        base = FRAMEWORK if is_ours(file) else self.root
        for folder in {self.path(file).parent} | (set() if is_ours(file) else {base}):
            paths = (path for text in texts for path in folder.glob(text.rstrip("/")))
            for name in _names(paths, base):
                if not name.endswith((".py", ".pyc", ".zip")) and (is_ours(file) or _is_free(name)):
                    yield name

    def _included(self, typed: Path) -> list[str]:
        path = expanded(typed).resolve()
        if not path.exists() or not path.is_relative_to(self.root):
            raise InputError(f"cannot include {typed}; name a file or folder that is inside {self.root}")
        if not (names := list(filter(_is_free, _names([path], self.root)))):
            raise InputError(f"cannot include {typed}: it is empty or the zip needs its name; move it or rename it")
        return names


def is_ours(name: str) -> bool:
    return name == ENTRY or name.partition("/")[0] in OUR_PACKAGES


def _is_free(name: str) -> bool:
    return not is_ours(name) and name.partition("/")[0] not in {*LADDERS_FOLDERS, MANIFEST, STARTING_CASES}


def _names(paths: Iterable[Path], base: Path) -> Iterator[str]:
    """The files, and those in the folders, without caches, hidden files and virtual environments."""
    for path in paths:
        if path.is_file():
            yield path.relative_to(base).as_posix()
        for folder, folders, files in os.walk(path):
            if "pyvenv.cfg" in files:
                folders.clear()
                continue
            folders[:] = [name for name in folders if not name.startswith(".") and name != "__pycache__"]
            yield from (Path(folder, name).relative_to(base).as_posix() for name in files if not name.startswith("."))
