"""Holds a zip's imports to what the ladder's image and the zip itself offer."""

import contextlib
import faulthandler
import gc
import json
import subprocess
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path, PurePosixPath

from ..arena.external.ladder_bots import ENTRY, MIB, open_zip, pieces
from ..common.bot_loading import upgrade_step
from ..common.startup import PACKAGE, child_environment
from . import image
from .findings import Finding, some, warning
from .imports import Import, follow, module_files
from .live.manifest import MANIFEST
from .live.project_run import PROJECT_RUN

COMPILED = (".so", ".pyd")
MOST_MODULE_BYTES = 512 << 10
"""Parsing takes up to 800 times the source's size in memory."""
MOST_SOURCE_BYTES = 16 * MIB
MOST_SECONDS = 20
MOST_FINDINGS = 50
LESS_CODE = "Keep large tables in data files, and leave out libraries that the bot does not need."


def import_findings(path: Path) -> list[Finding]:
    """In a process of its own, since some source takes Python's parser minutes, and nothing else can stop that."""
    command = [sys.executable, "-P", "-m", __name__, str(path), str(MOST_SECONDS)]
    done = subprocess.run(command, capture_output=True, check=False, env=child_environment())
    if done.returncode:
        problem = f"Its code could not be read within {MOST_SECONDS} seconds and the memory that there is."
        return [Finding("import", problem, LESS_CODE)]
    return [Finding(**fields) for fields in json.loads(done.stdout)]


def main(path: str, seconds: str) -> None:
    faulthandler.dump_traceback_later(float(seconds), exit=True)  # This ends it also if the check was killed.
    gc.disable()  # Trees have no cycles, and searching them for one takes longer than parsing.
    with open_zip(Path(path)) as archive:
        print(json.dumps([asdict(finding) for finding in _findings(archive)]))


def _findings(archive: zipfile.ZipFile) -> Iterator[Finding]:
    modules, source = _ZipModules([name for name in archive.namelist() if not name.endswith("/")]), _Source(archive)
    program = follow([ENTRY, *map(modules.imported_as, _packed_bot(source))], modules.locate, source.read)
    if source.total_bytes > MOST_SOURCE_BYTES:
        problem = f"It imports over {MOST_SOURCE_BYTES // MIB} MiB of source, which is the limit."
        yield Finding("import", problem, LESS_CODE)
    elif source.too_large:
        problem = f"The imports of {some(source.too_large)} were not checked: the limit for one file is "
        yield warning("import", f"{problem}{MOST_MODULE_BYTES >> 10} KiB.", LESS_CODE)
    first_uses: dict[str, Import] = {}
    for wanted in program.unresolved:
        top = wanted.module.partition(".")[0]
        first_uses.setdefault(wanted.module if modules.import_folders(top) else top, wanted)
    for module, wanted in list(first_uses.items())[:MOST_FINDINGS]:
        yield modules.explain(module, f"{wanted.file}, line {wanted.line}, imports")
    for file, cause in list(program.unparsed.items())[:MOST_FINDINGS]:
        if sys.version_info >= image.PYTHON:
            yield Finding("import", f"{file} is not valid Python 3.12: {cause}.", "Mend that line.")
        else:
            problem = f"This older Python cannot read {file} ({cause}), so its imports were not checked."
            yield warning("import", problem, "Mend that line or, if it is valid Python 3.12, run the check on 3.12.")


class _Source:
    """Reads a zip's files. One that is past a limit is given as empty."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive
        self.total_bytes = 0
        self.too_large: list[str] = []

    def read(self, name: str) -> bytes:
        member = self.archive.getinfo(name)
        self.total_bytes += member.file_size
        if member.file_size > MOST_MODULE_BYTES or self.total_bytes > MOST_SOURCE_BYTES:
            self.too_large.append(name)
            return b""
        return b"".join(pieces(self.archive, member))


def _packed_bot(source: _Source) -> list[str]:
    """In a zip that was built here, the file that run.py loads by its name."""
    with contextlib.suppress(KeyError, TypeError, ValueError, RecursionError):
        return [source.archive.getinfo(json.loads(source.read(MANIFEST))["bot_file"]).filename]
    return []


def lacking(module: str, asker: str) -> Finding:
    remedy = (
        "The ladder installs nothing. Do without it, put a copy in the bot's folder, "
        "or import it under `except ImportError` if the bot can play without it."
    )
    if module.partition(".")[0] == PACKAGE:
        remedy = "`carl ladder build` packs what a bot imports of CARL, but never its arena, cli or simulator."
    elif step := upgrade_step(module):
        remedy = f"{step}. If not: {remedy}"
    return Finding("import", f"{asker} {module}, which is neither in the ladder's image nor in the zip.", remedy)


class _ZipModules:
    """What a zip offers to import. Names match by case, as on Linux."""

    def __init__(self, names: list[str]) -> None:
        self._files = set(names)
        self._folders: set[str] = set()
        self._import_folders: dict[str, set[PurePosixPath]] = defaultdict(set)
        self._compiled: dict[str, list[str]] = defaultdict(list)
        for path in (PurePosixPath(name) for name in names if name.endswith((".py", ".pyc", *COMPILED))):
            stem = path.name.partition(".")[0]
            self._import_folders[stem].add(path.parent)
            if path.suffix != ".py":
                self._compiled[str(path.parent / stem)].append(path.name)
            for folder in path.parents[:-1]:
                self._folders.add(str(folder))
                self._import_folders[folder.name].add(folder.parent)

    def import_folders(self, top: str) -> list[PurePosixPath]:
        """The folders from which a top-level name could be imported. Bots often add their own to the path."""
        outside_carl = (folder for folder in self._import_folders.get(top, ()) if PACKAGE not in folder.parts)
        return sorted(outside_carl, key=lambda folder: (len(folder.parts), folder))

    def locate(self, module: str, importer: str) -> list[str] | None:
        top = module.partition(".")[0]
        in_image = top in image.IMPORTABLE
        for folder in self.import_folders(top):
            files = module_files(module, folder, self._files.__contains__, self._is_folder_or_loadable)
            if files is not None and not (in_image and folder.parts):
                return list(map(self.imported_as, files))
        return [] if in_image else None

    def imported_as(self, file: str) -> str:
        """The file that runs when this one is imported."""
        return PROJECT_RUN if file == ENTRY and PROJECT_RUN in self._files else file

    def explain(self, module: str, asker: str) -> Finding:
        path = module.replace(".", "/")
        if builds := [
            name for stem, names in self._compiled.items() if f"/{stem}".endswith(f"/{path}") for name in names
        ]:
            problem = f"{asker} {module}, which the zip has only as {some(builds)}."
            return Finding("import", problem, "Pack a build for Python 3.12 on x86-64 Linux.")
        spellings = (name.removesuffix(".py") for name in sorted(self._files | self._folders))
        if alike := [name for name in spellings if name.lower() == path.lower() and name != path]:
            problem = f"{asker} {module}, which the zip spells {alike[0]}."
            return Finding("import", problem, "Spell both alike: on Linux, case counts.")
        return lacking(module, asker)

    def _is_folder_or_loadable(self, path: str) -> bool:
        return path in self._folders or any(path + end in self._files for end in (".pyc", *image.EXTENSION_SUFFIXES))


if __name__ == "__main__":
    main(*sys.argv[1:])
