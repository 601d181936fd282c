"""A full game against the computer, as a trial with the paper's score."""

from sc2.data import Result

from ...bot.carl_bot import CarlBot
from ...layers.parts import Parts
from ...layers.unit import value
from ...learning.cases.store import CaseStore
from ..errors import EngineError
from .trial import Trial

STEP_LOOPS = 8
LIMIT_SECONDS = 1200


class FullGameBot(CarlBot):
    library_name = ""  # A curve's cases go from batch to batch, wherever each worker has CARL installed.

    def __init__(self, parts: Parts, cases: CaseStore, seed: int) -> None:
        from ...learning.advice import Advisor  # Scenarios need no torch.

        super().__init__(cases, Advisor.load(), seed)
        self.parts = parts

    async def on_start(self) -> None:
        await super().on_start()
        self.client.game_step = STEP_LOOPS

    def as_trial(self, result: Result | None) -> Trial:
        """Troops count by value. The winner has killed all and holds all, and the loser keeps nothing."""
        view = self.view
        if view is None:
            raise EngineError("the bot failed before its first step")
        memory, army, has_won = view.memory, view.army, result == Result.Victory
        enemy_left = value(memory.enemy_units.values()) + value(view.enemy_structures)
        kept = {
            "health": _share(sum(unit.life_share for unit in army), sum(1 - unit.life_share for unit in army)),
            "troops": _share(value(view.own.values()), memory.lost_value),
            "own_territories": 1.0 if has_won else _share(len(view.bases), len(view.enemy_bases)),
        }
        measures = dict.fromkeys(kept, 0.0) if result == Result.Defeat else kept
        killed = 1.0 if has_won else _share(memory.killed_value, enemy_left)
        return Trial.of(measures | {"killed": killed}, view.seconds, self.report.tactics.elements())


def _share(part: float, rest: float) -> float:
    return part / (part + rest) if part else 0.0
