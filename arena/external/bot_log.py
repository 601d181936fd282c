"""The file that keeps what someone's bot printed in one game."""

import contextlib
import logging
import os
import re
import time
from collections import deque
from pathlib import Path
from typing import IO

from ...common.errors import InputError
from ...common.home import home
from ...common.outputs import Output, begins_with

logger = logging.getLogger(__name__)

HEADING = b"CARL's log of "
HALF_BYTES = 1 << 19
"""A log keeps this much of the output's start, and as much of its end."""
MOST_LINE_CHARACTERS = 10_000
MOST_LOGS = 200
"""In the user's own folder. A series' results keep all of theirs."""
COLOURS = re.compile(r"\x1b\[[0-9;]*m")


def plain_line(line: str) -> str:
    """Without a terminal's colours, and of bounded length."""
    return COLOURS.sub("", line[:MOST_LINE_CHARACTERS])


class BotLog:
    """The start is written as it comes, and the end on closing. A log that cannot be written stops no game."""

    def __init__(self, folder: Path | None, bot_name: str, about: str) -> None:
        """With no folder it is in the user's own, from which the oldest logs are removed."""
        stem = re.sub(r"[^\w-]", "_", bot_name)[:40]
        name = f"{time.strftime('%Y%m%d-%H%M%S')}-{stem}-{os.urandom(3).hex()}.log"
        path = (folder or home() / "logs").absolute() / name
        self.path: str | None = None
        self._file: IO[bytes] | None = None
        self._end: deque[bytes] = deque()
        self._start_bytes = self._end_bytes = self._lines_dropped = 0
        try:
            Output(path, "play").check()
            path.parent.mkdir(parents=True, exist_ok=True)
            if folder is None:
                _remove_oldest(path.parent)
            self._file, self.path = path.open("xb", buffering=0), str(path)
        except (InputError, OSError) as error:
            logger.warning("The output of %s is not kept: %s", bot_name, error)
        self.write(f"{HEADING.decode()}{bot_name}, {about}")

    def write(self, line: str) -> None:
        data = line.encode(errors="backslashreplace") + b"\n"
        if self._start_bytes + len(data) <= HALF_BYTES and not self._end:
            self._start_bytes += len(data)
            self._append(data)
            return
        self._end.append(data)
        self._end_bytes += len(data)
        while self._end_bytes > HALF_BYTES:
            self._end_bytes -= len(self._end.popleft())
            self._lines_dropped += 1

    def close(self) -> None:
        if self._lines_dropped:
            self._append(f"[{self._lines_dropped:,} lines are left out here]\n".encode())
        self._append(b"".join(self._end))
        if self._file:
            self._file.close()

    def _append(self, data: bytes) -> None:
        if self._file:
            with contextlib.suppress(OSError):
                self._file.write(data)


def _remove_oldest(folder: Path) -> None:
    for file in sorted(folder.glob("[0-9]*-*.log"), reverse=True)[MOST_LOGS - 1 :]:
        with contextlib.suppress(OSError):  # Another game may be removing it, or still writing it.
            if begins_with(HEADING)(file):
                file.unlink()
