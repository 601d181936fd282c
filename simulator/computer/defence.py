"""Meets whatever enters the computer's bases."""

import math

import numpy as np

from .group import Group, Mask, place_of
from .kinds import WORKER_STRENGTH
from .levels import Skill
from .mining import spare_workers
from .seat import SERIOUS_THREAT, Seat

CLUSTER_RADIUS = 12
OVERKILL = 3
"""It sends this many times an intruder's strength, so that a scout does not draw off the army."""
HOPELESS_ODDS = 1.8
INNER_BASES = 36
"""Within this distance of home it defends whatever the odds."""
MILITIA_RADIUS = 13
"""Workers fight only this near to a town hall."""
MILITIA_ODDS = 1.5
"""Workers are called up until the defence is this many times as strong."""
MILITIA_SLACK = 2
HARMLESS_STRENGTH = 60
"""Of what cannot fight, such as an unfinished structure, so that one built in its base is pulled down."""


class Defence:
    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._militia: set[int] = set()

    def act(self, guards: Group) -> Group:
        """Sends guards and, where they are too few, workers. Returns the guards that were not needed."""
        intruders = self._seat.intruders
        self._call_up_workers()
        while intruders and guards:
            centre = intruders.heart(CLUSTER_RADIUS)
            within = abs(intruders.places - centre) <= CLUSTER_RADIUS
            cluster, intruders = intruders.where(within), intruders.where(~within)
            if self._is_hopeless(guards, cluster, centre):
                self._seat.send(guards, self._seat.country.home, fight=False, slack=CLUSTER_RADIUS)
                return Group([])
            chosen = _answer(guards, cluster, centre)
            if sent := guards.where(chosen):
                self._seat.send(sent, place_of(cluster.nearest(sent.places.mean())[0]))
            guards = guards.where(~chosen)
        return guards

    def _is_hopeless(self, guards: Group, cluster: Group, centre: complex) -> bool:
        """Then the guards gather in the main, and do not die one by one at an outer base."""
        seat = self._seat
        if not seat.can(Skill.RETREATS) or abs(centre - seat.country.home) <= INNER_BASES:
            return False
        others = Group([unit for unit in seat.own.soldiers.near(centre, CLUSTER_RADIUS) if unit not in guards.units])
        return cluster.strength > HOPELESS_ODDS * (guards.strength + others.strength) + SERIOUS_THREAT

    def _call_up_workers(self) -> None:
        seat = self._seat
        if not seat.intruders and not self._militia:
            return
        near = (seat.intruders.distances(Group(seat.own.townhalls)) <= MILITIA_RADIUS).any(axis=1)
        foes = seat.intruders.where(near & ~seat.intruders.flying)
        if not foes and not self._militia:
            return
        militia = [worker for worker in seat.own.workers if worker.tag in self._militia]
        wanted = self._workers_needed(foes)
        kept = wanted + MILITIA_SLACK if wanted else 0
        militia, dismissed = militia[:kept], militia[kept:]
        if len(militia) < wanted:
            centre = foes.heart(CLUSTER_RADIUS)
            nearby = Group(spare_workers(seat)).near(centre, 2 * MILITIA_RADIUS)
            militia += nearby.nearest(centre, wanted - len(militia))
        seat.order("STOP", dismissed)
        seat.errands -= self._militia
        self._militia = {worker.tag for worker in militia}
        seat.errands |= self._militia
        if militia:
            seat.send(militia, place_of(foes.nearest(Group(militia).places.mean())[0]), slack=0)

    def _workers_needed(self, foes: Group) -> int:
        """None against a lone scout, and none against an army that they could not stop."""
        seat = self._seat
        strength = _menace(foes)
        if not foes or (strength <= WORKER_STRENGTH and not foes.units[0].engaged_tag):
            return 0
        helpers = seat.own.soldiers.near(foes.heart(CLUSTER_RADIUS), 2 * MILITIA_RADIUS).strength
        everyone = helpers + WORKER_STRENGTH * len(seat.own.workers)
        if strength > MILITIA_ODDS * everyone and len(seat.own.townhalls) > 1:
            return 0
        return max(math.ceil((MILITIA_ODDS * strength - 2 * helpers) / WORKER_STRENGTH), 0)


def _menace(foes: Group) -> float:
    return sum(
        kind.strength if kind.strength and foe.is_ready else HARMLESS_STRENGTH
        for foe, kind in zip(foes, foes.kinds, strict=True)
    )


def _answer(guards: Group, cluster: Group, centre: complex) -> Mask:
    """The nearest guards that can harm the cluster, until they outweigh it. Healers go along to a real fight."""
    in_air, on_ground = cluster.flying.any(), not cluster.flying.all()
    harms = np.array([(each.hits_air and in_air) or (each.hits_ground and on_ground) for each in guards.kinds])
    supports = np.array([not each.range for each in guards.kinds]) & (cluster.strength > SERIOUS_THREAT)
    order = np.argsort(abs(guards.places - centre), kind="stable")
    order = order[(harms | supports)[order]]
    before = np.cumsum(guards.strengths[order]) - guards.strengths[order]
    chosen = np.zeros(len(guards), np.bool_)
    chosen[order[before < OVERKILL * _menace(cluster)]] = True
    return chosen
