"""Sets up CARL, or a bot built on it, for one game, and reads what it did."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from sc2.data import Result

from ...bot.carl_bot import CarlBot
from ...layers.strategic.openings import RACES, openings_for
from ...learning.advice import Advisor
from ...learning.cases.store import CaseStore
from .context import MatchContext


def make_bot(kind: type[CarlBot], context: MatchContext, on_decision: Callable[[dict[str, Any]], None]) -> CarlBot:
    path = Path(context.cases) if context.cases else None
    cases = CaseStore(path, engine=context.engine, map_name=context.map_name, opponent=context.opponent)
    return kind.made_with(cases=cases, advisor=Advisor.load(), seed=context.seed, on_decision=on_decision)


def check_race(bot: CarlBot, race: str) -> None:
    """Refuse before the game a race for which the bot has no opening."""
    if race.lower() in RACES:
        openings_for(RACES[race.lower()], bot.parts.openings)


def close_bot(bot: CarlBot, result: Result | None = None) -> dict[str, Any]:
    """Save what it learned, however the game ended, and give the fields of its `PlayerReport`."""
    bot.finish(result)
    report = bot.report
    return {
        "errors": report.errors,
        "tactics": dict(report.tactics),
        "cases_learned": bot.cases.learned,
        "unsaved_cases": bot.cases.save_error,
        "model_queries": report.model_queries,
        "win_probability": [[loop, float(chance)] for loop, chance in report.win_probability],
    }
