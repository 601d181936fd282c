"""Makes the Agent of a built-in bot: CARL, CARL without one of its learned parts, or a scripted attack."""

import operator
from dataclasses import replace

from ..bot.agent import Agent
from ..common.engines import SIMULATOR
from ..common.names import choose
from ..layers.parts import Parts
from ..learning.advice import Advisor
from ..learning.cases.prior_only import PriorOnly
from ..learning.cases.store import CaseStore
from .attacks.agent import AttackAgent
from .attacks.names import ATTACKS
from .players import BUILT_IN_BOTS, CARL, Carl

NO_CASES = Parts(parameters=PriorOnly(), option_parameters=PriorOnly(), scenario="full game, by the prior alone")
"""A scenario of its own keeps the shipped cases out."""


def make_agent(bot: Carl, seed: int = 0, cases: CaseStore | None = None) -> Agent:
    """With no `cases` it starts from the shipped ones as it would in the simulator, and keeps nothing.

    An ablation's cases and openings go under its own name, so that CARL's stay as they are.
    """
    bot = replace(bot, name=choose("built-in bot", bot.name, {name: name for name in BUILT_IN_BOTS.values()}))
    if bot.name in ATTACKS:
        return AttackAgent(bot.name, operator.index(seed))
    return Agent(
        Parts() if bot.uses_cases else NO_CASES,
        cases=cases if cases and bot.uses_cases else CaseStore(engine=SIMULATOR),
        advisor=Advisor.load() if bot.uses_models else None,
        seed=operator.index(seed),
        library_name="" if bot.name == CARL else bot.name,
    )
