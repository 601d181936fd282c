"""Ends processes together with those that they started, on any system."""

import os
from contextlib import suppress

import psutil


def kill_family(pid: int) -> None:
    """The process and all below it. A worker may have started a bot or a game, and a bot helpers of its own."""
    with suppress(psutil.Error):
        head = psutil.Process(pid)
        family = [head, *head.children(recursive=True)]
        for process in sorted(family, key=lambda process: process.pid == os.getpid()):
            with suppress(psutil.Error):
                process.kill()
