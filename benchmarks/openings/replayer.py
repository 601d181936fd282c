"""Plays a real opening in the simulator, alone on its map, through the commands that any player has."""

import math
from dataclasses import dataclass

import numpy as np

from benchmarks.openings.opening import END_LOOP, OLD_MINERAL_PRICES, Item, Opening
from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.production import RECIPES_BY_ABILITY, Method
from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.engine import bases, placement, queries, rallies
from carl_sc2.simulator.engine.commands import Aim, Command, Result
from carl_sc2.simulator.engine.game import Game
from carl_sc2.simulator.maps.gamemap import GameMap
from carl_sc2.simulator.state.codes import OrderTask, Resource
from carl_sc2.simulator.state.unit import Point, SimUnit

STEP_LOOPS = 4
GRACE_LOOPS = 672
"""An item that has not started this long after the four minutes counts as starting then."""
WALKING_MARGIN_LOOPS = 24
GAS_PER_WORKER_MINUTE = 55
GAS_LAG_LOOPS = 240
"""From sending a worker to gas until the reported income shows it."""


@dataclass(frozen=True)
class Outcome:
    minerals: float
    vespene: float
    starts: list[tuple[Item, int]]
    """Each item of the first four minutes, with the loop at which it started here."""


def replay(opening: Opening, game_map: GameMap, income_factor: float = 1, early_loops: int = 0) -> Outcome:
    """Each item is ordered as soon as the game allows, but no sooner than `early_loops` before it really started."""
    replayer = _Replayer(opening, game_map, early_loops)
    account = replayer.player.account
    account.income_factor = income_factor
    replayer.play_until(END_LOOP)
    mined = account.collected_minerals, account.collected_vespene
    replayer.play_until(END_LOOP + GRACE_LOOPS)
    items = [(index, item) for index, item in enumerate(opening.items) if item.start < END_LOOP]
    return Outcome(*mined, [(item, replayer.starts.get(index, replayer.game.loop)) for index, item in items])


