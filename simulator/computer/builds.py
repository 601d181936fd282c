"""What the computer makes, by race and by the API's AIBuild."""

import random
from dataclasses import dataclass

from ...common.csv_tables import read_table
from ...common.immutable import Immutable
from ...gamedata.clock import LOOPS_PER_SECOND
from ...gamedata.patch import Patch
from ...gamedata.units import Race
from .levels import TABLES

WORKERS_OF_TABLES = 12
"""The times in the computer's tables are of games that start with so many."""


@dataclass(frozen=True)
class RaceUnits(Immutable):
    """A row of races.csv: the race's name for each thing that all races have."""

    race: Race
    worker: str
    townhall: str
    supply: str
    gas: str
    producer: str
    """What it builds more of when money piles up."""
    detector: str
    air_defence: str
    expansion_time_factor: float


@dataclass(frozen=True)
class Style:
    """A row of styles.csv."""

    name: str
    id: int
    expansion_delay_seconds: int
    wave_time_factor: float
    wave_value_factor: float


@dataclass(frozen=True)
class BuildStep:
    """A row of steps.csv: from this second on, have so many of a structure or unit, or have an upgrade."""

    race: Race
    second: int
    item: str
    count: int
    styles: tuple[str, ...] = ()
    """Empty for all."""


@dataclass(frozen=True, eq=False)
class ArmyShare:
    """A row of armies.csv."""

    race: Race
    unit: str
    shares: tuple[float, ...]
    """Its part of the army's value in each style, in the order of styles.csv."""
    against_air: float = 0.0
    """What its share gains against an army that is all in the air. The next two are the same for ground armies."""
    against_light: float = 0.0
    against_armored: float = 0.0
    most: int = 200


RACE_UNITS = {race_units.race: race_units for race_units in read_table(TABLES / "races.csv", RaceUnits)}
STYLES = {style.id: style for style in read_table(TABLES / "styles.csv", Style)}
STEPS = read_table(TABLES / "steps.csv", BuildStep)
ARMY_SHARES = read_table(TABLES / "armies.csv", ArmyShare)


@dataclass(frozen=True)
class Build(Immutable):
    race_units: RaceUnits
    style: Style
    steps: tuple[BuildStep, ...]
    shares: dict[ArmyShare, float]


def late_seconds(patch: Patch, worker: str) -> float:
    """How long after a game of its tables it is as far along: the time to make the workers that it starts without."""
    return (WORKERS_OF_TABLES - patch.rules.starting_workers) * patch.units[worker].build_loops / LOOPS_PER_SECOND


def choose_build(race: Race, ai_build: int, generator: random.Random) -> Build:
    """The build for the API's AIBuild. RandomBuild, or none, draws one."""
    style = STYLES.get(ai_build) or generator.choice(list(STYLES.values()))
    column = list(STYLES).index(style.id)
    steps = tuple(step for step in STEPS if step.race == race and (not step.styles or style.name in step.styles))
    return Build(RACE_UNITS[race], style, steps, {row: row.shares[column] for row in ARMY_SHARES if row.race == race})
