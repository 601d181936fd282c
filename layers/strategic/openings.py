"""Openings: build orders kept as data files."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gamedata.names import InputError, choose
from gamedata.units import UNITS, Race
from layers.settings import DATA, by_key, reading, settings_in
from layers.steps import Step, by_product, parse_steps

RACES = {race.name.lower(): race for race in Race if race != Race.NEUTRAL}
KEYS = ("race", "steps", "default", "army", "push")


@dataclass(frozen=True)
class Push:
    """A timing attack: stop at so many workers, put all else into the army, and go when it has this supply."""

    workers: int
    army: int


@dataclass(frozen=True)
class Opening:
    name: str
    race: Race
    steps: tuple[Step, ...]
    """A step's trigger is the supply in use."""
    army: dict[str, float]
    """The mix to play for the rest of the game, if not the race's usual one."""
    is_default: bool = False
    """Whether to try it first against a new opponent."""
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
        army = by_product(weights, race)
        for typed_name, name in zip(weights, army, strict=False):
            with reading(typed_name):
                if not (name in UNITS and UNITS[name].supply):
                    raise InputError(f"`army` cannot have {name}; name fighting units")
        with reading("default"):
            if not isinstance(table["default"], bool):
                raise InputError("cannot read `default`; write true or false, without quotes")
        with reading("push"):
            push = _push(table.get("push"))
        return Opening(path.stem, race, parse_steps(list(lines), race), army, table["default"], push)


def _push(entry: object) -> Push | None:
    match entry:
        case None:
            return None
        case {"workers": int(workers), "army": int(army)} if workers > 0 and army > 0:
            return Push(workers, army)
    raise InputError("cannot read `push`; write it like { workers = 36, army = 44 }")


@cache
def shipped_openings() -> tuple[Opening, ...]:
    return tuple(read_opening(path) for path in sorted((DATA / "openings").glob("*.toml")))
