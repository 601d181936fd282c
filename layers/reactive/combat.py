"""Carries out the tactical layer's missions, unit by unit."""

import math
from collections.abc import Mapping
from dataclasses import replace

from ..army import anchor
from ..faults import Faults, name_of
from ..geometry import Point
from ..goals import Mission, Mode
from ..unit import supply
from ..view import View
from .claims import Claims
from .contact import Fighter, Party, enemies_near, find_contacts
from .formation import Formations
from .hazards import Hazard, hazards
from .micro import USUAL, Behaviour, dodge
from .routes import Router
from .scene import Scene
from .targeting import choose_targets

MARCH_LOOPS = 16
"""A unit with no enemy near is looked at only this often."""

MELEE_LEASH_SHARE = 0.45
"""Melee units are fast, and would otherwise meet the enemy alone."""


class Combat:
    def __init__(self, behaviours: Mapping[str, tuple[Behaviour, ...]], faults: Faults) -> None:
        self._behaviours = behaviours
        self._faults = faults
        self._marched_loop = -MARCH_LOOPS
        self._router = Router()
        self._formations = Formations()
        self._claims = Claims()
        self._posts: dict[int, Point] = {}
        self._keepers: dict[int, tuple[Behaviour, Mission]] = {}
        """For each unit that a behaviour has taken, that behaviour and the mission that the unit was on."""

    def __call__(self, scene: Scene, missions: list[Mission]) -> None:
        view, taken = scene.view, scene.roles.taken
        marches = view.loop >= self._marched_loop + MARCH_LOOPS
        enemies = enemies_near(view)
        if marches:
            self._marched_loop, self._posts = view.loop, {}
        elif not enemies:
            return
        dangerous = hazards(view)
        parties = [party for mission in missions if (party := self._party(scene, mission, dangerous))]
        keepers = self._keepers = {tag: kept for tag, kept in self._keepers.items() if tag in taken}
        parties += [party for _, last in keepers.values() if (party := self._party(scene, last, dangerous, True))]
        fighters = [fighter for party in parties for fighter in party.fighters]
        if field := find_contacts(view, fighters, enemies):
            choose_targets(field, fighters, view.step_loops)
        for party in parties:
            if marches:
                self._posts |= self._formations.posts(view, party.fighters[0].mission, party)
            party.posts = self._posts
        first = (dodge,) if dangerous else ()
        for fighter in fighters:
            if not (marches or fighter.field):
                continue
            tag = fighter.unit.tag
            if tag in keepers:
                behaviours = keepers[tag][:1]
            else:
                behaviours = () if tag in taken else (*first, *self._behaviours.get(fighter.unit.kind.name, ()), *USUAL)
            for behaviour in behaviours:
                try:
                    has_acted = behaviour(fighter, scene)
                except Exception:
                    has_acted = False
                    self._faults.note(name_of(behaviour))
                if tag in taken:
                    keepers.setdefault(tag, (behaviour, replace(fighter.mission, tags=(tag,))))
                if has_acted or tag in taken:
                    break

    def _party(self, scene: Scene, mission: Mission, dangerous: list[Hazard], is_taken: bool = False) -> Party | None:
        view, busy_until = scene.view, scene.busy_until
        busy = () if is_taken else view.roles.busy
        units = [view.own[tag] for tag in mission.tags if tag in view.own and tag not in busy]
        units = [unit for unit in units if unit.kind.is_army and view.loop >= busy_until.get(unit.tag, 0)]
        if not units:
            return None
        party = Party(view, units, anchor(units), self._claims, dangerous)
        leash = 4 + 0.6 * math.sqrt(supply(units))
        if mission.mode in (Mode.SCOUT, Mode.FLEE):
            mission = replace(mission, target=self._safe_waypoint(view, party, mission))
        melee_leash = MELEE_LEASH_SHARE * leash if mission.mode == Mode.FIGHT else leash
        party.fighters = [Fighter(unit, mission, party, melee_leash if unit.kind.is_melee else leash) for unit in units]
        return party

    def _safe_waypoint(self, view: View, party: Party, mission: Mission) -> Point:
        """A scout avoids every enemy that we know of, and a retreat those that stand near its way just now."""
        enemies = view.enemy_army + view.enemy_defences if mission.mode == Mode.SCOUT else view.fresh_fighters
        flies = all(unit.kind.is_flying for unit in party.units)
        return self._router.waypoint(view, party.anchor, mission.target, enemies, flies=flies)
