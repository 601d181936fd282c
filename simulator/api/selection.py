"""The units that a client has selected, its control groups, and the panel that shows them."""

from collections.abc import Iterable

from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import ui_pb2 as ui

from ...gamedata.abilities import ABILITIES_BY_ID
from ...gamedata.production import RECIPES_BY_ABILITY
from ...gamedata.units import UNITS
from ..engine import orders
from ..engine.player import Player
from ..state.unit import SimUnit

GROUPS = 10
Group, Idle, Multi = ui.ActionControlGroup, ui.ActionSelectIdleWorker, ui.ActionMultiPanel


class UnitSelection:
    """Only the player's own units can be selected."""

    def __init__(self, player: Player) -> None:
        self._player = player
        self.tags: list[int] = []
        self._groups: list[list[int]] = [[] for _ in range(GROUPS)]

    def units(self, tags: Iterable[int] | None = None) -> list[SimUnit]:
        """Those of the tags, or of the selection, that are still there."""
        own = self._player.units
        return [own[tag] for tag in (self.tags if tags is None else tags) if tag in own and not own[tag].hidden]

    def choose(self, units: Iterable[SimUnit], *, add: bool = False) -> bool:
        """With nothing to choose, the selection stays."""
        tags = [unit.tag for unit in units]
        if tags:
            self.tags = list(dict.fromkeys(self.tags + tags if add else tags))
        return bool(tags)

    def drop(self, units: Iterable[SimUnit]) -> bool:
        dropped = {unit.tag for unit in units}
        self.tags = [tag for tag in self.tags if tag not in dropped]
        return True

    def press(self, action: ui.ActionUI) -> bool:
        """Carry out a button that changes the selection or a group. False where it does not apply."""
        own = self.units(self._player.units)
        match action.WhichOneof("action"):
            case "select_army":
                return self.choose(filter(_is_army, own), add=action.select_army.selection_add)
            case "select_warp_gates":
                gates = (unit for unit in own if unit.type.name == "WarpGate")
                return self.choose(gates, add=action.select_warp_gates.selection_add)
            case "select_larva":
                hatcheries = {unit.slot for unit in self.units()}
                larvae = [unit for unit in own if unit.type.name == "Larva"]
                return self.choose([larva for larva in larvae if larva.partner in hatcheries] or larvae)
            case "select_idle_worker":
                how = action.select_idle_worker.type
                idle = [unit for unit in own if unit.type.is_worker and not unit.order_count]
                if how in (Idle.Set, Idle.Add):
                    idle = sorted(idle, key=lambda unit: unit.tag in self.tags)[:1]
                return self.choose(idle, add=how in (Idle.Add, Idle.AddAll))
            case "multi_panel":
                return self._pick(action.multi_panel)
            case "control_group":
                return self._group(action.control_group)
        return False

    def describe(self, panels: ui.ObservationUI) -> None:
        panels.SetInParent()
        for index, tags in enumerate(self._groups):
            if members := self.units(tags):
                panels.groups.add(control_group_index=index, leader_unit_type=members[0].type_id, count=len(members))
        units = self.units()
        if len(units) > 1:
            panels.multi.units.extend(map(_info, units))
        elif units:
            self._describe_one(panels, units[0])

    def _describe_one(self, panels: ui.ObservationUI, unit: SimUnit) -> None:
        queue = [order for order in orders.listed(unit) if order.shows_progress]
        if queue:
            panels.production.unit.CopyFrom(_info(unit))
            for order in queue:
                progress = order.progress / max(order.loops, 1)
                panels.production.production_queue.add(ability_id=order.ability, build_progress=progress)
                if recipe := RECIPES_BY_ABILITY.get(ABILITIES_BY_ID[order.ability].name):
                    product = UNITS[recipe.product].id
                    panels.production.build_queue.add(
                        unit_type=product, player_relative=raw.Self, build_progress=progress
                    )
        elif unit.passenger_count:
            panels.cargo.unit.CopyFrom(_info(unit))
            by_slot = {other.slot: other for other in self._player.units.values()}
            aboard = (by_slot[slot] for slot in unit.passengers[: unit.passenger_count] if slot in by_slot)
            panels.cargo.passengers.extend(map(_info, aboard))
            panels.cargo.slots_available = unit.stats.cargo_space
        else:
            single, stats = panels.single, unit.stats
            single.unit.CopyFrom(_info(unit))
            single.attack_upgrade_level, single.armor_upgrade_level = stats.attack_level, stats.armor_level
            single.shield_upgrade_level = stats.shield_level
            single.buffs.extend(buff.id for buff in unit.buffs[: unit.buff_count])

    def _pick(self, click: ui.ActionMultiPanel) -> bool:
        units = self.units()
        if not 0 <= click.unit_index < len(units):
            return False
        clicked = [units[click.unit_index]]
        if click.type in (Multi.SelectAllOfType, Multi.DeselectAllOfType):
            clicked = [unit for unit in units if unit.type_id == clicked[0].type_id]
        return self.choose(clicked) if click.type in (Multi.SingleSelect, Multi.SelectAllOfType) else self.drop(clicked)

    def _group(self, press: ui.ActionControlGroup) -> bool:
        index = press.control_group_index
        if index >= GROUPS:
            return False
        if press.action == Group.Recall:
            return self.choose(self.units(self._groups[index]))
        if press.action in (Group.SetAndSteal, Group.AppendAndSteal):
            self._groups = [[tag for tag in tags if tag not in self.tags] for tags in self._groups]
        kept = self._groups[index] if press.action in (Group.Append, Group.AppendAndSteal) else []
        self._groups[index] = list(dict.fromkeys(kept + self.tags))
        return True


def _is_army(unit: SimUnit) -> bool:
    return unit.type.supply > 0 and not unit.type.is_worker and not unit.stats.structure


def _info(unit: SimUnit) -> ui.UnitInfo:
    return ui.UnitInfo(
        unit_type=unit.type_id,
        player_relative=raw.Self,
        health=int(unit.health),
        shields=int(unit.shields),
        energy=int(unit.energy),
        max_health=int(unit.stats.health),
        max_shields=int(unit.stats.shields),
        max_energy=int(unit.stats.energy),
        transport_slots_taken=unit.cargo_used,
        build_progress=0 if unit.is_ready else unit.build_progress,
    )
