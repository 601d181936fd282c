"""CARL's first minutes against the easiest computer, which leaves it alone for that long."""

from sc2.data import Difficulty, Race

from ...gamedata.clock import LOOPS_PER_SECOND, clock
from ..built_in import make_agent
from ..errors import EngineError
from ..players import Carl, Computer
from ..scenarios.link import GameLink
from .readings import ARMY, REFUSALS, WHOLE_GAME, Reading, Readings

PLAYERS = Carl(Race.Terran), Computer(Race.Zerg, Difficulty.VeryEasy)
MINUTES = 4


def short_game(link: GameLink) -> Readings:
    """The bot has one seed on both engines, and so one opening. It neither reads nor changes the user's cases."""
    agent, seen = make_agent(PLAYERS[0]), link.observe(0)
    agent.start(link.game_info(0), link.data(0), seen)
    for minute in range(1, MINUTES + 1):
        end = round(minute * 60 * LOOPS_PER_SECOND)
        while (loop := seen.observation.game_loop) < end:
            if actions := agent.step(seen):
                agent.note_results(link.act(0, actions))
            link.step(min(agent.step_loops, end - loop))
            seen = link.observe(0)
            if seen.player_result or seen.observation.game_loop <= loop:
                raise EngineError(f"the game ended at {clock(loop)}")
        score, supply = seen.observation.score.score_details, seen.observation.player_common
        yield Reading(f"{clock(end)} resources mined", score.collected_minerals + score.collected_vespene, WHOLE_GAME)
        yield Reading(f"{clock(end)} workers", supply.food_workers, WHOLE_GAME)
        yield Reading(f"{clock(end)} army supply", supply.food_army, ARMY)
    refusals = agent.report.refusals
    yield Reading("commands refused", refusals.total(), REFUSALS)
    frequent = sorted(cause for cause, count in refusals.items() if count > REFUSALS.amount)
    yield Reading("commands refused again and again", ", ".join(frequent) or "none")
    yield Reading("parts of the bot that raised an exception", ", ".join(sorted(agent.faults.counts)) or "none")
