"""Reads an attack's file. Wherever that gives a range, as in `14-16`, the game's seed draws a number from it."""

import re
from dataclasses import dataclass, field
from random import Random
from typing import Any

from ...common.errors import InputError
from ...common.immutable import Immutable
from ...gamedata.units import Race
from ...layers.steps import product
from ...layers.toml_files import settings_in
from .names import ATTACKS, FILES

RANGE = re.compile(r"([\d.]+)-([\d.]+)")
STEP = re.compile(r"([\d-]+) (\w+)(?: ([\d-]+))?(?: at (proxy|front|bases))?(?: after (\w+))?")


@dataclass(frozen=True)
class BuildStep(Immutable):
    """Once there have been so many workers, and `after` is begun, have `count` of `name`: in all, or at a place."""

    workers: int
    name: str
    count: int
    place: str | None
    after: str | None


@dataclass(frozen=True)
class Build(Immutable):
    """An attack as it is played in one game."""

    name: str
    about: str
    steps: tuple[BuildStep, ...]
    workers: int
    army: dict[str, float]
    """What the spare money buys, by weight."""
    macro_seconds: float = 0
    """From then on it follows its race's greedy build."""
    gas_bank: int = 130
    """With more, workers leave the gas."""
    chrono: list[str] = field(default_factory=list)

    proxy_workers: int = 0
    proxy_leave_workers: int = 13
    """They set out once there are so many workers."""
    proxy_cells: int = 60
    """The walk from the enemy's start to the proxy."""
    siege: str = ""
    """Where the first `tower` goes: `main`, `ramp`, `natural` or `road`."""
    tower: str = ""
    towers: int = 1
    """How many are built at once."""

    gather: str = "forward"
    """Where the army waits: `home`, `proxy`, `siege`, `ledge` or `forward`."""
    wave_supply: float = 0
    waits_for: dict[str, int] = field(default_factory=dict)
    latest_seconds: float = 420
    """It goes in once it has `wave_supply` and `waits_for`, or else then."""
    pulled_workers: int = 0
    pull_after: str = ""
    raiders: list[str] = field(default_factory=list)
    """These go for workers on their own, once there are `raid_size` of them."""
    raid_size: int = 1
    transport: str = ""
    transports: int = 1
    """How many overlords morph. Medivacs come from the steps."""
    passenger: str = ""
    retreat_ratio: float = 0.6
    """It backs off with less than this share of the enemy's strength."""
    pull_back_life: float = 0.25
    worker_focus: float = 1.5
    """How much it prefers workers as targets."""


def draw_build(name: str, chance: Random) -> Build:
    race = Race[ATTACKS[name].name.upper()]
    with settings_in(FILES[name]) as table:
        steps = tuple(_step(line, race, chance) for line in table.pop("steps"))
        return Build(name=name, steps=steps, **{key: _drawn(value, chance) for key, value in table.items()})


def _step(line: str, race: Race, chance: Random) -> BuildStep:
    if not (match := STEP.fullmatch(line)):
        raise InputError(f"cannot read the step {line!r}; write it like '14 Barracks 2-3 at proxy after SupplyDepot'")
    workers, name, count, place, after = match.groups()
    numbers = [int(_drawn(text, chance)) for text in (workers, count or "1")]
    return BuildStep(numbers[0], product(name, race), numbers[1], place, after and product(after, race))


def _drawn(value: Any, chance: Random) -> Any:
    """A number from a range, or one of the words in `this|that`. Anything else stays as it is."""
    if isinstance(value, dict):
        return {key: _drawn(each, chance) for key, each in value.items()}
    if not isinstance(value, str):
        return value
    if match := RANGE.fullmatch(value):
        low, high = match.groups()
        return chance.uniform(float(low), float(high)) if "." in value else chance.randint(int(low), int(high))
    word = chance.choice(value.split("|"))
    return int(word) if word.isdecimal() else word
