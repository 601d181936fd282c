"""Openings: build orders kept as data files."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from gamedata.names import InputError, choose
from gamedata.units import UNITS, Race
from layers.settings import DATA, by_key, reading, settings_in
from layers.steps import Step, by_product, parse_steps

RACES = {race.name.lower(): race for race in Race if race != Race.NEUTRAL}
ENEMY_RACES = (*RACES, "random")
OPPONENTS = {name: name for race in ENEMY_RACES for name in (race, f"cheating {race}")}
"""A computer with extra income outgrows any economy, so it has first choices of its own."""
KEYS = ("race", "steps", "default", "army", "push")


@dataclass(frozen=True)
class Push:
    """A timing attack: stop at so many workers, put all else into the army, and go when it has this supply."""

    workers: int
    army: int
    mix: dict[str, float] = field(default_factory=dict)
    """The army's mix until the push is over, if not the usual one."""


@dataclass(frozen=True)
class Opening:
    name: str
    race: Race
    steps: tuple[Step, ...]
    """A step's trigger is the supply in use."""
    army: dict[str, float]
    """The mix to play for the rest of the game, if not the race's usual one."""
    default_against: frozenset[str] = frozenset()
    """The `OPPONENTS` against which to try it first."""
    push: Push | None = None


def read_opening(path: Path | str) -> Opening:
    path = Path(path)
    with settings_in(path) as typed:
        match table := {"army": {}, "default": False, **by_key(typed, KEYS)}:
            case {"race": str(typed_race), "steps": [_, *_] as lines, "army": dict(weights)}:
                with reading(typed_race):
                    race = choose("race", typed_race, RACES)
            case _:
                raise InputError("an opening needs a `race`, a list of `steps`, and a table for `army` if it has one")
        army = _mix(weights, race)
        with reading("default"):
            default = _default_against(table["default"])
        with reading("push"):
            push = _push(table["push"], race) if "push" in table else None
        return Opening(path.stem, race, parse_steps(list(lines), race), army, default, push)


def _mix(weights: dict[str, Any], race: Race) -> dict[str, float]:
    mix = by_product(weights, race)
    for typed_name, name in zip(weights, mix, strict=False):
        with reading(typed_name):
            if not (name in UNITS and UNITS[name].supply):
                raise InputError(f"an army cannot have {name}; name fighting units")
    return mix


def _default_against(entry: object) -> frozenset[str]:
    match entry:
        case bool():
            return frozenset(ENEMY_RACES if entry else ())
        case list():
            return frozenset(choose("opponent", str(name), OPPONENTS) for name in entry)
    raise InputError('cannot read `default`; write true or false, without quotes, or a list like ["zerg"]')


def _push(entry: object, race: Race) -> Push:
    match isinstance(entry, dict) and {"mix": {}, **by_key(entry, ("workers", "army", "mix"))}:
        case {"workers": int(workers), "army": int(army), "mix": dict(mix)} if workers > 0 and army > 0:
            return Push(workers, army, _mix(mix, race))
    raise InputError("cannot read `push`; write it like { workers = 36, army = 44 }")


@cache
def shipped_openings() -> tuple[Opening, ...]:
    return tuple(read_opening(path) for path in sorted((DATA / "openings").glob("*.toml")))
