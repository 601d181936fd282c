"""Pairs from one game: at a moment when an operation is on offer, a copy starts it, and the game itself does not."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Difficulty, Race

from benchmarks.operations.bots import class_name, parts_with
from carl_sc2 import OPERATIONS, Agent, CaseStore, Operation
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.match.interface import AGENT_INTERFACE
from carl_sc2.arena.match.statistics import StatisticsMeter
from carl_sc2.arena.players import Computer
from carl_sc2.common.engines import SIMULATOR
from carl_sc2.gamedata.units import UNITS
from carl_sc2.learning.advice import Advisor
from carl_sc2.simulator.api.position import SUFFIX, position_bytes
from carl_sc2.simulator.api.view import ApiView

RACES = (Race.Terran, Race.Protoss, Race.Zerg)
LOOK_SECONDS = 6
APART_SECONDS = 60
"""Between two pairs of one operation in one game."""

MOST_BOUGHT = 2

Row = dict[str, Any]


@dataclass(frozen=True)
class Sampling:
    names: Sequence[str]
    seconds: float
    last_seconds: float
    most_a_game: int
    any_offer: bool
    """Whether to draw an offer at random, and not only take one that the prior would."""
    positions: Path | None = None
    """Where to save the first player's moments, in a folder for each operation."""


def race_of(name: str) -> Race | None:
    kind = OPERATIONS[name]
    return Race[UNITS[kind.units[0]].race.name.title()] if kind.units else None


def new_game(game_map: str, opponent: str, names: Sequence[str], seed: int) -> LocalGame:
    """Each bot has the operations of its race that need no purchase, and two that do. It starts none by itself."""
    draw = random.Random(seed)
    races = [race for race in RACES if any(race_of(name) in (race, None) for name in names)]

    def player(race: Race, number: int) -> AgentPlayer:
        own = [name for name in names if race_of(name) in (race, None)]
        bought = [name for name in own if OPERATIONS[name].wants]
        enabled = [name for name in own if name not in bought] + draw.sample(bought, min(MOST_BOUGHT, len(bought)))
        cases = CaseStore(engine=SIMULATOR)
        return AgentPlayer(race, Agent(parts_with(*enabled), cases=cases, advisor=Advisor.load(), seed=seed + number))

    first, race = player(races[seed % len(races)], 0), draw.choice(RACES)
    difficulty = {level.name.lower(): level for level in Difficulty}.get(opponent)
    game = LocalGame(game_map, first, Computer(race, difficulty) if difficulty else player(race, 1), seed)
    for agent in game.agents.values():
        agent.operations.choose = None
    return game


def standing(game: LocalGame, player_id: int) -> tuple[float, float]:
    """The value killed less the value lost, as in `carl compare`; and what it has mined less what the enemy has."""
    figures = []
    for side in player_id, 3 - player_id:
        meter, seen = StatisticsMeter(), b"".join(ApiView(game.simulation, side, AGENT_INTERFACE).observe())
        meter.observe(api.ResponseObservation.FromString(seen).observation)
        figures.append(meter.statistics())
    ours, theirs = figures
    return ours.value_killed - ours.value_lost, (ours.income_per_minute - theirs.income_per_minute) * game.seconds / 60


def pairs(game: LocalGame, sampling: Sampling, seed: int) -> Iterator[Row]:
    draw, waiting, taken = random.Random(seed), [], defaultdict(list)
    while game.result is None and (waiting or game.seconds < sampling.last_seconds):
        for player_id, offer in _choices(game, sampling, draw) if game.seconds < sampling.last_seconds else ():
            times = taken[player_id, offer.name]
            if len(times) < sampling.most_a_game and all(game.seconds >= time + APART_SECONDS for time in times):
                times.append(game.seconds)
                waiting.append(_branch(game, player_id, offer, sampling.seconds))
                if sampling.positions and player_id == 1:
                    _save(game, sampling.positions / class_name(offer.name) / f"{seed}-{game.seconds:.0f}s{SUFFIX}")
        stop = min([game.seconds + LOOK_SECONDS, *(row["end_seconds"] for row in waiting)])
        game.play(until=lambda game, stop=stop: game.seconds >= stop)
        for row in [row for row in waiting if game.result or game.seconds >= row["end_seconds"]]:
            waiting.remove(row)
            value, mining = standing(game, row["player"])
            yield row | {"value": row["value"] - value, "mining": row["mining"] - mining}


def _choices(game: LocalGame, sampling: Sampling, draw: random.Random) -> Iterator[tuple[int, Operation]]:
    """One offer of each name for each player."""
    for player_id, agent in game.agents.items():
        offers = [offer for offer in agent.operations.offers() if sampling.any_offer or offer.prior > 0]
        for name in dict.fromkeys(offer.name for offer in offers):
            own = [offer for offer in offers if offer.name == name]
            yield player_id, draw.choice(own) if sampling.any_offer else max(own, key=lambda offer: offer.prior)


def _save(game: LocalGame, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(position_bytes(game.simulation.recorded()))


def _branch(game: LocalGame, player_id: int, offer: Operation, seconds: float) -> Row:
    twin, end = game.copy(), game.seconds + seconds
    agent = twin.agents[player_id]
    agent.operations.start(offer)
    twin.play(until=lambda twin: twin.seconds >= end)
    value, mining = standing(twin, player_id)
    agent.finish(None)
    told = {"name": offer.name, "player": player_id, "seconds": game.seconds, "end_seconds": end}
    return told | {"value": value, "mining": mining, "errors": agent.report.errors, "told": agent.report.operations}
