"""Meets whatever enters the computer's bases."""

import math

import numpy as np

from .group import Mask, UnitGroup, place_of
from .kinds import WORKER_STRENGTH
from .levels import Skill
from .mining import spare_workers
from .state import SERIOUS_THREAT, ComputerState

CLUSTER_RADIUS = 12
OVERKILL = 3
"""It sends this many times an intruder's strength, so that a scout does not draw off the army."""
HOPELESS_ODDS = 1.8
INNER_BASES = 36
"""Within this distance of home it defends whatever the odds."""
WORKER_DEFENCE_RADIUS = 13
"""Workers fight only this near to a town hall."""
WORKER_DEFENCE_ODDS = 1.5
"""Workers are called up until the defence is this many times as strong."""
WORKER_DEFENCE_SLACK = 2
HARMLESS_STRENGTH = 60
"""Of what cannot fight, such as an unfinished structure, so that one built in its base is pulled down."""


class Defence:
    def __init__(self, state: ComputerState) -> None:
        self._state = state
        self._defenders: set[int] = set()

    def act(self, guards: UnitGroup) -> UnitGroup:
        """Sends guards and, where they are too few, workers. Returns the guards that were not needed."""
        intruders = self._state.intruders
        self._call_up_workers()
        while intruders and guards:
            centre = intruders.densest_place(CLUSTER_RADIUS)
            within = abs(intruders.places - centre) <= CLUSTER_RADIUS
            cluster, intruders = intruders.where(within), intruders.where(~within)
            if self._is_hopeless(guards, cluster, centre):
                self._state.send(guards, self._state.terrain.home, fight=False, slack=CLUSTER_RADIUS)
                return UnitGroup([])
            chosen = _choose_defenders(guards, cluster, centre)
            if sent := guards.where(chosen):
                self._state.send(sent, place_of(cluster.nearest(sent.places.mean())[0]))
            guards = guards.where(~chosen)
        return guards

    def _is_hopeless(self, guards: UnitGroup, cluster: UnitGroup, centre: complex) -> bool:
        """Then the guards gather in the main, and do not die one by one at an outer base."""
        state = self._state
        if not state.can(Skill.RETREATS) or abs(centre - state.terrain.home) <= INNER_BASES:
            return False
        others = UnitGroup(
            [unit for unit in state.own.soldiers.near(centre, CLUSTER_RADIUS) if unit not in guards.units]
        )
        return cluster.strength > HOPELESS_ODDS * (guards.strength + others.strength) + SERIOUS_THREAT

    def _call_up_workers(self) -> None:
        state = self._state
        if not state.intruders and not self._defenders:
            return
        near = (state.intruders.distances(UnitGroup(state.own.townhalls)) <= WORKER_DEFENCE_RADIUS).any(axis=1)
        enemies = state.intruders.where(near & ~state.intruders.flying)
        if not enemies and not self._defenders:
            return
        defenders = [worker for worker in state.own.workers if worker.tag in self._defenders]
        wanted = self._workers_needed(enemies)
        kept = wanted + WORKER_DEFENCE_SLACK if wanted else 0
        defenders, dismissed = defenders[:kept], defenders[kept:]
        if len(defenders) < wanted:
            centre = enemies.densest_place(CLUSTER_RADIUS)
            nearby = UnitGroup(spare_workers(state)).near(centre, 2 * WORKER_DEFENCE_RADIUS)
            defenders += nearby.nearest(centre, wanted - len(defenders))
        state.order("STOP", dismissed)
        state.reserved -= self._defenders
        self._defenders = {worker.tag for worker in defenders}
        state.reserved |= self._defenders
        if defenders:
            state.send(defenders, place_of(enemies.nearest(UnitGroup(defenders).places.mean())[0]), slack=0)

    def _workers_needed(self, enemies: UnitGroup) -> int:
        """None against a lone scout, and none against an army that they could not stop."""
        state = self._state
        strength = _threat(enemies)
        if not enemies or (strength <= WORKER_STRENGTH and not enemies.units[0].engaged_tag):
            return 0
        helpers = state.own.soldiers.near(enemies.densest_place(CLUSTER_RADIUS), 2 * WORKER_DEFENCE_RADIUS).strength
        everyone = helpers + WORKER_STRENGTH * len(state.own.workers)
        if strength > WORKER_DEFENCE_ODDS * everyone and len(state.own.townhalls) > 1:
            return 0
        return max(math.ceil((WORKER_DEFENCE_ODDS * strength - 2 * helpers) / WORKER_STRENGTH), 0)


def _threat(enemies: UnitGroup) -> float:
    return sum(
        kind.strength if kind.strength and enemy.is_ready else HARMLESS_STRENGTH
        for enemy, kind in zip(enemies, enemies.kinds, strict=True)
    )


def _choose_defenders(guards: UnitGroup, cluster: UnitGroup, centre: complex) -> Mask:
    """The nearest guards that can harm the cluster, until they outweigh it. Healers go along to a real fight."""
    in_air, on_ground = cluster.flying.any(), not cluster.flying.all()
    harms = np.array([(each.hits_air and in_air) or (each.hits_ground and on_ground) for each in guards.kinds])
    supports = np.array([not each.range for each in guards.kinds]) & (cluster.strength > SERIOUS_THREAT)
    order = np.argsort(abs(guards.places - centre), kind="stable")
    order = order[(harms | supports)[order]]
    before = np.cumsum(guards.strengths[order]) - guards.strengths[order]
    chosen = np.zeros(len(guards), np.bool_)
    chosen[order[before < OVERKILL * _threat(cluster)]] = True
    return chosen
