"""What two bots can be compared on, and which games are evidence of it."""

from collections.abc import Callable
from dataclasses import dataclass

from ..series.standings import Row, is_plain_win


@dataclass(frozen=True)
class Metric:
    name: str
    noun: str
    of: Callable[[Row], float]
    """More is better."""
    bound: float = 0.0
    """The most by which two games can differ, or 0 if that is not known."""
    margin: float | None = None
    """By default, a smaller difference does not matter. None leaves it to the size of the figures."""


WINS = Metric("wins", "win rate", is_plain_win, bound=1.0, margin=0.05)
VALUE = Metric("value", "value traded", lambda row: row["value_killed"] - row["value_lost"], margin=100)
SCORE = Metric("score", "score", lambda row: row["score"])
MEASURES = {measure.name: measure for measure in (WINS, VALUE, SCORE)}

LEFT_OUT = {
    "no_result": "a game had no result",
    "opponent_crashed": "the opponent crashed",
    "opponent_frozen": "the opponent froze",
    "crashed": "a compared bot crashed",
}


def why_left_out(row: Row, measure: Metric) -> str | None:
    """The key in LEFT_OUT, if the game says nothing of the bot's play.

    A bot's own crash is a defeat, as on the ladder: left out, it would flatter a bot that crashes when it is behind.
    Its other figures stop at the crash, and so cannot be compared.
    """
    if not row["result"]:
        return "no_result"
    causes = ("opponent_crashed", "opponent_frozen", *(() if measure is WINS else ("crashed",)))
    return next((cause for cause in causes if row.get(cause)), None)
