"""Carries out the tactical layer's missions, unit by unit."""

import math
from collections.abc import Mapping
from dataclasses import replace

from ..faults import Faults, name_of
from ..geometry import Point
from ..goals import Mission, Mode
from ..tactical.squads import anchor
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

    def __call__(self, scene: Scene, missions: list[Mission]) -> None:
        view = scene.view
        marches = view.loop >= self._marched_loop + MARCH_LOOPS
        enemies = enemies_near(view)
        if marches:
            self._marched_loop, self._posts = view.loop, {}
        elif not enemies:
            return
        dangerous = hazards(view)
        parties = [party for mission in missions if (party := self._party(scene, mission, dangerous))]
        fighters = [fighter for party in parties for fighter in party.fighters]
        if field := find_contacts(view, fighters, enemies):
            choose_targets(field, fighters, view.step_loops)
        for party in parties:
            if marches:
                self._posts |= self._formations.posts(view, party.fighters[0].mission, party)
            party.posts = self._posts
        first = (dodge,) if dangerous else ()
        for fighter in fighters:
            if marches or fighter.field:
                for behaviour in (*first, *self._behaviours.get(fighter.unit.kind.name, ()), *USUAL):
                    try:
                        if behaviour(fighter, scene):
                            break
                    except Exception:
                        self._faults.note(name_of(behaviour))

    def _party(self, scene: Scene, mission: Mission, dangerous: list[Hazard]) -> Party | None:
        view, jobs, busy_until = scene.view, scene.roster.jobs, scene.roster.busy_until
        units = [view.own[tag] for tag in mission.tags if tag in view.own and tag not in jobs]
        units = [unit for unit in units if unit.kind.is_army and view.loop >= busy_until.get(unit.tag, 0)]
        if not units:
            return None
        party = Party(units, anchor(units), self._claims, dangerous)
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
