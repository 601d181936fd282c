"""What the parts of one computer player share."""

import random
from collections.abc import Iterable

from ...gamedata.abilities import ABILITIES
from ...gamedata.clock import LOOPS_PER_SECOND, build_order_seconds
from ..engine.commands import Command, Result
from ..engine.game import Game
from ..state.codes import OrderTask
from ..state.copying import Copyable
from ..state.unit import SimUnit
from .builds import choose_build, late_seconds
from .group import UnitGroup, place_of, point_of
from .intel import Intel
from .kinds import KINDS
from .levels import Level, Skill
from .map_analysis import BaseLocation, MapAnalysis
from .own_forces import OwnForces

SAME_GOAL = 3
"""An order to a point this near to a unit's present one is not given."""
SERIOUS_THREAT = 150
"""The strength of intruders that are more than scouts."""
INTRUDER_DISTANCE = 14
"""How near to a structure an enemy is an intruder."""
SENDING = {
    False: (OrderTask.MOVE, {OrderTask.APPROACH, OrderTask.CHANNEL}),
    True: (OrderTask.ATTACK, {OrderTask.APPROACH, OrderTask.CHANNEL, OrderTask.MEND}),
}
"""By whether a unit is to fight on its way: the task that it is given, and those that it is left to finish."""


class ComputerState(Copyable):
    shallow = ("random",)

    def __init__(self, game: Game, player: int, level: Level, ai_build: int, seed: int) -> None:
        self.game = game
        self.player = game.players[player]
        self.level = level
        self.random = random.Random(f"{seed} {player}")
        self.build = choose_build(self.player.race, ai_build, self.random)
        self.terrain = MapAnalysis(game, player)
        self.intel = Intel(game, player)
        self.reserved: set[int] = set()
        """Tags of the scouts and of the workers that fight, which mining and the army leave alone."""
        self._held: list[tuple[BaseLocation, SimUnit]] = []
        self._held_by: list[int] = []
        self.late_seconds = late_seconds(game.patch, self.build.race_units.worker)
        self.update()

    def update(self) -> None:
        self.seconds = build_order_seconds(self.game.loop / LOOPS_PER_SECOND, self.late_seconds)
        """On the clock of its tables."""
        self.own = OwnForces(self.game, self.player)
        self.intel.update()
        self.ordered: set[int] = set()
        """Tags of the units that have had an order since the last update."""
        targets = self.intel.targets
        self.intruders = UnitGroup([])
        if targets and self.own.structures:
            self.intruders = targets.where(targets.distances(self.own.structures).min(axis=1) <= INTRUDER_DISTANCE)

    def can(self, skill: Skill) -> bool:
        return skill in self.level.skills

    def held_bases(self) -> list[tuple[BaseLocation, SimUnit]]:
        """Its bases and their town halls, finished or not."""
        halls = self.own.townhalls
        if (tags := [hall.tag for hall in halls]) != self._held_by:
            self._held_by = tags
            self._held = [(base, hall) for base in self.terrain.bases if (hall := base.townhall(halls))]
        return self._held

    def order(self, ability: str, units: Iterable[SimUnit], target: SimUnit | complex | None = None) -> bool:
        """Gives a command as a bot would, and says whether the game took it."""
        tags = tuple([unit.tag for unit in units])
        if not tags:
            return False
        aim = target.tag if isinstance(target, SimUnit) else None if target is None else point_of(target)
        taken = self.game.command(self.player.id, Command(ABILITIES[ability].id, tags, aim)) == Result.Success
        if taken:
            self.ordered.update(tags)
        return taken

    def send(self, units: Iterable[SimUnit], place: complex, *, fight: bool = True, slack: float = SAME_GOAL) -> None:
        """Sends those that are not there, not on their way, and not busy with a fight or a spell."""
        attackers: list[SimUnit] = []
        movers: list[SimUnit] = []
        for unit in units:
            attacks = fight and KINDS[unit.type_id].takes_attack_orders
            if attacks and unit.engaged_tag:
                continue
            if unit.order_count:
                order, (wanted, busy) = unit.orders[0], SENDING[attacks]
                if order.task in busy:
                    continue
                if order.task == wanted and not order.target_tag and abs(place_of(order) - place) <= SAME_GOAL:
                    continue
            elif abs(place_of(unit) - place) <= slack:
                continue
            if unit.tag not in self.ordered and unit.stats.speed:
                (attackers if attacks else movers).append(unit)
        if attackers or movers:
            self.order("ATTACK", attackers, self.terrain.inside(place))
            self.order("MOVE", movers, self.terrain.inside(place))
