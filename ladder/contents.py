"""Which files go into a zip: the code that it imports, the files that the code reads, and what the user lists."""

import itertools
import os
import posixpath
import re
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from ..arena.external.bot_files import is_carls_source, locate_bot
from ..arena.external.ladder_bots import ENTRY
from ..common.errors import InputError
from ..common.startup import FRAMEWORK, PACKAGE
from . import image
from .findings import Finding, some
from .imports import Program
from .live.manifest import MANIFEST, STARTING_CASES
from .live.project_run import PROJECT_RUN
from .matching import matches
from .modules import LADDERS_FOLDERS, LAUNCHER, Modules, is_users
from .own_data import own_data
from .project import Project
from .reads.expressions import Uses

NOT_DATA = (
    *(".py", ".pyc", ".pyi", ".pyx", ".typed", ".ipynb", ".c", ".h", ".rs", ".sh", ".bat", ".ps1", ".lock", ".log"),
    *(".md", ".rst", ".pdf", ".html", ".css", ".js", ".sc2replay", ".sc2map", ".carlrec"),
)
PROJECT_FILES = re.compile(
    r"pyproject\.toml|setup\.cfg|manifest\.in|tox\.ini|(make|docker|pip)file"
    r"|(requirements|constraints|licen[cs]e|readme)[\w-]*(\.txt)?"
)
MOST_FILES_SEEN, MOST_NAMED_IN_A_FOLDER = 20_000, 100
"""A bot's file may lie among all that its author has."""
NOT_READ = "the code is not seen to read it"
NOT_IMPORTED = "the code is not seen to import it"


@dataclass(frozen=True)
class LeftOut:
    file: str
    reason: str
    remedy: str
    used_at: str | None = None
    """How the code uses it, if it is seen to."""


