"""Turns the name of a unit, structure or upgrade into an order, and keeps count of the money meanwhile."""

from ...gamedata.production import RECIPES_BY_PRODUCT, Method, Recipe
from ...gamedata.units import UNITS, UnitType
from ...gamedata.upgrades import UPGRADES, Upgrade
from ..state.unit import SimUnit
from .group import UnitGroup, place_of
from .kinds import KINDS, CombatRole
from .mining import spare_workers
from .placement import BuildingPlacer
from .state import ComputerState

SEARCH_PAUSE_LOOPS = 112
"""After finding no place for a structure."""
BLOCKED_PAUSE_LOOPS = 900
"""After an add-on is refused, so that its structure trains meanwhile."""
SHORTEST_TURN_LOOPS = 24


class Purchases:
    def __init__(self, state: ComputerState) -> None:
        self._state = state
        self._placer = BuildingPlacer(state)
        self._warp_loops: dict[int, float] = {}
        self._no_place_until: dict[str, int] = {}
        self.begin(state.terrain.home)

    def begin(self, rally: complex) -> None:
        """The game takes the money only at its next step, so a turn's purchases are added up here."""
        account = self._state.player.account
        self.minerals, self.vespene = account.minerals, account.vespene
        self.supply = self._state.player.supply_cap - account.supply_used
        self._rally = rally
        self._kept: set[int] = set()
        self._planned: list[tuple[UnitType, complex]] = []

    def lacks_place(self, name: str) -> bool:
        return self._no_place_until.get(name, 0) > self._state.game.loop

    def buy(self, name: str, *, anywhere: bool = False) -> bool:
        """Whether it was ordered. If only money is lacking, its price is set aside from this turn's other purchases.

        A town hall goes to a new base, unless `anywhere` is set.
        """
        patch = self._state.game.patch
        if name in UPGRADES:
            return self._research(patch.upgrades[name])
        for way in RECIPES_BY_PRODUCT[name]:
            recipe = patch.production[way.ability]
            if recipe.method is Method.MODE or recipe.supply > max(self.supply, 0) or self.lacks_place(name):
                continue
            if self._state.player.has(recipe.requires) and (makers := self._makers(recipe)):
                return self._affords_or_saves(recipe) and self._make(recipe, makers, anywhere)
        return False

    def _research(self, upgrade: Upgrade) -> bool:
        state = self._state
        labs = [lab for name in upgrade.researched_at for lab in state.own.named(name)]
        lab = next((each for each in labs if self._is_free(each) and not each.order_count), None)
        if lab is None or not state.player.has(upgrade.requires):
            return False
        if not (self._affords_or_saves(upgrade) and state.order(upgrade.ability, [lab])):
            return False
        self._deduct(upgrade)
        state.own.counts[upgrade.name] += 1
        return True

    def _makers(self, recipe: Recipe) -> list[SimUnit]:
        state = self._state
        if recipe.method is Method.BUILD:
            return state.own.workers
        makers = [unit for name in recipe.makers for unit in state.own.named(name) if self._is_free(unit)]
        if recipe.method is Method.WARP:
            return [gate for gate in makers if self._warp_loops.get(gate.tag, 0) <= state.game.loop]
        if recipe.method is Method.TRAIN:
            free = [unit for unit in makers if self._has_free_line(unit)]
            fitting = [unit for unit in free if self._has_techlab(unit) == recipe.needs_techlab]
            return fitting if recipe.needs_techlab else fitting or free
        if not UNITS[recipe.product].is_structure:
            return [unit for unit in makers if not unit.engaged_tag and unit.tag not in state.reserved]
        makers = [unit for unit in makers if unit.addon < 0]
        idle = [unit for unit in makers if not unit.order_count]
        # An add-on or a morph waits for an empty queue, so nothing more may join that queue.
        self._kept.update(unit.tag for unit in (idle or makers)[:1])
        return idle

    def _make(self, recipe: Recipe, makers: list[SimUnit], anywhere: bool) -> bool:
        state, product = self._state, UNITS[recipe.product]
        target: SimUnit | complex | None = None
        if recipe.method in (Method.BUILD, Method.WARP) and (target := self._target(recipe, anywhere)) is None:
            return False
        if recipe.method is Method.BUILD and target is not None:
            place = place_of(target) if isinstance(target, SimUnit) else target
            makers = UnitGroup(spare_workers(state)).nearest(place)
            self._planned.append((product, place))
        if not state.order(recipe.ability, makers[:1], target):
            if recipe.method is Method.ADDON:
                self._no_place_until[product.name] = state.game.loop + BLOCKED_PAUSE_LOOPS
            return False
        if recipe.method is Method.WARP:
            self._warp_loops[makers[0].tag] = state.game.loop + recipe.cooldown_loops + 1
        self._deduct(recipe)
        self.supply -= recipe.supply
        state.own.counts[product.name] += recipe.count
        if KINDS[product.id].role is CombatRole.SOLDIER:
            is_morph = recipe.method is Method.MORPH
            state.own.army_value += (
                recipe.minerals + recipe.vespene if is_morph else KINDS[product.id].value * recipe.count
            )
        return True

    def _target(self, recipe: Recipe, anywhere: bool) -> SimUnit | complex | None:
        product = UNITS[recipe.product]
        target: SimUnit | complex | None
        if recipe.method is Method.WARP:
            return self._placer.for_warp(recipe, self._rally)
        if "gas_building" in product.traits:
            target = self._placer.free_geyser()
        elif product.is_townhall and not anywhere:
            target = base.place if (base := self._placer.free_base()) else None
        else:
            target = self._placer.for_structure(product, self._planned)
        if target is None:
            self._no_place_until[product.name] = self._state.game.loop + SEARCH_PAUSE_LOOPS
        return target

    def _is_free(self, unit: SimUnit) -> bool:
        unused = unit.tag not in self._state.ordered and unit.tag not in self._kept
        return unused and unit.build_progress >= 1 and (unit.powered or not unit.stats.needs_power)

    def _has_free_line(self, unit: SimUnit) -> bool:
        """Or will have before its next turn."""
        if unit.addon >= 0 and not self._state.game.roster.slots[unit.addon].is_ready:
            return False
        lines, first = max(unit.production_lines, 1), unit.orders[0]
        soon = max(self._state.level.reaction_loops, SHORTEST_TURN_LOOPS)
        ending = unit.order_count == lines and first.shows_progress and first.loops - first.progress <= soon
        return unit.order_count < lines or ending

    def _has_techlab(self, unit: SimUnit) -> bool:
        return unit.addon >= 0 and "techlab" in self._state.game.roster.slots[unit.addon].type.traits

    def _affords_or_saves(self, price: Recipe | Upgrade) -> bool:
        if self.minerals >= price.minerals and self._has_gas(price):
            return True
        self._deduct(price)
        return False

    def _has_gas(self, price: Recipe | Upgrade) -> bool:
        return not price.vespene or self.vespene >= price.vespene

    def _deduct(self, price: Recipe | Upgrade) -> None:
        # Minerals are not held back for what waits on gas.
        if self._has_gas(price):
            self.minerals -= price.minerals
        self.vespene -= price.vespene
