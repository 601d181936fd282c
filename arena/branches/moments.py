"""Decisions whose choices were all played out, and the file that keeps them: a line of JSON for each game."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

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
    setup: str
    """A digest of the bot's file, the races, the decisions, the maps and the patch."""
    map: str
    moments: tuple[Moment, ...]

    def line(self) -> bytes:
        return journal_line(VERSION, asdict(self))


def read_games(path: Path) -> list[BranchedGame]:
    with reading_journal(path, "give a folder that carl practice cases wrote, or a new one"):
        entries = journal_entries(path, VERSION)
        return [BranchedGame(moments=tuple(map(_moment, told.pop("moments"))), **told) for told in entries]


def _moment(told: dict[str, Any]) -> Moment:
    fields = _with_tuples(told)
    return Moment(task=Task(**_with_tuples(fields.pop("task"))), **fields)


def _with_tuples(told: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in dict(told).items()}