class ZipContents:
    """The framework's files and a user's, by the names that they will have in the zip."""

    def __init__(self, bot_file: Path, included: Sequence[Path] = (), out: Path | None = None) -> None:
        root, self.bot_file = locate_bot(bot_file)
        in_project = bot_file.relative_to(root).as_posix()
        if reserved := _reserved(in_project):
            raise InputError(f"cannot pack {bot_file}, since {reserved[0]}. {reserved[1]}")
        self.own: dict[str, str] = {}
        """The user's files, with why each is packed."""
        self.left_out: dict[str, LeftOut] = {}
        self._out = out and os.path.realpath(out)
        self._project = Project(root, in_project, included)
        self._modules = Modules(self._project, self.bot_file)
        self._needed: set[str] = set()
        self._misread: set[str] = set()
        """Files that the code reads by a path that fails on the ladder, even if they are packed."""
        self._take_listed()
        program, uses = self._modules.follow(self.own)
        self._take_code(program)
        self._take_read(uses, program)
        ours = [name for name in program.files if not is_users(name)] + list(self._our_data())
        self.paths = {name_in_zip(name): self._modules.path(name) for name in sorted({*ours, *self.own})}
        self.paths[ENTRY] = self.paths.pop(LAUNCHER)
        if self.own:
            self._note_the_rest()

    def findings(self) -> Iterator[Finding]:
        """Of what the bot uses and the zip lacks. A read only warns, since a secret's is often one that never runs."""
        groups: dict[tuple[str, str, bool], list[LeftOut]] = defaultdict(list)
        for each in self.left_out.values():
            if each.used_at and not each.file.startswith(tuple(f"{folder}/" for folder in LADDERS_FOLDERS)):
                groups[each.used_at, each.reason, each.file in self._needed].append(each)
        for (used_at, reason, is_needed), group in groups.items():
            problem = f"The zip lacks {some([each.file for each in group])} ({used_at}), since {reason}."
            yield Finding("left out", problem, group[0].remedy, fatal=is_needed)

    def _take_listed(self) -> None:
        for typed, names in self._project.listed.items():
            if not [name for name in names if self._take(name, "listed")]:
                held = next((self.left_out[name] for name in names if name in self.left_out), None)
                why = f"{held.file}: {held.reason}. {held.remedy}" if held else "it holds no file; name another"
                raise InputError(f"cannot include {typed}: {why}")

    def _take_code(self, program: Program) -> None:
        for name in sorted(filter(is_users, program.files)):
            self._take(name, "the bot" if name == self.bot_file else "imported", "imported")
            # Without a copy of one of the image's packages, the bot gets the image's.
            if name in program.needed and name.partition("/")[0].removesuffix(".py") not in image.IMPORTABLE:
                self._needed.add(name)

    def _take_read(self, uses: Uses, program: Program) -> None:
        code_folders = {"", posixpath.dirname(self.bot_file)}
        code_folders |= {posixpath.dirname(name) for name in program.files if is_users(name)}
        starts = ["", *uses.working_folders]
        for (path, place), start in itertools.product(sorted(uses.read.items()), starts):
            for match in matches(posixpath.join(start, path), self._project, code_folders):
                if not match.doubt:
                    self._take(match.name, f"read in {place}", f"read in {place}")
                elif match.remedy or (match.name not in self.own and not match.name.endswith((".py", ".pyc"))):
                    self._leave(match.name, match.doubt, f"read in {place}", match.remedy)
        for (path, place), start in itertools.product(sorted(uses.sought.items()), starts):
            for match in matches(posixpath.join(start, path), self._project, code_folders):
                if match.name not in self.own and not match.name.endswith((".py", ".pyc")):
                    reason, remedy = (None if match.doubt else self._obstacle(match.name)) or (NOT_READ, match.remedy)
                    self._leave(match.name, reason, f"looked for in {place}", remedy)

    def _our_data(self) -> Iterator[str]:
        for file, reason in own_data(FRAMEWORK):
            name = f"{PACKAGE}/{file}"
            if not reason:
                yield name
            else:
                self.left_out[name] = LeftOut(name, reason, "If CARL's code reads it, name it in ladder/own_data.py.")

    def _note_the_rest(self) -> None:
        """The likely data files, and the other modules of the packages that are packed."""
        packages = {posixpath.dirname(name) for name in self.own if name.endswith(".py")} - {""}
        counts: Counter[str] = Counter()
        root = self._project.root
        for name in itertools.islice(self._project.walk(""), MOST_FILES_SEEN):
            folder, file = posixpath.split(name.rstrip("/"))
            is_code = name == ENTRY or (name.endswith(".py") and folder in packages)
            if name in self.own or name in self.left_out or not (is_code or _is_likely_data(name)):
                continue
            if file.startswith(".") or self._is_out(name) or PACKAGE in name.split("/") or is_carls_source(root, name):
                continue
            counts[top := name.partition("/")[0] if folder else ""] += 1
            if counts[top] <= MOST_NAMED_IN_A_FOLDER:
                reason, remedy = self._obstacle(name) or (NOT_IMPORTED if is_code else NOT_READ, None)
                self._leave(name, reason, None, remedy)
        for top, count in counts.items():
            if count > MOST_NAMED_IN_A_FOLDER:
                self._leave(f"{top or '.'}/", f"it holds {count - MOST_NAMED_IN_A_FOLDER:,} more such files")

    def _take(self, name: str, why: str, used_at: str | None = None) -> bool:
        if self._is_out(name) or "__pycache__" in name.split("/"):
            return False
        if obstacle := self._obstacle(name):
            self._leave(name, obstacle[0], used_at, obstacle[1])
        else:
            self.own.setdefault(name, why)
            if name not in self._misread:
                self.left_out.pop(name, None)
        return not obstacle

    def _obstacle(self, name: str) -> tuple[str, str | None] | None:
        """With its remedy, where that is not to list it."""
        if reserved := _reserved(name):
            return reserved
        reason = self._project.obstacle(name)
        return (reason, None) if reason else None

    def _leave(self, name: str, reason: str, used_at: str | None = None, remedy: str | None = None) -> None:
        if name not in self.left_out or (used_at and not self.left_out[name].used_at):
            self.left_out[name] = LeftOut(name, reason, remedy or self._listing(name), used_at)
            self._misread.update([name] if remedy else [])

    def _listing(self, name: str) -> str:
        path = self._project.root / name
        typed = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
        return f"To pack it, add --include {shlex.quote(typed.as_posix())}"

    def _is_out(self, name: str) -> bool:
        return name.lower().endswith(".zip") and os.path.realpath(self._project.root / name) == self._out


def name_in_zip(name: str) -> str:
    """Of a file of the project's."""
    return PROJECT_RUN if name == ENTRY else name


def _reserved(name: str) -> tuple[str, str] | None:
    """The reason and the remedy, if the ladder or the launcher has the file's place in the zip."""
    top = name.partition("/")[0]
    if top in LADDERS_FOLDERS:
        return f"{top}/ is the ladder's, for what the bot saves", "To ship it, move it to another folder."
    if top in (PACKAGE, MANIFEST, STARTING_CASES, PROJECT_RUN) or name.startswith(f"{ENTRY}/"):
        return f"the zip's {top} is CARL's own", "To ship it, give it another name."
    return None


def _is_likely_data(name: str) -> bool:
    file = PurePosixPath(name.lower())
    return name.endswith("/") or not (file.suffix in NOT_DATA or PROJECT_FILES.fullmatch(file.name))
