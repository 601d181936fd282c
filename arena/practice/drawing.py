"""Who plays a practice game: CARL, with its choice of army shaken, against every kind of opponent."""

import random
from dataclasses import dataclass
from pathlib import Path

from sc2.data import Difficulty, Race

from ...bot.agent import Agent
from ...common.engines import SIMULATOR
from ...gamedata import units
from ...layers.parts import Parts
from ...layers.races import race_data
from ...layers.strategic.openings import openings_for
from ...learning.advice import Advisor
from ...learning.cases.store import CaseStore
from ..attacks.names import ATTACKS
from ..built_in import make_agent
from ..local_game import AgentPlayer
from ..players import NO_MODELS, Carl, Computer, attack

RACES = (Race.Terran, Race.Protoss, Race.Zerg)
LEVELS = (
    Difficulty.Medium,
    Difficulty.Harder,
    Difficulty.VeryHard,
    Difficulty.CheatMoney,
    *[Difficulty.CheatInsane] * 3,
)
OPPONENTS = {"itself": 0.35, "no models": 0.2, "attack": 0.3, "computer": 0.15}
OTHER_OPENING_SHARE = 0.25
SHAKE = 0.9
"""The spread of what is added to each preference."""


@dataclass(frozen=True)
class Learner:
    race: Race
    shakes: dict[str, float]
    opening: int | None
    """Which of its race's, or None for the usual one."""

    def player(self, seed: int, models: Path | None) -> AgentPlayer:
        advisor = Advisor.load(models)
        advisor.preferences = {name: advisor.preferences.get(name, 0) + shake for name, shake in self.shakes.items()}
        openings = openings_for(units.Race[self.race.name.upper()], ())
        parts = Parts() if self.opening is None else Parts(openings=[openings[self.opening % len(openings)]])
        return AgentPlayer(
            self.race, Agent(parts, cases=CaseStore(engine=SIMULATOR), advisor=advisor, seed=seed, library_name="")
        )


Side = Learner | Carl | Computer


def sides_of(seed: int) -> tuple[Learner, Side]:
    dice = random.Random(f"practice {seed}")
    first, race = _learner(dice, RACES[seed % len(RACES)]), dice.choice(RACES)
    opponents: dict[str, Side] = {
        "itself": _learner(dice, race),
        "no models": Carl(race, NO_MODELS),
        "attack": attack(dice.choice(sorted(ATTACKS))),
        "computer": Computer(race, dice.choice(LEVELS)),
    }
    return first, opponents[dice.choices(list(OPPONENTS), list(OPPONENTS.values()))[0]]


def player_of(side: Side, seed: int, models: Path | None) -> AgentPlayer | Computer:
    if isinstance(side, Learner):
        return side.player(seed, models)
    return side if isinstance(side, Computer) else AgentPlayer(side.race, make_agent(side, seed), side.name)


def _learner(dice: random.Random, race: Race) -> Learner:
    shakes = {
        name: random.Random(f"{name} {mark}").gauss(0, SHAKE) for mark in [dice.random()] for name in _choosable(race)
    }
    opening = dice.randrange(1000)
    return Learner(race, shakes, opening if dice.random() < OTHER_OPENING_SHARE else None)


def _choosable(race: Race) -> list[str]:
    return list(race_data(units.Race[race.name.upper()]).choosable)
