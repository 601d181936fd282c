"""Decisions whose choices were all played out, and the file that keeps them: a line of JSON for each game."""

from dataclasses import asdict, dataclass
from pathlib import Path

from ...common.journal import journal_entries, journal_line, reading_journal
from ...learning.cases.task import Task

VERSION = 1
FILE = "branches.jsonl"


@dataclass(frozen=True)
class Moment:
    decision: str
    seconds: float
    task: Task
    state: tuple[float, ...]
    prior: dict[str, float]
    chosen: str
    """By the bot, with the cases that it had."""
    outcomes: dict[str, float]
    """For each action that was played, the reward within the horizon."""


@dataclass(frozen=True)
class BranchedGame:
    seed: int
    bot: str
    """The name of its libraries."""
    map: str
    moments: tuple[Moment, ...]

    def line(self) -> bytes:
        return journal_line(VERSION, asdict(self))


def read_games(path: Path) -> list[BranchedGame]:
    with reading_journal(path, "give a folder that carl practice cases wrote, or a new one"):
        return [
            BranchedGame(**told | {"moments": tuple(map(_moment, told["moments"]))})
            for told in journal_entries(path, VERSION)
        ]


def _moment(told: dict) -> Moment:
    task = {name: tuple(value) if isinstance(value, list) else value for name, value in dict(told["task"]).items()}
    return Moment(**told | {"task": Task(**task), "state": tuple(told["state"])})
