"""Sets up a python-sc2 bot that is built on CARL for one game, and reads what it did."""

from collections.abc import Callable
from typing import Any

from sc2.data import Result

from ...bot.carl_bot import CarlBot
from ...layers.strategic.openings import RACES, openings_for
from ...learning.advice import Advisor
from .context import MatchContext
from .results import learning_fields


def make_bot(
    kind: type[CarlBot], context: MatchContext, advisor: Advisor, on_decision: Callable[[dict[str, Any]], None]
) -> CarlBot:
    return kind.made_with(cases=context.open_cases(), advisor=advisor, seed=context.seed, on_decision=on_decision)


def check_race(bot: CarlBot, race: str) -> None:
    """Refuse before the game a race for which the bot has no opening."""
    if race.lower() in RACES:
        openings_for(RACES[race.lower()], bot.parts.openings)


def close_bot(bot: CarlBot, result: Result | None = None) -> dict[str, Any]:
    """Save what it learned, however the game ended, and give the fields of its `PlayerReport`."""
    bot.finish(result)
    return learning_fields(bot)
