"""What is being built: building sites, add-ons, the buildings on geysers, and warp-ins."""

import math

from ...gamedata.units import UNITS, Race, UnitType
from ..state.codes import NOBODY, OrderTask, Resource
from ..state.unit import Point, SimUnit
from . import bank, bases, larvae, orders, placement
from .battlefield import Battlefield

TUMOR_WAIT_LOOPS = 304
"""Before a new tumour can spread."""
SPREAD_TUMOR = "BUILD_CREEPTUMOR_TUMOR"


class ConstructionSites:
    def __init__(self, game: Battlefield) -> None:
        self.game = game
        self._prices: dict[int, tuple[float, float]] = {}
        self._builders: dict[int, None] = {}
        self._drones: dict[int, int] = {}
        """By the tag of a site: that of the drone inside."""
        self._warping: dict[int, tuple[float, float]] = {}
        """The price of each unit that may still be warping in, by its tag."""

    def expect(self, builder: SimUnit) -> None:
        self._builders[builder.tag] = None

    def builders(self, owner: int) -> list[SimUnit]:
        """The player's units that may be on their way to a site."""
        found = []
        for tag in list(self._builders):
            unit = self.game.find(tag)
            if unit is None or OrderTask.APPROACH not in [order.task for order in orders.listed(unit)]:
                del self._builders[tag]
            elif unit.owner == owner:
                found.append(unit)
        return found

    def begin(
        self, kind: UnitType, owner: int, point: Point, loops: float = 0, price: tuple[float, float] = (0, 0)
    ) -> SimUnit | None:
        """Begin a structure, or with no `loops` make it whole."""
        game = self.game
        geyser = placement.geyser_at(game, point) if "gas_building" in kind.traits else None
        if geyser:
            point = geyser.position
            kind = UNITS.get(f"{kind.name}Rich", kind) if geyser.stats.rich else kind
        site = game.roster.spawn(kind, owner, point, build_loops=loops)
        if site is None:
            return None
        if geyser:
            site.partner, geyser.partner, site.contents = geyser.slot, site.slot, geyser.contents
        if loops:
            self._prices[site.tag] = price
        else:
            self._put_to_use(site)
        if kind.name == "NydusCanal":
            for player in game.players.values():
                if player.id != owner:
                    player.alerts.append("NydusWormDetected")
        return site

    def absorb(self, site: SimUnit, drone: SimUnit) -> None:
        """The drone stays inside, taking no supply, and comes out again if the site is cancelled."""
        orders.clear(self.game, drone)
        drone.hidden, drone.container = True, site.slot
        self._drones[site.tag] = drone.tag
        self.game.roster.refresh(drone)

    def cancel(self, site: SimUnit) -> None:
        game = self.game
        bank.refund(game.players[site.owner], *self._prices.get(site.tag, (0, 0)), bank.CANCEL_REFUND)
        drone = game.find(self._drones.pop(site.tag, 0))
        game.roster.remove(site)
        if drone:
            drone.hidden, drone.container = False, NOBODY
            game.roster.refresh(drone)
            game.roster.teleport(drone, drone.position)

    def warp_in(self, unit: SimUnit, price: tuple[float, float]) -> None:
        self._warping[unit.tag] = price
        self.game.after(unit.build_loops, self._end_warp_in, unit.tag)

    def drop_unpowered_warp_ins(self) -> None:
        """A unit that loses power while it warps in is called off and refunded."""
        game = self.game
        for unit in filter(None, map(game.find, self._warping)):
            if not unit.is_ready and not game.power.covering(unit.owner, unit.position):
                bank.refund(game.players[unit.owner], *self._warping[unit.tag])
                game.roster.remove(unit)

    def on_built(self, site: SimUnit) -> None:
        """Also for a unit that has warped in or merged."""
        game, kind = self.game, site.type
        builder = game.slots[site.harvester] if site.harvester != NOBODY else None
        site.harvester = NOBODY
        self._release_builders(site)
        game.roster.finish(site)
        self._put_to_use(site)
        if builder and builder.alive and builder.order_count == 0 and site.stats.holds == Resource.VESPENE:
            orders.give(game, builder, orders.order_at(OrderTask.GATHER, builder.stats.gather_ability, site))
        if kind.is_structure:
            alert = "AddOnComplete" if "addon" in kind.traits else "BuildingComplete"
        else:
            alert = "MergeComplete" if kind.name == "Archon" else "WarpInComplete"
        game.players[site.owner].alerts.append(alert)

    def on_removed(self, unit: SimUnit) -> None:
        game = self.game
        if not unit.is_ready:
            self._release_builders(unit)
        game.creep.remove_source(unit.tag)
        if unit.partner != NOBODY:
            partner = game.slots[unit.partner]
            if "addon" in unit.type.traits:
                partner.addon, partner.production_lines = NOBODY, 1
            else:
                partner.partner = NOBODY
        self.detach(unit)
        if unit.type.is_townhall:
            for other in game.units_near(unit.position, bases.BASE_RADIUS):
                if other.partner == unit.slot:
                    other.partner = NOBODY
                    if other.type is larvae.LARVA:
                        game.roster.remove(other)
        if unit.stats.holds == Resource.MINERALS:
            for player in game.players.values():
                bases.share_out_fields(game, player)

    def attach(self, host: SimUnit) -> None:
        """Join a structure to the add-on beside it, which becomes that structure's kind of add-on."""
        place = placement.addon_site(host.position)
        for addon in self.game.units_near(place, 0):
            if "addon" in addon.type.traits and addon.owner == host.owner and math.dist(addon.position, place) < 0.1:
                kind = UNITS.get(host.type.name + addon.type.counts_as[-1])
                if kind:
                    host.addon, addon.partner = addon.slot, host.slot
                    host.production_lines = 2 if "reactor" in kind.traits and addon.is_ready else 1
                    if addon.type is not kind:
                        self.game.roster.transform(addon, kind)

    def detach(self, host: SimUnit) -> None:
        """An add-on left behind becomes a plain one, and gives up its research. One not yet finished is lost."""
        if host.addon == NOBODY:
            return
        game = self.game
        addon = game.slots[host.addon]
        host.addon, host.production_lines, addon.partner = NOBODY, 1, NOBODY
        if not addon.is_ready:
            game.roster.remove(addon)
        elif addon.alive:
            while addon.order_count:
                orders.drop(game, addon, addon.order_count - 1)
            game.roster.transform(addon, UNITS[addon.type.counts_as[-1]])

    def _end_warp_in(self, tag: int) -> None:
        self._warping.pop(tag, None)

    def _release_builders(self, site: SimUnit) -> None:
        """Building has ended, one way or the other: let go of those who worked on it."""
        game = self.game
        self._prices.pop(site.tag, None)
        if drone := game.find(self._drones.pop(site.tag, 0)):
            game.roster.remove(drone)
        if site.type.race is Race.TERRAN and site.owner in game.players:
            for unit in game.players[site.owner].units.values():
                for index in range(unit.order_count - 1, -1, -1):
                    order = unit.orders[index]
                    if order.target == site.slot and order.task in (OrderTask.CONSTRUCT, OrderTask.CHANNEL):
                        orders.pop(game, unit, index)

    def _put_to_use(self, structure: SimUnit) -> None:
        game, kind = self.game, structure.type
        if structure.stats.holds == Resource.VESPENE and structure.contents:
            structure.ideal_harvesters = bases.WORKERS_A_GEYSER
        elif "addon" in kind.traits and structure.partner != NOBODY:
            self.attach(game.slots[structure.partner])
        elif "CreepTumor" in kind.counts_as:
            game.roster.transform(structure, UNITS["CreepTumorBurrowed"])
            game.cooldowns.start(structure, SPREAD_TUMOR, TUMOR_WAIT_LOOPS)
        elif kind.name == "Gateway":
            game.order(structure, "MORPH_WARPGATE")
