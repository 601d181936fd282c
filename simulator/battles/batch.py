"""Any number of episodes of one battle, with their observations in arrays whose first axis is the episode."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...common.names import choose
from ..kernels.compiler import unchecked
from ..state.copying import Copyable
from ..state.record import dtype_of
from ..state.unit import SimUnit
from . import kernels
from .catalog import BATTLES
from .game import BattleGame, setup_of
from .records import BattleEpisode


class BattleBatch(Copyable):
    """Write `actions`, call `step`, and read the other arrays. They are views, which the next step overwrites."""

    def __init__(self, name: str, count: int) -> None:
        self.name = choose("battle", name, {known: known for known in BATTLES})
        self.games = [BattleGame(self.name) for _ in range(count)]
        self.setup = setup_of(self.games[0])
        self.table = np.zeros(count, dtype_of(BattleEpisode))

    @cached_property
    def episodes(self) -> list[BattleEpisode]:
        """The rows of `table`, as the kernels take them."""
        return [BattleEpisode.from_buffer(row.data) for row in self.table.view(np.uint8).reshape(len(self.table), -1)]

    @cached_property
    def actions(self) -> NDArray[np.int32]:
        """The kernels do not check that they are below `setup.action_count`."""
        return self.table["actions"][:, : self.setup.agent_count]

    @cached_property
    def observations(self) -> NDArray[np.float32]:
        return self.table["observations"][:, : self.setup.agent_count, : self.setup.observation_size]

    @cached_property
    def action_masks(self) -> NDArray[np.int8]:
        return self.table["action_masks"][:, : self.setup.agent_count, : self.setup.action_count]

    @cached_property
    def states(self) -> NDArray[np.float32]:
        return self.table["state"][:, : self.setup.state_size]

    @cached_property
    def _play_step(self) -> Any:
        return unchecked(kernels.play_step)

    def agent_names(self) -> list[str]:
        names, counts = [], Counter[str]()
        for unit in self.games[0].slots[: self.setup.agent_count]:
            names.append(f"{unit.type.name.lower()}_{counts[unit.type.name]}")
            counts[unit.type.name] += 1
        return names

    def units(self, index: int) -> list[SimUnit]:
        """In SMAC's order: the agents, then the enemies."""
        return [self.games[index].slots[slot] for slot in self.episodes[index].slots[: self.setup.unit_count]]

    def reset(self, index: int, seed: int | None = None) -> None:
        game = self.games[index]
        if game.needs_respawn:
            game.respawn()
        if seed is not None:
            game.reseed(seed)
        unchecked(kernels.begin_episode)(game.world, self.setup, self.episodes[index])

    def step(self, indices: Iterable[int]) -> None:
        setup, play_step = self.setup, self._play_step
        for index in indices:
            game, episode = self.games[index], self.episodes[index]
            if game.has_timers:
                unchecked(kernels.give_orders)(game.world, setup, episode)
            elif play_step(game.world, setup, episode):
                continue
            game.run_until(episode.last_loop)
            unchecked(kernels.end_step)(game.world, setup, episode)
