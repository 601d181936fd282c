"""Meets whatever enters the computer's bases."""

import numpy as np

from simulator.computer.group import Group, place_of
from simulator.computer.kinds import KINDS
from simulator.computer.levels import Skill
from simulator.computer.mining import spare_workers
from simulator.computer.seat import Seat

CLUSTER_RADIUS = 12
OVERKILL = 3
"""It sends this many times an intruder's strength, so that a scout does not draw off the army."""
HOPELESS_ODDS = 1.8
MILITIA_RADIUS = 13
"""Workers fight only this near to a town hall."""
MILITIA_ODDS = 1.5
"""Workers are called up until the defence is this many times as strong."""
UNFINISHED_STRENGTH = 60
"""Of an enemy structure, so that one built in its base is pulled down."""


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
            sent = _answer(guards, cluster, centre)
            if self._is_hopeless(guards, cluster, centre):
                self._seat.send(guards, self._seat.country.home, fight=False, slack=CLUSTER_RADIUS)
                return Group([])
            if guards.where(sent):
                self._seat.send(guards.where(sent), place_of(cluster.nearest(guards.where(sent).places.mean())[0]))
            guards = guards.where(~sent)
        return guards

    def _is_hopeless(self, guards: Group, cluster: Group, centre: complex) -> bool:
        """Then the guards gather in the main, and do not die one by one at an outer base."""
        seat = self._seat
        outer = abs(centre - seat.country.home) > 3 * CLUSTER_RADIUS
        helpers = len(seat.own.soldiers) > len(guards) and seat.own.soldiers.near(centre, CLUSTER_RADIUS).strength
        return (
            seat.can(Skill.RETREATS) and outer and cluster.strength > HOPELESS_ODDS * (guards.strength + helpers + 100)
        )

    def _call_up_workers(self) -> None:
        seat = self._seat
        if not seat.intruders and not self._militia:
            return
        halls = Group(seat.own.townhalls)
        foes = seat.intruders.where(~seat.intruders.flying)
        foes = foes.where((foes.distances(halls) <= MILITIA_RADIUS).any(axis=1))
        militia = [worker for worker in seat.own.workers if worker.tag in self._militia]
        wanted = self._workers_needed(foes)
        dismissed, militia = militia[wanted + 2 if wanted else 0 :], militia[: wanted + 2 if wanted else 0]
        if len(militia) < wanted:
            centre = foes.heart(CLUSTER_RADIUS)
            militia += (
                Group(spare_workers(seat)).near(centre, 2 * MILITIA_RADIUS).nearest(centre, wanted - len(militia))
            )
        seat.order("STOP", dismissed)
        seat.errands -= self._militia
        self._militia = {worker.tag for worker in militia}
        seat.errands |= self._militia
        if militia:
            seat.send(militia, place_of(foes.nearest(Group(militia).places.mean())[0]), slack=0)

    def _workers_needed(self, foes: Group) -> int:
        """None against a lone scout, and none against an army that they could not stop."""
        seat = self._seat
        strength = sum(
            KINDS[foe.type_id].strength if foe.is_ready and KINDS[foe.type_id].strength else UNFINISHED_STRENGTH
            for foe in foes
        )
        worker = KINDS[seat.own.workers[0].type_id].strength if seat.own.workers else 0
        if not foes or not worker or (strength <= worker and not foes.units[0].engaged_tag):
            return 0
        helpers = seat.own.soldiers.near(foes.heart(CLUSTER_RADIUS), 2 * MILITIA_RADIUS).strength
        if strength > MILITIA_ODDS * (helpers + worker * len(seat.own.workers)) and len(seat.own.townhalls) > 1:
            return 0
        return max(int(np.ceil((MILITIA_ODDS * strength - 2 * helpers) / worker)), 0)


def _answer(guards: Group, cluster: Group, centre: complex) -> np.ndarray:
    """The nearest guards that can harm the cluster, until they outweigh it."""
    in_air, on_ground = cluster.flying.any(), not cluster.flying.all()
    supported = cluster.strength > 200
    able = np.array(
        [
            (each.hits_air and in_air) or (each.hits_ground and on_ground) or (supported and not each.range)
            for each in guards.kinds
        ]
    )
    order = np.argsort(abs(guards.places - centre), kind="stable")
    order = order[able[order]]
    before = np.cumsum(guards.strengths[order]) - guards.strengths[order]
    structures = sum(kind.unit.is_structure for kind in cluster.kinds)
    sent = np.zeros(len(guards), np.bool_)
    sent[order[before < OVERKILL * max(cluster.strength + UNFINISHED_STRENGTH * structures, 25)]] = True
    return sent
