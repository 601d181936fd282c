"""Openings: build orders kept as data files."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from ...common.errors import InputError
from ...common.immutable import Immutable
from ...common.names import choose
from ...gamedata.supply import MOST_SUPPLY
from ...gamedata.units import Race
from ..steps import Step, parse_mix, parse_steps
from ..toml_files import DATA, by_key, reading, settings_in
from ..view import USUAL_STARTING_WORKERS, View

RACES = {race.name.lower(): race for race in Race if race != Race.NEUTRAL}
ENEMY_RACES = (*RACES, "random")
OPPONENTS = {name: name for race in ENEMY_RACES for name in (race, f"cheating {race}")}
"""A computer with extra income outgrows any economy, so it has first choices of its own."""
KEYS = ("race", "steps", "default", "army", "push", "starting_workers")


@dataclass(frozen=True)
class Push:
    """A timing attack: stop at so many workers, put all else into the army, and go when it has this supply."""

    workers: int
    army: int
    mix: dict[str, float] = field(default_factory=dict)
    """The army's mix until the push is over, if not the usual one."""


@dataclass(frozen=True)
class Opening(Immutable):
    name: str
    race: Race
    steps: tuple[Step, ...]
    """A step's trigger is the supply in use."""
    army: dict[str, float]
    """The mix to play for the rest of the game, if not the race's usual one."""
    default_against: frozenset[str] = frozenset()
    """The `OPPONENTS` against which to try it first."""
    push: Push | None = None
    starting_workers: int = USUAL_STARTING_WORKERS
    """The start that its triggers were written for."""

    def supply_lead(self, view: View) -> int:
        """By how much supply its steps come sooner in this game, which may have begun with another number."""
        missing = self.starting_workers - view.starting_workers
        return round(missing * view.settings.strategic.supply_per_missing_worker)


def read_opening(path: Path | str) -> Opening:
    """Read an opening's TOML file, for `Parts.openings`. A mistake raises `InputError` with its line."""
    path = Path(path)
    with settings_in(path) as typed:
        match table := {"army": {}, "default": False, **by_key(typed, KEYS)}:
            case {"race": str(typed_race), "steps": [_, *_] as lines, "army": dict(weights)}:
                with reading(typed_race):
                    race = choose("race", typed_race, RACES)
            case _:
                raise InputError("an opening needs a `race`, a list of `steps`, and a table for `army` if it has one")
        army = parse_mix(weights, race)
        with reading("default"):
            default = _default_against(table["default"])
        with reading("push"):
            push = _push(table["push"], race) if "push" in table else None
        with reading("starting_workers"):
            workers = table.get("starting_workers", USUAL_STARTING_WORKERS)
            if type(workers) is not int or not 0 < workers < MOST_SUPPLY:
                raise InputError("cannot read `starting_workers`; give a whole number such as 8 or 12")
        return Opening(path.stem, race, parse_steps(list(lines), race), army, default, push, workers)


def _default_against(entry: object) -> frozenset[str]:
    match entry:
        case bool():
            return frozenset(ENEMY_RACES if entry else ())
        case list():
            return frozenset(choose("opponent", str(name), OPPONENTS) for name in entry)
    raise InputError('cannot read `default`; write true or false, without quotes, or a list like ["zerg"]')


def _push(entry: object, race: Race) -> Push:
    match isinstance(entry, dict) and {"mix": {}, **by_key(entry, ("workers", "army", "mix"))}:
        case {"workers": bool()} | {"army": bool()}:
            pass
        case {"workers": int(workers), "army": int(army), "mix": dict(mix)} if workers > 0 and army > 0:
            if army >= MOST_SUPPLY:
                raise InputError(f"a push with {army} supply of army would never leave; give less than {MOST_SUPPLY}")
            return Push(workers, army, parse_mix(mix, race))
    raise InputError("cannot read `push`; write it like { workers = 36, army = 44 }")


def openings_for(race: Race, own: Sequence[Opening], *, is_random: bool = False) -> list[Opening]:
    """A bot's own openings for its race. The shipped ones serve a bot that has none, or was dealt the race."""
    if suited := [opening for opening in own if opening.race == race]:
        return suited
    if own and not is_random:
        others = ", ".join(f"{opening.name} is for {opening.race.name.lower()}" for opening in own)
        remedy = "play that race, or add `*shipped_openings()` to its `openings`"
        raise InputError(f"the bot plays {race.name.lower()} and has no opening for it ({others}); {remedy}")
    return [opening for opening in shipped_openings() if opening.race == race]


@cache
def shipped_openings() -> tuple[Opening, ...]:
    """CARL's own openings, of all races."""
    return tuple(read_opening(path) for path in sorted((DATA / "openings").glob("*.toml")))
