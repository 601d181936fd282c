"""python-sc2's log."""

import sys

import sc2.main  # noqa: F401  Importing it sends that log to standard output, which must come before we change it.
from loguru import logger


def quiet_python_sc2() -> None:
    """Keep only its errors, on standard error. How it ended a process is none."""
    logger.remove()
    logger.add(
        lambda message: print(message, end="", file=sys.stderr),
        level="ERROR",
        filter={"sc2.sc2process": False},
        diagnose=False,
        backtrace=False,
    )
