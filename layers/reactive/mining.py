"""Saturation and gas: every worker with no other job has a post, and is kept to it."""

import math
from collections import Counter
from dataclasses import dataclass

from ...common.immutable import Immutable
from ..cover import cut_off_townhalls
from ..geometry import Point, near_any, nearest, towards, within
from ..roles import Role
from ..terrain import Base
from ..unit import Unit
from ..view import View
from .evacuation import closed_townhalls, enemy_army, is_overrun
from .hazards import hazards
from .scene import CARRYING, Scene
from .speed_mining import SpeedMining

MISSING_LOOPS = 200
"""A worker in a gas building is not listed. One that stays away for longer is gone."""

FIELD_REACH = 1.35
"""From a field's centre to where a worker stands to mine it."""


@dataclass(slots=True)
class Workplace(Immutable):
    resource: Unit
    townhall: Unit | None
    is_gas: bool
    places: int
    stand: Point | None = None
    """Where to mine it from, if that spot is clear."""


class Mining:
    def __init__(self) -> None:
        self._workplaces: dict[Point, Workplace] = {}
        self._posts: dict[int, Point] = {}
        self._loads: Counter[Point] = Counter()
        self._seen_loops: dict[int, int] = {}
        self._stands: dict[tuple[Point, int], Point | None] = {}
        self._speed = SpeedMining()
        self._balanced_loop = self._worked_loop = -math.inf
        self._gas_is_wanted = True
        self._overrun: list[Base] = []

    def __call__(self, scene: Scene) -> None:
        view, settings = scene.view, scene.settings.mining
        hurries = self._speed.is_on and view.step_loops <= 4 and view.worker_count <= settings.most_speed_miners
        if not hurries and view.loop < self._worked_loop + settings.check_loops and not view.dead:
            return
        factor = settings.settled_factor if _is_settled(view) else 1
        every_loops = settings.check_loops if view.is_attacked else factor * settings.balance_loops
        if view.loop >= self._balanced_loop + every_loops or self._has_lost_a_workplace(view):
            self._balanced_loop = view.loop
            self._workplaces = self._find_workplaces(view, scene.goal.rally)
            self._balance(scene, scene.free(view.workers))
        elif view.loop < self._worked_loop + factor * settings.check_loops:
            if hurries:
                self._work_all(scene, self._about_to_brake(scene), hurries)
            return
        self._worked_loop = view.loop
        self._work_all(scene, view.workers, hurries)

    def _about_to_brake(self, scene: Scene) -> list[Unit]:
        """The workers that speed mining may have an order for. While it is on trial, it times every one's trip."""
        view, (least, most) = scene.view, scene.settings.mining.braking_cells
        if self._speed.is_on_trial or view.observation.player_common.idle_worker_count:
            return view.workers
        workers = []
        for worker in view.workers:
            place = self._workplaces.get(self._posts.get(worker.tag, 0))
            if place and place.stand and (townhall := place.townhall):
                to_townhall = abs(worker.pos - townhall.pos) - townhall.kind.type.radius - worker.kind.type.radius
                if least < to_townhall < most or least < abs(worker.pos - place.stand) < most:
                    workers.append(worker)
        return workers

    def _work_all(self, scene: Scene, workers: list[Unit], hurries: bool) -> None:
        for worker in scene.free(workers):
            if post := self._posts.get(worker.tag):
                self._work(scene, worker, self._workplaces[post], hurries)

    def _has_lost_a_workplace(self, view: View) -> bool:
        return bool(view.dead) and any(
            place.resource.tag in view.dead or (place.townhall and place.townhall.tag in view.dead)
            for place in self._workplaces.values()
        )

    def _work(self, scene: Scene, worker: Unit, place: Workplace, hurries: bool) -> None:
        orders, abilities = worker.proto.orders, worker.kind.abilities
        last = orders[-1] if orders else None
        ability = last.ability_id if last else 0
        is_returning, is_gathering = ability == abilities["HARVEST_RETURN"], ability == abilities["HARVEST_GATHER"]
        if self._overrun and within(self._overrun, worker.pos, scene.settings.mining.evacuate_radius):
            # Neither its load nor a field that it likes better may keep it there.
            if not (last and is_gathering and last.target_unit_tag == place.resource.tag):
                scene.commands.give(worker, "HARVEST_GATHER", place.resource)
        elif last and (is_returning or (is_gathering and last.target_unit_tag == place.resource.tag)):
            if hurries and place.stand and place.townhall:
                self._speed.hurry(scene, worker, is_returning, place.resource, place.stand, place.townhall)
        elif last and is_gathering:
            if not self._may_roam(place, last.target_unit_tag):
                scene.commands.give(worker, "HARVEST_GATHER", place.resource)
        elif hurries and len(orders) == 2 and orders[0].ability_id == abilities["MOVE"]:
            return  # A hurried worker's second order can show as a move until it takes effect.
        elif worker.has_buff(*CARRYING) and place.townhall and abs(worker.pos - place.townhall.pos) < 12:
            scene.commands.give(worker, "HARVEST_RETURN")
        else:
            scene.commands.give(worker, "HARVEST_GATHER", place.resource)

    def _may_roam(self, place: Workplace, target: int) -> bool:
        """A third worker on a field finds a free one best by itself. In the fog, a field's tag cannot be told."""
        if place.townhall is None:
            return all(other.resource.tag != target or other.townhall is None for other in self._workplaces.values())
        if place.is_gas or self._loads[place.resource.pos] <= place.places:
            return False
        neighbours = (other for other in self._workplaces.values() if other.townhall is place.townhall)
        return any(other.resource.tag == target and not other.is_gas for other in neighbours)

    def _find_workplaces(self, view: View, rally: Point) -> dict[Point, Workplace]:
        glut = view.settings.reactive.mining.gas_glut_per_worker * max(view.worker_count, 22)
        if view.vespene > view.minerals + glut:
            self._gas_is_wanted = False
        elif view.vespene < view.minerals + glut / 2:
            self._gas_is_wanted = True
        open_bases = {base: townhall for base, townhall in view.bases.items() if townhall.is_ready}
        safe = {base: townhall for base, townhall in open_bases.items() if not is_overrun(view, base, rally)}
        if not any(view.memory.mineral_fields[base] for base in safe):
            safe = open_bases
        self._overrun = [base for base in open_bases if base not in safe]
        places = []
        for base, townhall in safe.items():
            fields = view.memory.mineral_fields[base]
            places += [Workplace(field, townhall, False, 2, self._stand(view, field, base)) for field in fields]
            for building in within(view.gas_buildings, base.pos, 11):
                places += [Workplace(building, townhall, True, 3)] if building.is_ready else []
        places = _out_of_hazards(view, places)
        # A third worker on a field still brings more than a long walk does, but a fourth brings nothing.
        if safe and 3 * len(places) < view.worker_count and not _is_besieged(view):
            places += [Workplace(field, None, False, 0) for field in _far_fields(view, list(safe.values()))]
        return {place.resource.pos: place for place in places}

    def _stand(self, view: View, field: Unit, base: Base) -> Point | None:
        """Where to mine it from, unless another field is in the way."""
        fields = view.memory.mineral_fields[base]
        if (key := (field.pos, len(fields))) not in self._stands:
            spot = towards(field.pos, base.pos, FIELD_REACH)
            self._stands[key] = spot if nearest(fields, spot) is field and view.terrain.can_walk(spot) else None
        return self._stands[key]

    def _balance(self, scene: Scene, miners: list[Unit]) -> None:
        view, places = scene.view, self._workplaces
        self._seen_loops |= {worker.tag: view.loop for worker in miners}
        busy, seen_loops, gone_loop = scene.roles.busy, self._seen_loops, view.loop - MISSING_LOOPS
        posts = self._posts = {
            tag: post
            for tag, post in self._posts.items()
            if post in places and tag not in busy and seen_loops[tag] > gone_loop
        }
        fields = [place for place in places.values() if not place.is_gas]
        most_on_gas = max(0, view.worker_count - scene.settings.mining.mineral_workers_first) // 2
        most_on_gas *= (self._gas_is_wanted and scene.goal.needs_gas) or not fields
        loads = Counter(posts.values())
        for place in (place for place in places.values() if place.is_gas):
            wanted = min(place.places, most_on_gas)
            most_on_gas -= wanted
            if wanted != loads[place.resource.pos]:
                self._staff_gas(place, wanted, miners)

        loads = self._loads = Counter(posts.values())
        room = sum(max(0, place.places - loads[place.resource.pos]) for place in fields)
        army = enemy_army(view) if view.is_attacked or cut_off_townhalls(view) else []
        for worker in miners:
            post = posts.get(worker.tag)
            if post and room and not places[post].is_gas and loads[post] > places[post].places:
                loads[posts.pop(worker.tag)] -= 1
            if worker.tag not in posts and fields:
                closed = closed_townhalls(view, worker.pos, army) if army else []
                safe = [place for place in fields if place.townhall not in closed] or fields
                post = posts[worker.tag] = min(safe, key=lambda place: _cost(worker, place, loads)).resource.pos
                loads[post] += 1
                room = max(0, room - 1)
        scene.roles.reassign(Role.GAS, (tag for tag, post in posts.items() if places[post].is_gas))

    def _staff_gas(self, place: Workplace, wanted: int, miners: list[Unit]) -> None:
        posts, here = self._posts, place.resource.pos
        staff = [tag for tag, post in posts.items() if post == here]
        for tag in staff[wanted:]:
            del posts[tag]
        if len(staff) < wanted:
            spare = [one for one in miners if one.tag not in posts or not self._workplaces[posts[one.tag]].is_gas]
            spare.sort(key=lambda worker: abs(worker.pos - here) + 6 * worker.has_buff(*CARRYING))
            posts |= {worker.tag: here for worker in spare[: wanted - len(staff)]}


