"""Which scripted attacks there are. It imports nothing heavy, since the command line reads names with it."""

from collections.abc import Iterable
from pathlib import Path

from sc2.data import Race

from ...common.names import fold

SUITE = "attacks"
"""As an opponent of a series, all of them."""

FILES = {file.stem: file for file in sorted(Path(__file__).with_name("builds").glob("*/[!.]*.toml"))}
ATTACKS = {name: Race[file.parent.name.title()] for name, file in FILES.items()}
"""The race that each plays."""


def greedy_name(race: Race) -> str:
    """Of the build that only grows. Each attack of that race goes on into it."""
    return f"greedy-{race.name.lower()}"


def is_suite(typed: str) -> bool:
    """A ladder bot's folder of that name is written with its race."""
    return fold(typed) == SUITE and typed.strip().isalpha()


def with_suite(opponents: Iterable[str]) -> list[str]:
    """With every attack in the place of the suite's name."""
    return [name for typed in opponents for name in (ATTACKS if is_suite(typed) else [typed])]
