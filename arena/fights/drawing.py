"""Draws the fights that the fight model learns from, and plays them."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace

from ...common.errors import InputError
from ...gamedata.units import Race
from ...layers.kinds import KINDS
from ...learning.fights.examples import FightExample, Force
from ...learning.fights.kinds import DEFENCES, NAMES, RESEARCH, UNITS
from .armies import MIXES, Army, Mix, buy, race_of, with_detector
from .sides import Carl, Computer
from .stage import Fight, Setting, Stage

LEAST_VALUE, MOST_VALUE = 300, 9000
VALUE_SPREAD = 0.3
"""Of the log of the ratio of the two armies' values."""
SETTINGS = {Setting.MEETING: 0.5, Setting.ASSAULT: 0.35, Setting.RAMP: 0.15}
STAPLES = {
    Race.TERRAN: ("Marine", "Marine", "Marauder", "SiegeTank"),
    Race.PROTOSS: ("Zealot", "Stalker", "Stalker", "Immortal"),
    Race.ZERG: ("Zergling", "Roach", "Roach", "Ravager", "Hydralisk"),
}
USUAL_MIX_SHARE, STAPLE_SHARE, DEFENDED_SHARE, HURT_SHARE, UNSKILLED_SHARE = 0.2, 0.85, 0.45, 0.15, 0.15
FIGHTS_A_MAP = 25
"""In a row, since a process studies each map once."""


def fight_lines(seeds: Sequence[int], maps: Sequence[str], patch: str | None) -> bytes:
    examples = (play_drawn(seed, maps, patch) for seed in seeds)
    return b"".join(example.line() for example in examples if example)


def play_drawn(seed: int, maps: Sequence[str], patch: str | None = None) -> FightExample | None:
    """None if the map has no room for this one."""
    dice = random.Random(seed)
    stage = math.sqrt(dice.random())
    budget = LEAST_VALUE * (MOST_VALUE / LEAST_VALUE) ** stage
    setting = dice.choices(list(SETTINGS), list(SETTINGS.values()))[0]
    first = _army(dice, budget, stage)
    second_budget = budget * math.exp(dice.gauss(-0.15 * (setting != Setting.MEETING), VALUE_SPREAD))
    if setting != Setting.MEETING and dice.random() < DEFENDED_SHARE:
        second = _defended_army(dice, second_budget, stage)
    else:
        second = _army(dice, second_budget, stage)
    forces = [_force(dice, with_detector(*armies), stage) for armies in ((first, second), (second, first))]
    fight = Fight(forces[0], forces[1], setting, maps[seed // FIGHTS_A_MAP % len(maps)], seed, patch)
    try:
        result = Stage(fight, *(Carl if force.is_skilled else Computer for force in forces)).result()
    except InputError:
        return None
    first_left, second_left = (
        round(min(1, _value(left) / _value(force.units)), 3)
        for left, force in zip((result.ours, result.theirs), forces, strict=True)
    )
    holds, is_above = setting != Setting.MEETING, setting == Setting.RAMP
    return FightExample(seed, forces[0], forces[1], holds, is_above, (first_left, second_left))


def _army(dice: random.Random, budget: float, stage: float) -> Army:
    """`stage` goes from 0 at the start of a game to 1 late in it."""
    while True:
        army = buy(_mix(dice, stage), budget)
        if any(KINDS[name].is_armed for name in army):
            return army
        budget *= 1.1


def _mix(dice: random.Random, stage: float) -> Mix:
    if dice.random() < USUAL_MIX_SHARE * 2 * stage**2:
        return {name: weight * math.exp(dice.gauss(0, 0.5)) for name, weight in dice.choice([*MIXES.values()]).items()}
    race = dice.choice(list(UNITS))
    names = UNITS[race][: max(4, round(len(UNITS[race]) * min(1, stage + dice.uniform(0, 0.5))))]
    mix = {name: dice.uniform(0.3, 2.5) for name in dice.sample(names, dice.randint(1, 3))}
    if dice.random() < STAPLE_SHARE:
        mix |= {name: dice.uniform(0.7, 3) for name in dice.sample(STAPLES[race], dice.randint(1, 3)) if name in names}
    return mix


def _defended_army(dice: random.Random, budget: float, stage: float) -> Army:
    spent = min(budget * dice.uniform(0.15, 0.7), dice.uniform(300, 1200))
    army = _army(dice, budget - spent, stage)
    names = DEFENCES[race_of(army)]
    return {**army, **buy({name: dice.uniform(0.3, 1) for name in dice.sample(names, dice.randint(1, 2))}, spent)}


def _force(dice: random.Random, army: Army, stage: float) -> Force:
    level = max(0, 5 * stage - 3)
    attack, armor = (min(3, max(0, round(dice.gauss(mean, 0.6 * stage)))) for mean in (level, 0.7 * level))
    useful = [name for name, units in RESEARCH.items() if not army.keys().isdisjoint(units)]
    research = tuple(name for name in useful if dice.random() < 0.9 * stage**2)
    force = Force(army, research, attack, armor, energy=dice.randint(25, 200))
    if dice.random() < HURT_SHARE:
        force = replace(force, life_share=round(dice.uniform(0.45, 0.95), 2))
    return replace(force, is_skilled=dice.random() > UNSKILLED_SHARE)


def _value(army: Army) -> float:
    return sum(KINDS[name].value * count for name, count in army.items() if name in NAMES or KINDS[name].is_armed)