class _Replayer:
    def __init__(self, opening: Opening, game_map: GameMap, early_loops: int) -> None:
        self.opening, self.early_loops = opening, early_loops
        self.game = Game(game_map, [opening.race], starts=[opening.start])
        self.player = self.game.players[1]
        self.waiting = dict(enumerate(opening.items))
        self.starts: dict[int, int] = {}
        self.builders: dict[int, int] = {}
        """The tag of the worker that has been sent to build each item."""
        self.mules, self.boosts, self.losses = list(opening.mules), list(opening.boosts), list(opening.losses)
        self.busy: set[int] = set()
        """Who has had a command in this step."""

    def play_until(self, last_loop: int) -> None:
        while self.game.loop < last_loop:
            self.busy.clear()
            self.start_items()
            self.use_energy()
            self.repeat_losses()
            if self.game.loop % (4 * STEP_LOOPS) == 0:
                self.employ_workers()
                for depot in self.own("SupplyDepot"):
                    self.command(depot, "MORPH_SUPPLYDEPOT_LOWER")
            self.game.step(STEP_LOOPS)

    def command(self, unit: SimUnit, ability: str, target: Aim = None) -> int:
        aim = target.tag if isinstance(target, SimUnit) else target
        result = self.game.command(1, Command(ABILITIES[ability].id, (unit.tag,), aim))
        if result == Result.Success:
            self.busy.add(unit.tag)
        return result

    def own(self, *names: str) -> list[SimUnit]:
        units = self.player.units.values()
        return [unit for unit in units if unit.type.name in names and unit.is_ready and unit.tag not in self.busy]

    def start_items(self) -> None:
        """In the real order. An item that is due keeps its price from those behind it."""
        minerals, vespene = self.player.account.minerals, self.player.account.vespene
        for index, item in list(self.waiting.items()):
            wait = item.start - self.early_loops - self.game.loop
            if wait > 2 * GRACE_LOOPS:
                break
            if item.method is Method.BUILD and item.point:
                self.send_builder(index, item.point, wait)
            if wait > 0 or not (maker := self.maker_for(index, item)):
                continue
            minerals, vespene = minerals - item.minerals, vespene - item.vespene
            if minerals >= 0 and (vespene >= 0 or not item.vespene) and self.start(index, item, maker):
                return

    def start(self, index: int, item: Item, maker: SimUnit) -> bool:
        account = self.player.account
        target: Aim = item.point
        discount = RECIPES_BY_ABILITY[item.ability].minerals - item.minerals if item.name in OLD_MINERAL_PRICES else 0
        if item.point and "gas_building" in UNITS[item.name].traits:
            target = placement.geyser_at(self.game, item.point)
        account.minerals += discount
        if self.command(maker, item.ability, target) != Result.Success:
            account.minerals -= discount
            return False
        del self.waiting[index]
        if item.method is Method.BUILD and item.point:
            self.await_site(index, item.name, item.point)
        else:
            self.starts[index] = self.game.loop
        return True

    def await_site(self, index: int, name: str, site: Point) -> None:
        """A structure has started when it stands there."""
        for unit in self.game.units_near(site, 0):
            if unit.type.name.removesuffix("Rich") == name:
                self.starts[index] = unit.born_loop
                del self.builders[index]
                return
        self.game.after(STEP_LOOPS, self.await_site, index, name, site)

    def maker_for(self, index: int, item: Item) -> SimUnit | None:
        """One that can begin it now, with the supply for it."""
        recipe = RECIPES_BY_ABILITY.get(item.ability)
        if recipe and recipe.supply and self.player.account.supply_used + recipe.supply > self.player.supply_cap:
            return None
        if item.method is Method.BUILD:
            makers = [unit] if (unit := self.game.find(self.builders.get(index, 0))) else []
        else:
            makers = self.own(*ABILITIES[item.ability].units)
            makers = [unit for unit in makers if not item.maker or math.dist(unit.position, item.maker) < 1.5]
            makers = [unit for unit in makers if unit.order_count < unit.production_lines]
        ability = ABILITIES[item.ability].id
        return next((unit for unit in makers if ability in queries.abilities(self.game, unit, True)), None)

    def send_builder(self, index: int, site: Point, wait: int) -> None:
        """The nearest free worker sets off in time to be there."""
        if self.game.find(self.builders.get(index, 0)):
            return
        workers = [unit for unit in self.workers() if not unit.order_count or self.gathers(unit) == Resource.MINERALS]
        worker = min(workers, key=lambda unit: math.dist(unit.position, site) + 3 * unit.carried, default=None)
        if worker is None or 3 * math.dist(worker.position, site) / worker.stats.speed < wait:
            return
        goal = self.game.ground.free_spot(site)
        if queries.pathing(self.game, worker, goal) / worker.stats.speed + WALKING_MARGIN_LOOPS >= wait:
            self.builders[index] = worker.tag
            self.command(worker, "MOVE", site)

    def use_energy(self) -> None:
        """MULEs and chrono boosts when the player used them, and an inject whenever a queen can."""
        if self.mules and self.mules[0] <= self.game.loop:
            for orbital in self.own("OrbitalCommand"):
                fields = [field for hall in self.halls() for field in bases.mineral_fields(self.game, hall.position)]
                field = max(fields, key=lambda field: field.contents)
                if self.command(orbital, "CALLDOWNMULE_CALLDOWNMULE", field) == Result.Success:
                    self.mules.pop(0)
                    break
        if self.boosts and self.boosts[0][0] <= self.game.loop:
            for target in self.game.units_near(self.boosts[0][1], 0):
                if any(self.command(n, "EFFECT_CHRONOBOOSTENERGYCOST", target) == Result.Success for n in self.halls()):
                    self.boosts.pop(0)
                    break
        for queen in self.own("Queen"):
            if queen.energy >= ABILITIES["EFFECT_INJECTLARVA"].energy and not queen.order_count:
                hall = min(self.halls(), key=lambda hall: math.dist(hall.position, queen.position))
                self.command(queen, "EFFECT_INJECTLARVA", hall)

    def repeat_losses(self) -> None:
        if self.losses and self.losses[0][0] <= self.game.loop:
            for unit in self.own(self.losses.pop(0)[1]):
                if not unit.stats.worker or self.gathers(unit) == Resource.MINERALS:
                    self.game.roster.kill(unit)
                    break

    def halls(self) -> list[SimUnit]:
        return [unit for unit in self.player.units.values() if unit.ideal_harvesters and unit.stats.townhall]

    def workers(self) -> list[SimUnit]:
        """A drone that has become a structure is hidden and has no order."""
        workers = (unit for unit in self.own("SCV", "Probe", "Drone") if unit.order_count or not unit.hidden)
        return [unit for unit in workers if unit.tag not in self.builders.values()]

    def gathers(self, worker: SimUnit) -> int:
        order, slots = worker.orders[0], self.game.roster.slots
        if not worker.order_count or order.task not in (OrderTask.GATHER, OrderTask.RETURN):
            return Resource.NONE
        return slots[order.target if order.task == OrderTask.GATHER else worker.resource].stats.holds

    def employ_workers(self) -> None:
        """As many on gas as the real income implies. The rest mine, and leave a full base for one with room."""
        workers, slots = self.workers(), self.game.roster.slots
        gases = [unit for unit in self.player.units.values() if unit.stats.holds == Resource.VESPENE and unit.is_ready]
        when = self.game.loop + GAS_LAG_LOOPS + np.array([-80, 0, 80])
        rate = np.interp(when, self.opening.loops, self.opening.stats["vespene_rate"]).mean()
        wanted = min(round(rate / GAS_PER_WORKER_MINUTE), sum(gas.ideal_harvesters for gas in gases))
        on_gas = [unit for unit in workers if self.gathers(unit) == Resource.VESPENE]
        miners = [unit for unit in workers if self.gathers(unit) == Resource.MINERALS and not unit.carried]
        movers = [unit for unit in workers if not unit.order_count]
        soon = [item for item in self.waiting.values() if item.start < self.game.loop + GRACE_LOOPS]
        if len(on_gas) > wanted and sum(item.vespene for item in soon) <= self.player.account.vespene:
            movers += [unit for unit in on_gas if not unit.carried and not unit.hidden][:1]
        elif len(on_gas) < wanted and miners:
            gas = min(gases, key=lambda gas: gas.assigned_harvesters)
            self.command(min(miners, key=lambda unit: math.dist(unit.position, gas.position)), "HARVEST_GATHER", gas)
        halls = self.halls()
        roomy = [hall for hall in halls if hall.assigned_harvesters < hall.ideal_harvesters]
        for hall in halls:
            if not hall.rallies[rallies.FOR_WORKERS].present:
                self.command(hall, "RALLY_WORKERS", bases.mineral_fields(self.game, hall.position)[0])
            if roomy and hall.assigned_harvesters > hall.ideal_harvesters:
                local = [unit for unit in miners if slots[unit.resource].townhalls[1] == hall.slot]
                movers += [unit for unit in local if not unit.harvest_loops and unit.tag not in self.busy][:1]
        for worker in movers:
            hall = min(roomy or halls, key=lambda hall: math.dist(hall.position, worker.position))
            fields = bases.mineral_fields(self.game, hall.position)
            load = [sum(other.resource == field.slot for other in workers) for field in fields]
            self.command(worker, "HARVEST_GATHER", fields[load.index(min(load))])
