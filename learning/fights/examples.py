"""Fights with their results, and the file that keeps them: a line of JSON each."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from ...common.journal import journal_entries, journal_line, reading_journal

VERSION = 1
REMEDY = "give a file that carl practice fights wrote"


@dataclass(frozen=True)
class Force:
    """One side at the start of a fight."""

    units: Mapping[str, int]
    """Static defence too."""
    research: tuple[str, ...] = ()
    """Other than the levels of weapons and armour."""
    attack_level: int = 0
    armor_level: int = 0
    life_share: float = 1.0
    energy: float = 125
    is_skilled: bool = True
    """Whether it kites, splits and picks its targets, as CARL's control does and the computer's does not."""


@dataclass(frozen=True)
class FightExample:
    seed: int
    first: Force
    second: Force
    second_holds: bool
    """It stands ready, and the first comes to it."""
    second_is_above: bool
    """At the top of a ramp."""
    left: tuple[float, float]
    """The share of each side's value."""

    def line(self) -> bytes:
        return journal_line(VERSION, asdict(self))


def read_examples(path: Path) -> list[FightExample]:
    """Without a last line that was cut off."""
    examples = []
    with reading_journal(path, REMEDY):
        for told in journal_entries(path, VERSION):
            for side in ("first", "second"):
                told[side] = Force(**told[side] | {"research": tuple(told[side]["research"])})
            told["left"] = tuple(told["left"])
            examples.append(FightExample(**told))
    return examples
