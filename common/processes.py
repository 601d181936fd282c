"""Ends processes together with those that they started, on any system, however this process itself ends.

Run as a script, this file is a `Family`'s reaper.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

MARK = "CARL_FAMILY"
REAPER = [sys.executable, "-P", __file__]


def kill_family(pid: int) -> None:
    """The process and all below it. A reaper is spared, since it finds those that are no longer below."""
    with suppress(psutil.Error):
        _kill_with_children([psutil.Process(pid)])


class Family:
    """A process and all that it starts. One whose parent has exited is known by its environment or its session."""

    def __init__(self, mark: str, reaper: subprocess.Popen[bytes] | None = None) -> None:
        self.environment = {MARK: mark}
        """For the first process, which should also get a session of its own."""
        self._reaper = reaper
        self._head_pid, self._head_began = 0, 0.0

    def adopt(self, pid: int) -> None:
        self._head_pid = pid
        with suppress(psutil.Error):
            self._head_began = psutil.Process(pid).create_time()
        if self._reaper and self._reaper.stdin:
            with suppress(OSError):
                self._reaper.stdin.write(b"%d\n" % pid)

    def kill(self) -> None:
        if self._head_pid:
            _kill_with_children(filter(self._has, psutil.process_iter()))

    def _has(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error, OSError):
            if process.pid == self._head_pid:  # Its number may have gone to another since it exited.
                return bool(process.create_time() == self._head_began)
            if process.create_time() >= self._head_began:
                is_in_session = hasattr(os, "getsid") and os.getsid(process.pid) == self._head_pid
                return is_in_session or process.environ().get(MARK) == self.environment[MARK]
        return False


@contextmanager
def family(*temp_folders: Path) -> Iterator[Family]:
    """It is killed when the block ends. If this process is killed first, a reaper does so, and deletes the folders."""
    mark, silent = os.urandom(8).hex(), subprocess.DEVNULL
    command = [*REAPER, mark, *map(str, temp_folders)]
    with subprocess.Popen(
        command, bufsize=0, stdin=subprocess.PIPE, stdout=silent, stderr=silent, start_new_session=True
    ) as reaper:
        members = Family(mark, reaper)
        try:
            yield members
        finally:
            members.kill()
            reaper.kill()


def _kill_with_children(heads: Iterable[psutil.Process]) -> None:
    doomed = []
    for head in heads:
        with suppress(psutil.Error):
            doomed += [head, *head.children(recursive=True)]
    for process in sorted(doomed, key=lambda process: process.pid == os.getpid()):
        if not _is_reaper(process):
            with suppress(psutil.Error):
                process.kill()


def _is_reaper(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return bool(process.cmdline()[1 : len(REAPER)] == REAPER[1:])
    return False


def _reap(mark: str, *temp_folders: str) -> None:
    """Standard input ends when the process that holds its other end does."""
    members = Family(mark)
    for line in sys.stdin:
        members.adopt(int(line))
    members.kill()
    for folder in temp_folders:
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _reap(*sys.argv[1:])
