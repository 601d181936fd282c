"""How the races differ, read from data/races."""

from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, get_origin

from ..common.errors import InputError
from ..common.immutable import Immutable
from ..common.names import choose
from ..gamedata.units import Race
from ..learning.fights.kinds import UNITS
from .cached import cached_property
from .steps import Step, by_product, parse_mix, parse_steps, product
from .toml_files import DATA, by_key, reading, settings_in

RACE_NAMES = ("terran", "protoss", "zerg")
ROLES = ("swarm", "infantry", "armour", "artillery", "light_air", "heavy_air")
THREATS = ("rush", "all_in", "towers", "air", "air_raid", "cloak", "raids", "tech", "zerglings", "greed")
WRITTEN_AS = {
    str: (str, "text in quotes"),
    int: (int, "a whole number"),
    float: (int | float, "a number"),
    bool: (bool, "true or false"),
    list: (list, "a list"),
    tuple: (list, "a list"),
    dict: (dict, "a table"),
}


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
class RaceData(Immutable):
    """docs/bot.md explains each key."""

    race: Race
    worker: str
    townhall: str
    supply: str
    gas: str
    producer: str
    hunter: str
    picket: str
    most_workers: int
    shares_larvae: bool
    wall: list[str]
    walls_against: list[str]
    bases_at_workers: list[int]
    caution: list[list[float]]
    army_share: list[list[float]]
    army_floor: list[list[float]]
    army: dict[str, float]
    counters: dict[str, dict[str, float]]
    producers: dict[str, int]
    advisable: dict[str, int]
    first: tuple[Step, ...]
    plan: tuple[Step, ...]
    surplus: tuple[Step, ...]
    unlocks: dict[str, tuple[Step, ...]]
    answers: dict[str, tuple[Step, ...]]
    blocks: tuple[Block, ...]
    choosable: dict[str, float] = field(default_factory=dict)
    early_attack: float = -0.1

    @cached_property
    def planned(self) -> dict[str, list[Step]]:
        """The steps of `plan` and `unlocks`, by what they ask for."""
        steps = [*self.plan, *(step for steps in self.unlocks.values() for step in steps)]
        return {name: [step for step in steps if step.name == name] for name in {step.name for step in steps}}


@cache
def race_data(race: Race) -> RaceData:
    return read_race(DATA / "races" / f"{race.name.lower()}.toml", race)


def read_race(path: Path | str, race: Race | str) -> RaceData:
    """A file like those in data/races, for `Parts.races`."""
    race = race if isinstance(race, Race) else choose("race", race, {name: Race[name.upper()] for name in RACE_NAMES})
    with settings_in(Path(path)) as typed:
        table = _fields_of(RaceData, typed)
        for key in ("worker", "townhall", "supply", "gas", "producer", "hunter", "picket"):
            with reading(table[key]):
                table[key] = product(table[key], race)
        for key in ("producers", "advisable"):
            table[key] = by_product(table[key], race)
        for key in ("first", "plan", "surplus"):
            table[key] = parse_steps(table[key], race)
        table["wall"] = [product(name, race) for name in table["wall"]]
        table["walls_against"] = list(by_key(dict.fromkeys(table["walls_against"]), RACE_NAMES))
        table["army"] = parse_mix(table["army"], race)
        table["choosable"] = parse_mix(table.get("choosable", {}), race)
        if unknown := [name for name in table["choosable"] if name not in UNITS[race]]:
            with reading("choosable"):
                raise InputError(f"the fight model does not know {unknown[0]}; leave it out of `choosable`")
        counters = by_key(table["counters"], ROLES + RACE_NAMES)
        answers = by_key(table["answers"], THREATS + RACE_NAMES)
        table["counters"] = {role: parse_mix(mix, race) for role, mix in counters.items()}
        table["unlocks"] = {product(name, race): parse_steps(lines, race) for name, lines in table["unlocks"].items()}
        table["answers"] = {threat: parse_steps(lines, race) for threat, lines in answers.items()}
        table["blocks"] = tuple(Block(**_fields_of(Block, block)) for block in table["blocks"])
        return RaceData(race=race, **table)


def _fields_of(kind: type, typed: dict[str, Any]) -> dict[str, Any]:
    """The table, once it has each field that the dataclass needs, of the right kind."""
    wanted = [one for one in fields(kind) if one.name != "race"]
    table = by_key(typed, (one.name for one in wanted))
    for one in wanted:
        form, words = WRITTEN_AS.get(get_origin(one.type) or one.type, (object, "a value"))  # type: ignore[arg-type]
        is_optional = one.default is not MISSING or one.default_factory is not MISSING
        with reading(one.name):
            value = table.get(one.name)
            fits = isinstance(value, form) and isinstance(value, bool) == (form is bool)
            if not (fits if one.name in table else is_optional):
                raise InputError(f"`{one.name}` needs {words}; docs/bot.md explains each key")
    return table
