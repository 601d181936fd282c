"""From the error that stopped someone's bot to what would most likely make it start."""

import itertools
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ...common.startup import PACKAGE
from .interpreter import Interpreter

LADDER_PYTHON = "3.12"
TRACEBACK = "Traceback (most recent call last)"
MOST_FOLDERS = 2000
"""Searched for compiled modules, since a bot's file may lie in a home folder."""
MOST_SETTINGS_BYTES = 1 << 16
PACKAGES = {
    "cv2": "opencv-python",
    "cython_extensions": "cython-extensions-sc2",
    "PIL": "pillow",
    "pkg_resources": "setuptools<81",
    "s2clientprotocol": "burnysc2",
    "sc2": "burnysc2",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "yaml": "PyYAML",
} | {name: name for name in ("aiohttp", "loguru", "matplotlib", "numpy", "pandas", "scipy", "sqlalchemy", "torch")}
"""By the name that is imported. No other is guessed, since a package of the same name may be a stranger's."""
FRAMEWORKS = {"ares": "ares-sc2", "sharpy": "sharpy-sc2"} | dict.fromkeys(
    ("map_analyzer", "MapAnalyzer"), "SC2MapAnalysis"
)
REMOVED_MODULES = ("asynchat", "asyncore", "cgi", "distutils", "imp")

VALUES = re.compile(r"\s+[│└]")
NO_MODULE = re.compile(r"No module named '([\w.]+)'")
NO_NAME = re.compile(r"cannot import name '\w+' from '(\w+)|module '(\w+)[\w.]*' has no attribute")
COMPILED = re.compile(r"(\w+)\.(?:(?:cpython-|cp)3(\d+)m?-([\w-]+)\.(?:so|pyd)|pyx)")
WRONG_BINARY = re.compile(r"undefined symbol|invalid ELF|DLL load failed|version mismatch|mach-o|size changed|GLIBC_")
ARES_WITHOUT_FORK = re.compile(r"AresBot\._prepare_step' was never awaited|no attribute '_used_tumors'")
WRONG_PROTOBUF = "Descriptors cannot"


@dataclass(frozen=True)
class BotSetup:
    """Where a bot lies and what runs it."""

    folder: Path
    python: Interpreter
    option: str
    """The one that names this player's Python."""
    zip_file: Path | None = None
    """What `folder` was unpacked from."""


def whole_error(lines: Sequence[str]) -> list[str]:
    """From the first traceback on, with the line that introduces it, or else all the lines.

    The values of variables, which loguru draws below each line of code, are left to the log.
    """
    first = next((index for index, line in enumerate(lines) if TRACEBACK in line), 0)
    return [line for line in lines[max(first - 1, 0) :] if line.strip() and not VALUES.match(line)]


def remedies(error: str, lines: Sequence[str], setup: BotSetup) -> list[str]:
    """`error` is the exception's last line, and `lines` what the bot printed. Empty if it is no fault of the set-up."""
    missing, lacking = NO_MODULE.search(error), NO_NAME.search(error)
    module = missing[1].partition(".")[0] if missing else (lacking[1] or lacking[2]) if lacking else ""
    is_import_error = bool(missing) or "ImportError" in error
    another = f"name it with {setup.option}"
    if is_import_error and (compiled := _compiled_for_another(error, setup)):
        return [compiled]
    if WRONG_BINARY.search(error):
        cause = "A compiled module is for another version of Python or NumPy, or for another system"
        return [f"{cause}. Make a venv like the bot's own, and {another}.", *_stated_needs(setup)]
    if module in REMOVED_MODULES:
        return [f"Later Pythons have no {module}. Make a venv of an older one, and {another}.", *_stated_needs(setup)]
    if "SyntaxError" in error or module in sys.stdlib_module_names:
        return [
            f"If that is no mistake in its code, it is written for another version of Python. The ladder's is "
            f"{LADDER_PYTHON}. Make a venv of the version that it needs, and {another}.",
            *_stated_needs(setup),
        ]
    if any(ARES_WITHOUT_FORK.search(line) for line in lines):
        return ["ares-sc2 needs the fork of python-sc2 that its pyproject.toml names. Put its sc2 folder in the bot's."]
    if module == "sc2" and error != "ModuleNotFoundError: No module named 'sc2'":
        cause = "It is written for another version of python-sc2"
        cause += ", such as burnysc2 7.0.1" if "name 'ConnectionAlreadyClosed'" in error else ""
        return [f"{cause}. Put that version's sc2 folder in the bot's, or install it in a venv and {another}."]
    if missing:
        return [*_empty_submodules(setup), _how_to_install(module, setup), *_stated_needs(setup)]
    if is_import_error or any(WRONG_PROTOBUF in line for line in lines):
        cause = "It may need another version of a package"
        return [f"{cause}. Install the versions that it needs in a venv, and {another}.", *_stated_needs(setup)]
    return []


