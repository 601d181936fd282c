"""The lines that openings and race files are written in: `20 CommandCenter 2`."""

import json
import math
import re
from dataclasses import dataclass
from typing import Any

from ..common.errors import InputError
from ..common.immutable import Immutable
from ..common.names import choose
from ..gamedata.production import Method
from ..gamedata.supply import MOST_SUPPLY
from ..gamedata.units import UNITS, Race
from ..gamedata.upgrades import UPGRADES
from .cached import cached_property
from .goals import Want
from .prices import PURCHASES
from .toml_files import reading

LINE = re.compile(r"\s*(\d+)\s+(.+?)(?:\s+(\d+))?(?:\s+at\s+(front|bases|forward))?\s*", re.IGNORECASE)
PLACED_FREELY = {
    recipe.product
    for recipe in PURCHASES
    if recipe.method == Method.BUILD and UNITS[recipe.product].traits.isdisjoint(("townhall", "gas_building"))
}


@dataclass(frozen=True)
class Step(Immutable):
    """From `trigger` on, have `count` of `name`: in all, at the front, at each base, or forward."""

    trigger: int
    name: str
    count: int = 1
    place: str = ""

    @cached_property
    def want(self) -> Want:
        """For a step that names no place."""
        return Want(self.name, self.count)


def product(typed: str, race: Race) -> str:
    """The tables' name for a unit, structure or upgrade that the race can buy."""
    names = (recipe.product for recipe in PURCHASES)
    choices = {name: name for name in names if (UNITS.get(name) or UPGRADES[name]).race == race}
    return choose(f"{race.name.title()} unit or upgrade", typed, choices)


def by_product(table: dict[str, Any], race: Race) -> dict[str, Any]:
    """A table of positive numbers, under the tables' names for its keys."""
    named = {}
    for typed, number in table.items():
        with reading(typed):
            if (name := product(typed, race)) in named:
                raise InputError(f"{name} is given twice; keep one")
            if type(number) not in (int, float) or not 0 < number < math.inf:
                raise InputError(f"cannot have {typed} = {json.dumps(number, default=str)}; give a number over 0")
            named[name] = number
    return named


def parse_mix(weights: dict[str, Any], race: Race) -> dict[str, float]:
    """An army's units, each with its weight."""
    mix = by_product(weights, race)
    for typed, name in zip(weights, mix, strict=True):
        with reading(typed):
            if name not in UNITS or not UNITS[name].supply or UNITS[name].is_worker:
                raise InputError(f"an army cannot have {name}; name fighting units")
    return mix


def parse_steps(lines: list[str], race: Race) -> tuple[Step, ...]:
    return tuple(_step(line, race) for line in lines)


def _step(line: object, race: Race) -> Step:
    with reading(line):
        if not (match := LINE.fullmatch(str(line))):
            raise InputError(f"cannot read the step {line!r}; write it like '20 CommandCenter 2'")
        trigger, name, count, place = match.groups()
        step = Step(int(trigger), product(name, race), int(count or 1), (place or "").lower())
        if step.trigger > MOST_SUPPLY or not step.count:
            raise InputError(f"the step {line!r} would do nothing; start by {MOST_SUPPLY}, with a count of 1 or more")
        if place and step.name not in PLACED_FREELY:
            raise InputError(f"cannot choose where {step.name} goes; leave out 'at {place}'")
        return step
