"""Openings: build orders kept as data files."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gamedata.names import InputError, choose
from gamedata.units import UNITS, Race
from layers.steps import DATA, Step, parse_steps, product, read_toml

RACES = {race.name.lower(): race for race in Race if race != Race.NEUTRAL}
KEYS = {key: key for key in ("race", "steps", "default", "army", "push")}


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
    table = read_toml(path)
    try:
        table = {choose("key", key, KEYS): entry for key, entry in table.items()}
        match {"army": {}, **table}:
            case {"race": str(typed_race), "steps": [_, *_] as lines, "army": dict(weights)}:
                race = choose("race", typed_race, RACES)
                army = {product(name, race): weight for name, weight in weights.items()}
            case _:
                raise InputError("an opening needs a `race` and a list of `steps`; see docs/bot.md")
        for name, weight in army.items():
            if not (name in UNITS and UNITS[name].supply and isinstance(weight, int | float) and weight > 0):
                raise InputError(f"`army` cannot have {name} = {weight!r}; give fighting units a positive weight")
        steps = parse_steps(list(lines), race)
        return Opening(path.stem, race, steps, army, table.get("default") is True, _push(table.get("push")))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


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
