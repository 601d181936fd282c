"""The Python in which someone's bot runs: this one, or one that the user names."""

import functools
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from ...common.digests import short_digest
from ...common.errors import InputError
from ...common.names import expanded
from ...common.startup import FRAMEWORK, PACKAGE, child_environment

IN_ENVIRONMENT = ("bin/python", "bin/python3", "Scripts/python.exe", "python.exe")
"""Where a venv or a conda environment has it."""
OLDEST = (3, 9)
PROBE_SECONDS = 30
PROBE = """
import sys
sys.path = [entry for entry in sys.path if entry]
import json, sysconfig
packages = []
if sys.version_info >= (3, 8):
    from importlib import metadata
    packages = sorted("%s %s" % (each.metadata["Name"], each.version) for each in metadata.distributions())
print(json.dumps([sys.version_info[:3], sysconfig.get_config_var("EXT_SUFFIX"), packages]))
"""
LENT_PACKAGES = ("arena", "bot", "common", "dataset", "formats", "gamedata", "layers", "learning")
"""What hosts a bot's class, and what a bot that is built on CARL imports."""


@dataclass(frozen=True)
class Interpreter:
    path: str
    version: tuple[int, ...]
    module_suffix: str
    """Of the compiled modules that it loads, such as `.cpython-312-x86_64-linux-gnu.so`."""
    packages_hash: str = ""

    def __str__(self) -> str:
        return f"Python {'.'.join(map(str, self.version))} ({self.path})"

    @property
    def safe_path(self) -> list[str]:
        """The option that keeps a script's folder, or the current one, off the import path."""
        return ["-P"] if self.version >= (3, 11) else []


OWN_PYTHON = Interpreter(sys.executable, sys.version_info[:3], sysconfig.get_config_var("EXT_SUFFIX"))


def find_python(typed: str, option: str) -> str:
    """A program's path or name, or an environment's folder. A link is not followed, for that would leave a venv."""
    named = expanded(typed.strip().strip('"'))
    candidates = [str(named / inside) for inside in IN_ENVIRONMENT] if typed.strip() else []
    # As a Path, `./python` would become a name to look for on the PATH.
    candidates += [str(named.absolute()), str(named)]
    if found := next(filter(None, map(shutil.which, candidates)), None):
        return str(Path(found).absolute())
    fault = "holds no Python" if os.path.isdir(named) else "is no program"  # noqa: PTH112  It takes any text.
    raise InputError(f"{option} is {typed!r}, which {fault}; give the path of a Python, or the folder of a venv")


def read_python(typed: str, option: str) -> Interpreter:
    path = find_python(typed, option)
    try:
        python = _probe(path)
    except (OSError, subprocess.SubprocessError, ValueError, TypeError, IndexError) as error:
        raise InputError(
            f"{option} is {typed!r}, which does not run as a Python; give a working one, or make its venv again"
        ) from error
    if python.version < OLDEST:
        raise InputError(f"{option} is {python}; give Python {OLDEST[0]}.{OLDEST[1]} or later")
    return python


@functools.cache
def _probe(path: str) -> Interpreter:
    answer = subprocess.run(
        [path, "-c", PROBE], stdin=subprocess.DEVNULL, capture_output=True, timeout=PROBE_SECONDS, check=True
    )
    version, module_suffix, packages = json.loads(answer.stdout.splitlines()[-1])
    return Interpreter(path, tuple(version), module_suffix, short_digest(packages))


def bot_environment(python: Interpreter | None, lent: Path | None) -> dict[str, str]:
    """Another Python comes first on the PATH, as if it were activated, and imports the CARL that is `lent`."""
    if python is None:
        return child_environment()
    environment = dict(os.environ)
    for name, first in (("PATH", Path(python.path).parent), ("PYTHONPATH", lent)):
        if first:
            environment[name] = os.pathsep.join(filter(None, (str(first), environment.get(name))))
    return environment


def lend_carl(folder: Path) -> Path:
    """Copy CARL into the folder. Its own may have any name, or lie among packages that are built for this Python."""
    for package in LENT_PACKAGES:
        shutil.copytree(
            FRAMEWORK / package,
            folder / PACKAGE / package,
            ignore=shutil.ignore_patterns("__pycache__"),
            copy_function=shutil.copyfile,
        )
    shutil.copyfile(FRAMEWORK / "__init__.py", folder / PACKAGE / "__init__.py")
    return folder
