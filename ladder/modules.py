"""The modules that go into a zip: CARL's that its entry point imports, and the user's that the bot imports."""

import ast
import contextlib
import functools
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from ..arena.external.ladder_bots import ENTRY
from ..arena.external.main import OUR_PACKAGES
from ..common.errors import InputError
from ..common.startup import FRAMEWORK
from . import image
from .imports import UNPARSABLE, Program, follow, module_files, parse
from .matching import from_top, matches
from .project import Project
from .reads.expressions import Uses
from .reads.statements import find_uses

OUR_ENTRY = FRAMEWORK / "ladder" / ENTRY
CARL_FILE = "bot/carl_bot.py"
NEVER_PACKED = {"arena", "carl", "simulator"}
LADDERS_FOLDERS = {"data", "logs"}
"""At the top of the zip these are the ladder's own, and what it saved there would mask what was packed."""


def is_ours(name: str) -> bool:
    return name == ENTRY or name.partition("/")[0] in OUR_PACKAGES


class Modules:
    def __init__(self, project: Project, bot_file: str) -> None:
        self.project, self.bot_file = project, bot_file
        top = PurePosixPath(bot_file).parts[0]
        if project.root != FRAMEWORK and top.removesuffix(".py") in {*OUR_PACKAGES, *LADDERS_FOLDERS, "run"}:
            raise InputError(f"{project.root / top} has a name that the zip needs for itself; rename it")
        self._homes = [PurePosixPath(), PurePosixPath(bot_file).parent]
        self._trees: dict[str, ast.Module] = {}
        self.masked: set[str] = set()
        """The user's modules that are imported under a name of CARL's."""
        self.core = follow([ENTRY], self._locate, lambda name: self.path(name).read_bytes()).files
        """What every zip holds."""

    def path(self, name: str) -> Path:
        return OUR_ENTRY if name == ENTRY else (FRAMEWORK if is_ours(name) else self.project.root) / name

    def is_users(self, name: str) -> bool:
        """A bot may be written inside CARL's checkout."""
        return name not in self.core and (self.project.root == FRAMEWORK or not is_ours(name))

    def follow(self, listed: Iterable[str]) -> tuple[Program, Uses]:
        """What the code does may show more code: a folder put on the path, or a module imported by a computed name."""
        extra = {name for name in listed if name.endswith(".py")}
        while True:
            program = follow([ENTRY, *self._with_packages(self.bot_file)], self._locate, self._read, sorted(extra))
            for name in sorted(program.files.difference(self._trees)):
                with contextlib.suppress(*UNPARSABLE):  # The check reports it.
                    self._trees |= {name: parse(self._read(name))} if self.is_users(name) else {}
            uses = find_uses(self._trees, functools.cache(self._file_of))
            folders = map(from_top, uses.on_path)
            homes = [
                PurePosixPath(name) for name in folders if not name.startswith(("/", "..")) and self._is_folder(name)
            ]
            more = {*self._loaded(uses), *self._whole_packages(program)} - program.files
            if not more and set(homes) <= set(self._homes):
                return program, uses
            extra |= more
            self._homes = list(dict.fromkeys([*self._homes, *homes]))

    def _read(self, name: str) -> bytes:
        """Nothing is packed for the sake of a file that is not packed itself."""
        if name in self.core or not name.endswith(".py") or (self.is_users(name) and self.project.obstacle(name)):
            return b""
        return self.path(name).read_bytes()

    def _locate(self, module: str, importer: str) -> list[str] | None:
        top = module.partition(".")[0]
        if top in OUR_PACKAGES and not is_ours(importer) and self.project.root != FRAMEWORK:
            names = (f"{top}.py", f"{top}/__init__.py", f"{module.replace('.', '/')}.py")
            self.masked.update(name for name in names if (self.project.root / name).is_file())
        # An installed CARL lies among other people's packages, which are not its project.
        if top in NEVER_PACKED | LADDERS_FOLDERS or (importer == CARL_FILE and top not in OUR_PACKAGES):
            return None
        homes = self._homes[:1] if is_ours(importer) and importer != self.bot_file else self._homes
        found = (module_files(module, home, self._is_file, self._is_folder, image.EXTENSION_SUFFIXES) for home in homes)
        files = max((files for files in found if files is not None), key=bool, default=None)
        # A user's `random.py` or `sc2/` is packed only if the user's own code asks for it.
        return None if files and is_ours(importer) and importer != self.bot_file and not is_ours(files[0]) else files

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
        homes = {str(home) for home in self._homes} | {""}
        stems = [str(home / name.replace(".", "/")) for name in uses.imported for home in self._homes]
        paths = [stem + end for stem in stems for end in (".py", "/__init__.py")]
        for path in [*paths, *(path for path in uses.read if path.endswith(".py"))]:
            for match in matches(path, self.project, homes):
                if (
                    not match.doubt
                    and self.is_users(match.name)
                    and match.name.partition("/")[0] not in LADDERS_FOLDERS
                ):
                    yield from self._with_packages(match.name)

    def _with_packages(self, name: str) -> list[str]:
        inits = (f"{folder}/__init__.py" for folder in PurePosixPath(name).parents[:-1])
        return [name, *filter(self._is_file, inits)]

    def _whole_packages(self, program: Program) -> Iterator[str]:
        """A part of a copy of `sc2` would hide the image's whole one. A compiled module's imports cannot be read."""
        users = [name for name in program.files if self.is_users(name) and not self.project.obstacle(name)]
        copies = {f"{home / package}/__init__.py" for home in self._homes for package in image.PACKAGES}
        for name in users:
            folder = str(PurePosixPath(name).parent)
            if name in copies or (not name.endswith(".py") and f"{folder}/__init__.py" in program.files):
                yield from (file for file in self.project.walk(folder) if file.endswith((".py", ".so")))
