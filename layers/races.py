"""How the races differ, read from data/races."""

from dataclasses import dataclass
from functools import cache

from gamedata.units import Race
from layers.steps import DATA, Step, parse_steps, read_toml


@dataclass(frozen=True)
class Block:
    """A rectangle of building slots. Each slot is given by its lower left cell."""

    width: int
    height: int
    most: int
    """How many to lay out at one base."""
    slots: dict[str, list[list[int]]]
    """By size: `small` is 2 by 2, `large` 3 by 3, and `addon` is large with room for an add-on."""
    lane: int = 2
    """The cells kept clear between it and other blocks."""


@dataclass(frozen=True)
class RaceData:
    """docs/bot.md explains each key."""

    race: Race
    worker: str
    townhall: str
    supply: str
    gas: str
    producer: str
    hunter: str
    most_workers: int
    most_producers: int
    shares_larvae: bool
    walls: bool
    gas_at_workers: list[int]
    bases_at_workers: list[int]
    army_floor: list[list[float]]
    army: dict[str, float]
    anti_air: dict[str, float]
    advisable: dict[str, int]
    first: tuple[Step, ...]
    plan: tuple[Step, ...]
    answers: dict[str, tuple[Step, ...]]
    blocks: tuple[Block, ...]


@cache
def race_data(race: Race) -> RaceData:
    table = read_toml(DATA / "races" / f"{race.name.lower()}.toml")
    table["first"] = parse_steps(table["first"], race)
    table["plan"] = parse_steps(table["plan"], race)
    table["answers"] = {threat: parse_steps(lines, race) for threat, lines in table["answers"].items()}
    table["blocks"] = tuple(Block(**block) for block in table["blocks"])
    return RaceData(race=race, **table)
