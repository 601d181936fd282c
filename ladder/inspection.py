"""The rules that can be checked without running a zip: its size, its layout and its imports."""

import contextlib
import json
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath, PureWindowsPath

from arena.ladder_bots import ENTRY
from ladder import image
from ladder.findings import Finding, some, warning
from ladder.imports import Import, follow, module_files
from ladder.live.manifest import MANIFEST

MIB = 1 << 20
FREE_LIMIT_MIB = 50
CODE_AND_MODELS = (".py", ".pt", ".pth", ".onnx", ".safetensors", ".h5", ".keras")
OTHER_LANGUAGES = (".dll", ".exe", ".jar", ".js")
COMPILED = (".so", ".pyd")


def size_findings(archive: zipfile.ZipFile, size: int, limit_mib: int) -> Iterator[Finding]:
    if size > limit_mib * MIB:
        members = sorted(archive.infolist(), key=lambda member: -member.compress_size)[:3]
        largest = ", ".join(f"{member.filename} ({member.compress_size / MIB:.1f} MiB)" for member in members)
        remedy = f"Leave out what the bot does not read; the largest are {largest}. Supporters can pass --size-limit."
        yield Finding("size", f"The zip is {size / MIB:.1f} MiB, over the limit of {limit_mib} MiB.", remedy)


def layout_findings(archive: zipfile.ZipFile) -> Iterator[Finding]:
    names = [member.orig_filename for member in archive.infolist() if not member.is_dir()]
    if backslashed := [name for name in names if "\\" in name]:
        problem = f"Linux reads the backslashes in {some(backslashed)} as part of a name, not as folders."
        yield Finding("layout", problem, "Make the zip with 7-Zip or `python -m zipfile -c`.")
    if outside := [name for name in names if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts]:
        problem = f"{some(outside)} would unpack outside the bot's folder."
        yield Finding("layout", problem, "Make the zip from inside that folder.")
    if ENTRY not in names:
        yield Finding("layout", f"There is no {ENTRY} at the top of the zip.", _entry_remedy(names))
    in_data = [name for name in names if name.startswith("data/") and archive.getinfo(name).file_size]
    masked = [name for name in in_data if name.endswith(CODE_AND_MODELS)]
    if in_data:
        problem = f"Saved data is unpacked over data/, so an old copy will mask {some(masked or in_data)} for good."
        remedy = "Ship such files in another folder. If the bot changes one, have it copy that into data/ first."
        yield Finding("layout", problem, remedy, fatal=bool(masked))


def _entry_remedy(names: list[str]) -> str:
    if below := min((name for name in names if name.endswith(f"/{ENTRY}")), key=len, default=None):
        return f"Zip what is inside {below.removesuffix(ENTRY)}, not the folder itself."
    top = [name for name in names if "/" not in name]
    if alike := [name for name in top if name.lower().startswith(("run", "main")) and ".py" in name.lower()]:
        return f"Rename {alike[0]} to {ENTRY}, the only name that the ladder starts."
    if any(name.endswith(OTHER_LANGUAGES) for name in top):
        return "If this bot is not written in Python, this check cannot judge it."
    return f"Add a {ENTRY} that joins the ladder's game, or make the zip with `carl ladder build`."


def secret_findings(archive: zipfile.ZipFile, token: str) -> Iterator[Finding]:
    if token and (holders := [name for name in archive.namelist() if token.encode() in archive.read(name)]):
        yield Finding("secret", f"Your AI Arena token is in {some(holders)}.", "Take it out, and make the zip again.")


def import_findings(archive: zipfile.ZipFile) -> Iterator[Finding]:
    modules = _Modules([name for name in archive.namelist() if not name.endswith("/")])
    program = follow([ENTRY, *_packed_bot(archive)], modules.locate, archive.read)
    first_uses: dict[str, Import] = {}
    for wanted in program.unresolved:
        top = wanted.module.partition(".")[0]
        first_uses.setdefault(wanted.module if modules.homes(top) else top, wanted)
    for module, wanted in first_uses.items():
        yield modules.explain(module, f"{wanted.file}, line {wanted.line}, imports")
    for file, cause in program.unparsed.items():
        if sys.version_info >= image.PYTHON:
            yield Finding("import", f"{file} is not valid Python 3.12: {cause}.", "Mend that line.")
        else:
            problem = f"This older Python cannot read {file} ({cause}), so its imports were not checked."
            yield warning("import", problem, "Mend that line or, if it is valid Python 3.12, run the check on 3.12.")


def _packed_bot(archive: zipfile.ZipFile) -> list[str]:
    """In a zip that was built here, the file that run.py loads by its name."""
    with contextlib.suppress(KeyError, TypeError, ValueError):
        return [archive.getinfo(json.loads(archive.read(MANIFEST))["bot_file"]).filename]
    return []


def lacking(module: str, asker: str) -> Finding:
    remedy = (
        "The ladder installs nothing. Do without it, put a copy in the bot's folder, "
        "or import it under `except ImportError` if the bot can play without it."
    )
    return Finding("import", f"{asker} {module}, which is neither in the ladder's image nor in the zip.", remedy)


class _Modules:
    """What a zip offers to import. Names match by case, as on Linux."""

    def __init__(self, names: list[str]) -> None:
        self._files = set(names)
        self._folders: set[str] = set()
        self._homes: dict[str, set[PurePosixPath]] = defaultdict(set)
        self._compiled: dict[str, list[str]] = defaultdict(list)
        for path in (PurePosixPath(name) for name in names if name.endswith((".py", ".pyc", *COMPILED))):
            stem = path.name.partition(".")[0]
            self._homes[stem].add(path.parent)
            if path.suffix != ".py":
                self._compiled[str(path.parent / stem)].append(path.name)
            for folder in path.parents[:-1]:
                self._folders.add(str(folder))
                self._homes[folder.name].add(folder.parent)

    def homes(self, top: str) -> list[PurePosixPath]:
        """The folders from which a top-level name could be imported. Bots often add their own to the path."""
        return sorted(self._homes.get(top, ()), key=lambda folder: (len(folder.parts), folder))

    def locate(self, module: str, importer: str) -> list[str] | None:
        top = module.partition(".")[0]
        in_image = top in image.IMPORTABLE
        for home in self.homes(top):
            files = module_files(module, home, self._files.__contains__, self._is_folder_or_loadable)
            if files is not None and not (in_image and home.parts):
                return files
        return [] if in_image else None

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