def _is_settled(view: View) -> bool:
    """Whether the economy is past speed mining, nothing attacks it, and no worker is idle."""
    is_large = view.worker_count > view.settings.reactive.mining.most_speed_miners
    return is_large and not view.observation.player_common.idle_worker_count and not view.is_attacked


def _is_besieged(view: View) -> bool:
    return bool(near_any(enemy_army(view), view.townhalls, view.settings.reactive.mining.siege_radius))


def _cost(worker: Unit, place: Workplace, loads: Counter[Point]) -> float:
    """Free places come first, then the nearest base, and within it the emptiest and closest field."""
    field = place.resource.pos
    trip = abs(field - place.townhall.pos) if place.townhall else 0
    crowding = 200 * max(0, loads[field] + 1 - place.places)
    return crowding + 3 * loads[field] + trip + 0.5 * abs(worker.pos - field)


def _out_of_hazards(view: View, places: list[Workplace]) -> list[Workplace]:
    for hazard in (hazard for hazard in hazards(view) if hazard.lasts):
        places = [place for place in places if abs(place.resource.pos - hazard.pos) > hazard.radius + FIELD_REACH]
    return places


def _far_fields(view: View, townhalls: list[Unit]) -> list[Unit]:
    """Those of the nearest base without a townhall, and with no enemy known at it."""
    held = [base for base, townhall in view.bases.items() if townhall.is_ready] + view.enemy_bases
    free = [base for base in view.terrain.bases if base not in held and view.memory.mineral_fields[base]]
    free = [base for base in free if base in view.terrain.reachable_bases]
    radius = view.settings.reactive.mining.safe_radius
    free = [base for base in free if not within(view.fresh_fighters, base.pos, radius)]
    best = min(free, key=lambda base: abs(nearest(townhalls, base.pos).pos - base.pos), default=None)
    return view.memory.mineral_fields[best] if best else []
