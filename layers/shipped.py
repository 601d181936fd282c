"""What CARL learned in the simulator, with which a new library begins. `carl cases` uses it, so it loads no NumPy."""

from dataclasses import replace
from functools import cache

from ..learning.cases.export import read_export
from ..learning.cases.history import as_start
from ..learning.cases.inheritance import inherited
from ..learning.cases.task import Task
from ..learning.cases.values import Library
from .toml_files import DATA

CASE_FILES = ("cases.json", "options.json")


@cache
def shipped_cases() -> tuple[Library, ...]:
    """For each race, one library of the tactics and one of each option."""
    libraries = (library for file in CASE_FILES for library in read_export(DATA / file).libraries)
    return tuple(as_start(replace(library, saves=None)) for library in libraries)


def starting_library(task: Task) -> Library | None:
    """Our race's cases serve all its matchups, since no feature names the enemy's race."""
    ours = (library for library in shipped_cases() if library.task.matchup[:1] == task.matchup[:1])
    return next(filter(None, (inherited(library, task) for library in ours)), None)


def is_carls(task: Task) -> bool:
    return replace(shipped_cases()[0].task, matchup=task.matchup) == task
