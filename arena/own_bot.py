"""Sets up CARL, or a bot built on it, for one game, and reads what it did."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from learning.advice import Advisor

from bot.carl_bot import CarlBot
from learning.cases.store import CaseStore


@dataclass(frozen=True)
class Briefing:
    """What the bot is told before a game. Plain values, since it may go to another process."""

    cases: str | None
    engine: str
    map_name: str
    opponent: str
    seed: int


def make_bot(kind: type[CarlBot], briefing: Briefing, on_decision: Callable[[dict[str, Any]], None]) -> CarlBot:
    path = Path(briefing.cases) if briefing.cases else None
    cases = CaseStore(path, engine=briefing.engine, map_name=briefing.map_name, opponent=briefing.opponent)
    return kind(cases=cases, advisor=Advisor.load(), seed=briefing.seed, on_decision=on_decision)


def close_bot(bot: CarlBot) -> dict[str, Any]:
    """Save what it learned, however the game ended, and give the fields of its `Account`."""
    bot.finish(None)
    report = bot.report
    return {
        "errors": report.errors,
        "tactics": dict(report.tactics),
        "model_queries": report.model_queries,
        "win_probability": [[loop, float(chance)] for loop, chance in report.win_probability],
    }
