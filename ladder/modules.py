"""The modules that go into a zip: CARL's that its entry point imports, and the user's that the bot imports."""

import ast
import contextlib
import functools
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from ..arena.external.bot_files import is_carls_source
from ..arena.external.ladder_bots import ENTRY
from ..common.startup import FRAMEWORK, PACKAGE
from . import image
from .imports import UNPARSABLE, Program, follow, module_files, parse
from .matching import from_top, matches
from .project import Project
from .reads.expressions import Uses
from .reads.statements import find_uses

LAUNCHER = f"{PACKAGE}/ladder/{ENTRY}"
"""It becomes the zip's run.py."""
NEVER_PACKED = tuple(f"{PACKAGE}.{package}." for package in ("arena", "cli", "simulator"))
LADDERS_FOLDERS = {"data", "logs"}
"""At the top of the zip these are the ladder's own, and what it saved there would mask what was packed."""


def is_users(name: str) -> bool:
    return name.partition("/")[0] != PACKAGE


class Modules:
    """Files go by the names that they will have in the zip."""

    def __init__(self, project: Project, bot_file: str) -> None:
        self.project, self.bot_file = project, bot_file
        self._search_path = [PurePosixPath(), *([PurePosixPath(bot_file).parent] if is_users(bot_file) else [])]
        self._trees: dict[str, ast.Module] = {}

    def path(self, name: str) -> Path:
        return self.project.root / name if is_users(name) else FRAMEWORK / name.partition("/")[2]

    def follow(self, listed: Iterable[str]) -> tuple[Program, Uses]:
        """What the code does may show more code: a folder put on the path, or a module imported by a computed name."""
        extra = {name for name in listed if name.endswith(".py")}
        while True:
            program = follow([LAUNCHER, *self._with_packages(self.bot_file)], self._locate, self._read, sorted(extra))
            for name in sorted(program.files.difference(self._trees)):
                with contextlib.suppress(*UNPARSABLE):  # The check reports it.
                    self._trees |= {name: parse(self._read(name))} if is_users(name) else {}
            uses = find_uses(self._trees, functools.cache(self._file_of))
            added = (name for name in map(from_top, uses.on_path) if not name.startswith(("/", "..")))
            folders = [PurePosixPath(name) for name in added if is_users(name) and self._is_folder(name)]
            more = {*self._loaded(uses), *self._whole_packages(program)} - program.files
            if not more and set(folders) <= set(self._search_path):
                return program, uses
            extra |= more
            self._search_path = list(dict.fromkeys([*self._search_path, *folders]))

    def _read(self, name: str) -> bytes:
        """Nothing is packed for the sake of a file that is not packed itself."""
        if not name.endswith(".py") or (is_users(name) and self.project.obstacle(name)):
            return b""
        return self.path(name).read_bytes()

    def _locate(self, module: str, importer: str) -> list[str] | None:
        top = module.partition(".")[0]
        if top == PACKAGE:
            is_packed = not f"{module}.".startswith(NEVER_PACKED)
            return module_files(module, PurePosixPath(), self._is_file, self._is_folder) if is_packed else None
        # A user's `random.py` or `sc2/` is packed only if the user's own code asks for it.
        if not is_users(importer) or top in LADDERS_FOLDERS or is_carls_source(self.project.root, top):
            return None
        found = (
            module_files(module, folder, self._is_file, self._is_folder, image.EXTENSION_SUFFIXES)
            for folder in self._search_path
        )
        return max((files for files in found if files is not None), key=bool, default=None)

    def _file_of(self, module: str) -> str | None:
        files = self._locate(module, self.bot_file) or [""]
        path = f"/{module.replace('.', '/')}"
        return files[-1] if f"/{files[-1]}".endswith((f"{path}.py", f"{path}/__init__.py")) else None

    def _is_file(self, name: str) -> bool:
        with contextlib.suppress(OSError, ValueError):
            return self.path(name).is_file()
        return False

    def _is_folder(self, name: str) -> bool:
        with contextlib.suppress(OSError, ValueError):
            return self.path(name).is_dir()
        return False

    def _loaded(self, uses: Uses) -> Iterator[str]:
        """The modules that `import_module` may be given, and those that are read as files."""
        folders = {str(folder) for folder in self._search_path} | {""}
        stems = [str(folder / name.replace(".", "/")) for name in uses.imported for folder in self._search_path]
        paths = [stem + end for stem in stems for end in (".py", "/__init__.py")]
        for path in [*paths, *(path for path in uses.read if path.endswith(".py"))]:
            for match in matches(path, self.project, folders):
                if not match.doubt and is_users(match.name) and match.name.partition("/")[0] not in LADDERS_FOLDERS:
                    yield from self._with_packages(match.name)

    def _with_packages(self, name: str) -> list[str]:
        inits = (f"{folder}/__init__.py" for folder in PurePosixPath(name).parents[:-1])
        return [name, *filter(self._is_file, inits)]

    def _whole_packages(self, program: Program) -> Iterator[str]:
        """A part of a copy of `sc2` would hide the image's whole one. A compiled module's imports cannot be read."""
        users = [name for name in program.files if is_users(name) and not self.project.obstacle(name)]
        copies = {f"{folder / package}/__init__.py" for folder in self._search_path for package in image.PACKAGES}
        for name in users:
            folder = str(PurePosixPath(name).parent)
            if name in copies or (not name.endswith(".py") and f"{folder}/__init__.py" in program.files):
                yield from (file for file in self.project.walk(folder) if file.endswith((".py", ".so")))
