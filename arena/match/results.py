"""The result of a game."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from ..external.file_trace import FileUse
from .statistics import GameStatistics

if TYPE_CHECKING:
    from ...bot.agent import Agent
    from ...bot.carl_bot import CarlBot


@dataclass
class PlayerReport:
    """One player's figures for a game. Only CARL and the bots built on it report tactics and models."""

    errors: int = 0
    """Exceptions that it survived."""
    tactics: dict[str, int] = field(default_factory=dict)
    cases_learned: int = 0
    """New in this game, unlike those that a new library starts with."""
    unsaved_cases: str | None = None
    """Why its last save of cases failed."""
    model_queries: int = 0
    win_probability: list[list[float]] = field(default_factory=list)
    """Pairs of game loop and chance."""
    step_ms: dict[str, float] | None = None
    """None for a ladder bot, which runs python-sc2 by itself."""
    crash: str | None = None
    """Why it stopped before the game was over."""
    start_error: str | None = None
    """If it crashed before it had stepped the game: the whole error, with the likely remedy."""
    freeze: str | None = None
    """Why it counts as frozen: it went on stepping, and had stopped playing."""
    refused_commands: dict[str, int] = field(default_factory=dict)
    """By the API's name for the cause."""
    log: str | None = None
    """The file that has the output of someone's bot."""
    ignored_debug_commands: int = 0
    files: FileUse = field(default_factory=FileUse)
    """Known for someone's bot, if the match asks for it."""


def learning_fields(bot: "Agent | CarlBot") -> dict[str, Any]:
    """The fields of a `PlayerReport` that only CARL and the bots built on it have."""
    report = bot.report
    return {
        "errors": report.errors,
        "tactics": dict(report.tactics),
        "cases_learned": bot.cases.learned,
        "unsaved_cases": bot.cases.save_error,
        "model_queries": report.model_queries,
        "win_probability": [[loop, float(chance)] for loop, chance in report.win_probability],
    }


@dataclass(frozen=True)
class MatchResult:
    """From the side of the first player."""

    result: str
    engine: str
    map: str
    seed: int
    game_loops: int
    bot: PlayerReport
    opponent: PlayerReport
    cases_before: int
    cases_after: int
    refused_abilities: dict[str, dict[str, int]]
    """For `bot` and `opponent`: how often the simulator refused each ability that it does not model."""
    saved_map: str | None
    """Where the map of a real game is kept for the simulator."""
    unsaved: list[str]
    """The recording, replay or case file that could not be written, with the cause."""
    statistics: GameStatistics = field(default_factory=GameStatistics)
    scenario: str | None = None
    score: float | None = None
    """The scenario's."""
    patch: str | None = None
    """As the engine's answer to `ping` names it."""

    def as_json(self) -> dict[str, Any]:
        keys = asdict(self)
        bot, opponent = keys.pop("bot"), keys.pop("opponent")
        keys |= keys.pop("statistics")
        del bot["unsaved_cases"], bot["files"]
        return {
            **keys,
            **bot,
            "crashed": self.bot.crash is not None,
            "opponent_crashed": self.opponent.crash is not None,
            "opponent_crash": opponent["crash"],
            "opponent_errors": opponent["errors"],
            "frozen": self.bot.freeze is not None,
            "opponent_frozen": self.opponent.freeze is not None,
            "opponent_freeze": opponent["freeze"],
            "refused_commands": {"bot": bot["refused_commands"], "opponent": opponent["refused_commands"]},
            "start_error": bot["start_error"] or opponent["start_error"],
            "opponent_log": opponent["log"],
            "opponent_ignored_debug_commands": opponent["ignored_debug_commands"],
        }