def _how_to_install(module: str, setup: BotSetup) -> str:
    if module == PACKAGE:
        return "That Python has no CARL. Install CARL there, or play the zip that `carl ladder build` makes."
    if module in FRAMEWORKS:
        return f"{module} is part of {FRAMEWORKS[module]}, which a bot's ladder zip carries. Copy it into its folder."
    how = f" ({_command(setup.python.path, '-m', 'pip', 'install', PACKAGES[module])})" if module in PACKAGES else ""
    return f"Install the package that has {module} in that Python{how}, or name a venv that has it with {setup.option}."


def _compiled_for_another(error: str, setup: BotSetup) -> str | None:
    """If the error names a module that the bot has, but not in a form that its Python loads."""
    words = set(re.findall(r"\w+", error.partition(" (")[0]))
    for folder, _, names in itertools.islice(_walk(setup.folder), MOST_FOLDERS):
        found = [match for name in names if (match := COMPILED.fullmatch(name)) and match[1] in words]
        for module in sorted({match[1] for match in found}):
            if module + setup.python.module_suffix in names:
                continue
            place = Path(folder, module).relative_to(setup.folder).as_posix()
            builds = sorted((int(match[2]), match[3]) for match in found if match[1] == module and match[2])
            fitting = [f"3.{minor}" for minor, system in builds if f"-{system}." in setup.python.module_suffix]
            if fitting:
                versions = " or ".join(fitting)
                return f"{place} is compiled for Python {versions}. Make such a venv, and name it with {setup.option}."
            others = ", ".join(sorted({system for _, system in builds}))
            state = f"is compiled only for other systems ({others})" if builds else "is Cython that is not compiled"
            return f"{place} {state}. Build it for this Python as the bot's README says, or get its ladder zip."
    return None


def _walk(top: Path) -> Iterator[tuple[str, list[str], list[str]]]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not name.startswith(".") and name != "site-packages"]
        yield folder, folders, names


def _stated_needs(setup: BotSetup) -> Iterator[str]:
    """What the bot's own files say that it needs."""
    project = _text(setup.folder / "pyproject.toml")
    stated = re.search(r"""(?m)^(?:requires-)?python\s*=\s*["']([^"'\n]{1,40})["']""", project)
    if version := (stated[1] if stated else _text(setup.folder / ".python-version").strip()[:40]):
        yield f"It asks for Python {version}."
    if _text(requirements := setup.folder / "requirements.txt"):
        if setup.zip_file:
            yield f"Its packages are listed in requirements.txt, inside {setup.zip_file.name}."
        else:
            yield f"To install its packages in a venv: {_command('pip', 'install', '-r', str(requirements))}"
    elif "dependencies" in project:
        yield "Its packages are listed in its pyproject.toml."
    for name in (".venv", "venv"):
        venv = setup.folder / name
        if not setup.zip_file and (venv / "pyvenv.cfg").is_file() and not Path(setup.python.path).is_relative_to(venv):
            yield f"It has a venv of its own: {_command(setup.option, str(venv))}"


def _empty_submodules(setup: BotSetup) -> Iterator[str]:
    for name in re.findall(r"(?m)^\s*path\s*=\s*(.+?)\s*$", _text(setup.folder / ".gitmodules")):
        if not any((setup.folder / name).glob("*")):
            yield f"Its submodule {name} is empty. In its folder, run: git submodule update --init --recursive"


def _text(file: Path) -> str:
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as stream:
            return stream.read(MOST_SETTINGS_BYTES)
    except OSError:
        return ""


def _command(*words: str) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
