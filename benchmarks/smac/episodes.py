"""An episode of a SMAC battle, as a real replay or the simulator gives it, and the figures that compare the two."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from carl_sc2.simulator.battles.kernels import FIRST_TARGET, STEP_LOOPS


class Death(NamedTuple):
    loop: int
    killer: int | None


@dataclass(frozen=True)
class Episode:
    """A unit is its place in `types`, where the agents come first. Loops count from the episode's start."""

    types: list[str]
    agent_count: int
    deaths: dict[int, Death]
    actions: np.ndarray
    """By step and agent, in SMAC's numbers."""

    @property
    def won(self) -> bool:
        fighters = [unit for unit, kind in enumerate(self.types) if kind != "Medivac" and unit not in self.deaths]
        return bool(fighters) and max(fighters) < self.agent_count

    def death_loops(self, *, agents: bool) -> list[int]:
        return [death.loop for unit, death in self.deaths.items() if (unit < self.agent_count) == agents]

    def killed_by_own_target(self, agent: int) -> bool:
        """Whether the agent was told to attack its killer in its last four steps."""
        loop, killer = self.deaths[agent]
        step = (loop - 1) // STEP_LOOPS
        recent = self.actions[max(step - 3, 0) : step + 1, agent]
        return killer is not None and FIRST_TARGET + killer - self.agent_count in recent


class Figures(NamedTuple):
    first_kill: float
    """The median loop, over the episodes that have one."""
    first_loss: float
    agents_lost: float
    enemies_killed: float
    wins: float
    """In percent."""
    killed_by_own_target: float
    """The percentage of the agents that were lost."""


def figures(episodes: list[Episode]) -> Figures:
    kills, losses = ([each.death_loops(agents=agents) for each in episodes] for agents in (False, True))
    revenge = [each.killed_by_own_target(unit) for each in episodes for unit in each.deaths if unit < each.agent_count]
    return Figures(
        *(float(np.median([min(loops) for loops in side if loops] or np.nan)) for side in (kills, losses)),
        *(float(np.mean([len(loops) for loops in side])) for side in (losses, kills)),
        100 * float(np.mean([each.won for each in episodes])),
        100 * float(np.mean(revenge or np.nan)),
    )
