"""Logs the files and environment variables that a bot's process reads.

As a script it runs a ladder bot: `python -P tracer.py OPTIONS run.py ARGUMENTS`, where OPTIONS is JSON. It imports
nothing of CARL, so that a bot which carries its own `carl_sc2` gets that copy.
"""

import functools
import importlib.util
import json
import os
import runpy
import sys
import sysconfig
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

SYSTEM_FOLDERS = ("/dev", "/proc", "/sys", sysconfig.get_path("stdlib"))
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
VARIABLE = "$"
"""Before a name, it tells an environment variable from a file, whose path is absolute."""


def trace_files(log: str, ignored: list[str], digest: Callable[[Path], str]) -> None:
    """From now on, note in `log` each file that this process opens, but for Python's, a library's and the ignored."""
    not_bots = (*SYSTEM_FOLDERS, *ignored)
    folders = [Path(folder).resolve() for folder in not_bots]
    descriptor, noted = os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT), set()

    def note(name: Any, *, reads: bool) -> None:
        with suppress(OSError, TypeError, ValueError):
            path = Path(os.fsdecode(name)).absolute()
            if path.parent.name == "__pycache__":
                if not reads:
                    return
                path = Path(importlib.util.source_from_cache(path))
            if (path, reads) in noted or not LIBRARY_FOLDERS.isdisjoint(path.parts):
                return
            noted.add((path, reads))  # First, since taking the digest opens the file too.
            if not any(map(path.resolve().is_relative_to, folders)):
                os.write(descriptor, json.dumps([str(path), digest(path) if reads else None]).encode() + b"\n")

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            name, _, flags = arguments
            if not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
                note(name, reads=True)
            if flags & (os.O_WRONLY | os.O_RDWR):
                note(name, reads=False)
        elif event == "sqlite3.connect":
            note(arguments[0], reads=True)
            note(arguments[0], reads=False)
        elif event == "os.rename":
            note(arguments[1], reads=False)

    @functools.cache
    def note_variable(name: str, reader: str) -> None:
        code = Path(reader)
        if LIBRARY_FOLDERS.isdisjoint(code.parts) and not any(map(code.is_relative_to, not_bots)):
            os.write(descriptor, json.dumps([VARIABLE + name, ""]).encode() + b"\n")

    sys.addaudithook(hook)
    _on_variable_read(note_variable)


def _on_variable_read(note: Callable[[str, str], None]) -> None:
    """`note` gets its name and the file of the code that asked. Python has no audit event for this."""
    environment: Any = type(os.environ)
    get = environment.__getitem__

    def noting(self: Any, name: Any) -> Any:
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__name__") in ("os", "collections.abc"):
            frame = frame.f_back
        note(os.fsdecode(name), frame.f_code.co_filename)
        return get(self, name)

    environment.__getitem__ = noting


def main(options: str, script: str, *arguments: str) -> None:
    digests = runpy.run_path(str(Path(__file__).parents[2] / "common" / "digests.py"))
    trace_files(**json.loads(options), digest=digests["file_digest"])
    sys.argv, file = [script, *arguments], Path(script).absolute()
    sys.path.insert(0, str(file.parent))  # As Python does for a script.
    runpy.run_path(str(file), run_name="__main__")


if __name__ == "__main__":
    main(*sys.argv[1:])
