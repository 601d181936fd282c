"""The hand-coded strategy: an opening, then a plan that answers threats and takes the models' advice."""

from collections.abc import Iterable

import numpy as np

from layers.fight import odds
from layers.geometry import Point, towards, within
from layers.goals import ARMY, Goal, Stance, Want
from layers.steps import Step
from layers.strategic import economy
from layers.strategic.composition import army_mix
from layers.strategic.controller import Situation
from layers.strategic.openings import Opening
from layers.unit import supply, value
from layers.view import View

OPENING_ENDS_SECONDS = 270
OPENING_SLACK_SUPPLY = 6
"""This far past its last step an opening is over, even if a step could not be met."""

PUSH_ENDS_SECONDS = 450
SPENT_SHARE = 0.55
"""A push is over when the army has fallen to this share of the size at which it left."""

VALUE_PER_SUPPLY = 55
RUSH_ARMY = ((100, 180, 270), (4, 16, 30))
"""Seconds of the game, and the army supply that holds a one-base attack at each."""

FULL_SUPPLY = 186
SMALLEST_ATTACK_SUPPLY = 30
PRESS_ABOVE = ((30, 60, 100), (0.78, 0.64, 0.58))
"""Army supplies, and the confidence that an attack needs at each. A small army fears reinforcements more."""

KEEP_PRESSING_MARGIN = 0.1
HOLDS_ABOVE = 0.45
"""At worse odds the rally moves back to the next base."""

WIN_PROBABILITY_WEIGHT = 0.3
"""Its share of the confidence that sets the stance. The armies' strength has the rest."""

OVERDUE_WORKERS = 7
"""A step of the plan waits for the army's floor until we have this many workers more than it asks."""

LIKELY = 0.12
"""The build-order model's advice is taken from this probability on."""

ADVICE_LEAD_WORKERS = 10
"""Advice may bring a step of the plan forward by this many workers, and no more."""


class Strategy:
    """Subclass it and override any of the public methods to change the strategy."""

    def __init__(self, opening: Opening) -> None:
        self.opening = opening
        self._is_opening = True
        self._has_pushed = False
        self._most_supply = 0.0
        self._stance = Stance.GROW

    def plan(self, view: View, situation: Situation) -> Goal:
        self._most_supply = max(self._most_supply, view.supply_used)
        self._is_opening = self._is_opening and self._opening_goes_on(view, situation)
        self._stance = self.stance(view, situation)
        rally = self.rally(view)
        wants = self._opening_wants(view, rally) if self._is_opening else self.wants(view, situation, rally)
        return Goal(
            name=self.opening.name if self._is_opening else self._stance.value,
            stance=self._stance,
            wants=tuple(wants),
            army_mix=self.army_mix(view, situation),
            rally=rally,
            win_probability=0.5 if situation.win_probability is None else situation.win_probability,
        )

    def stance(self, view: View, situation: Situation) -> Stance:
        ours = value(view.army)
        push = self.opening.push
        if push and self._is_opening and (self._has_pushed or supply(view.army) >= push.army):
            self._has_pushed = True
            return Stance.PRESS
        if view.supply_used >= FULL_SUPPLY or (ours and not view.minerals_per_loop and view.loop):
            return Stance.PRESS
        by_value = ours / max(1, ours + situation.enemy_army_value)
        confidence = min(by_value, odds(view.army, view.enemy_army + view.enemy_defences))
        if situation.win_probability is not None:
            confidence += WIN_PROBABILITY_WEIGHT * (situation.win_probability - confidence)
        is_pressing, size = self._stance == Stance.PRESS, supply(view.army)
        needed = np.interp(size, *PRESS_ABOVE) - KEEP_PRESSING_MARGIN * is_pressing
        if size >= SMALLEST_ATTACK_SUPPLY / (1 + is_pressing) and confidence >= needed:
            return Stance.PRESS
        is_behind = value(unit for unit in view.enemy_army if unit.kind.is_army) > 1.2 * ours + 200
        return Stance.DEFEND if is_behind or "rush" in situation.threats else Stance.GROW

    def rally(self, view: View) -> Point:
        """In front of the base nearest to the enemy that we can hold. At home, behind the wall if there is one."""
        terrain = view.terrain
        to_enemy = terrain.to_enemy_starts[view.memory.enemy_start]
        is_defending = self._stance == Stance.DEFEND
        begun_enough = 1 if is_defending and not view.race.shares_larvae else 0.3
        held = [base for base, townhall in view.bases.items() if townhall.proto.build_progress >= begun_enough]
        for base in sorted(held, key=lambda base: to_enemy.length(base.pos)):
            if base is terrain.home:
                break
            post = to_enemy.ahead(base.pos, 6)
            friends = within(view.army, post, 30) + within(view.defenders, post, 12)
            if odds(friends, within(view.fresh_fighters, post, 20)) > HOLDS_ABOVE:
                return post
        if terrain.ramp_top is not None and view.race.walls:
            return terrain.to_home.ahead(terrain.ramp_top, 5)
        return to_enemy.ahead(terrain.home.pos, 6)

    def army_mix(self, view: View, situation: Situation) -> dict[str, float]:
        return army_mix(view, self.opening.army or view.race.army, situation.next_builds)

    def wants(self, view: View, situation: Situation, rally: Point) -> list[Want]:
        """What to buy after the opening, most urgent first."""
        race, workers = view.race, view.worker_count

        def due(steps: Iterable[Step], by_workers: int = 0) -> list[Want]:
            return _wants(view, [step for step in steps if step.trigger + by_workers <= workers], rally)

        def answer(threat: str) -> list[Want]:
            return due(race.answers[threat]) if threat in situation.threats else []

        floor, growth = Want(ARMY, self._army_floor(view, situation)), economy.worker_want(view)
        overdue = [economy.gas_want(view), *answer("air"), *due(race.plan, OVERDUE_WORKERS)]
        wants = [Want(race.worker, 8), Want(race.townhall), economy.supply_want(view)]
        wants += answer("rush") + due(race.first) + answer("cloak")
        if self._stance == Stance.DEFEND:
            wants += [floor, growth, *overdue, *due(race.plan)]
        else:
            steady = [*overdue, floor, economy.base_want(view), *due(race.plan), *self._advised(view, situation)]
            # Made from larvae, workers could take all the money, so they come last.
            wants += [*steady, growth] if race.shares_larvae else [growth, *steady]
        # The race's plan may lack the tech for an opening's own army. Wanting one of each unit brings it.
        wants += [Want(name) for name in self.opening.army]
        wants += [Want(race.hunter, 3)] if self._must_hunt_flyers(view) else []
        return [*wants, Want(ARMY, economy.MOST_SUPPLY), economy.base_want(view), economy.producer_want(view)]

    def _opening_goes_on(self, view: View, situation: Situation) -> bool:
        steps, push = self.opening.steps, self.opening.push
        if push:
            is_spent = self._has_pushed and supply(view.army) < SPENT_SHARE * push.army
            return (
                not is_spent
                and view.seconds < PUSH_ENDS_SECONDS
                and (self._has_pushed or "rush" not in situation.threats)
            )
        return (
            "rush" not in situation.threats
            and view.seconds < OPENING_ENDS_SECONDS
            and view.supply_used <= max(step.trigger for step in steps) + OPENING_SLACK_SUPPLY
            and any(view.counts[step.name] < step.count for step in steps)
        )

    def _opening_wants(self, view: View, rally: Point) -> list[Want]:
        steps = self.opening.steps
        wants = _wants(view, [step for step in steps if step.trigger <= self._most_supply], rally)
        has_own_supply = any(step.name == view.race.supply and step.count > view.counts[step.name] for step in steps)
        if not has_own_supply or view.supply_used >= view.supply_cap:
            wants.insert(0, economy.supply_want(view))
        workers = economy.worker_want(view)
        if push := self.opening.push:
            workers = Want(workers.name, min(workers.count, push.workers))
            return [*wants, workers, Want(ARMY, economy.MOST_SUPPLY), economy.producer_want(view)]
        return [*wants, workers]

    def _army_floor(self, view: View, situation: Situation) -> float:
        """The army supply that comes before growth."""
        workers, supplies = np.transpose(view.race.army_floor)
        usual = np.interp(view.worker_count, workers, supplies)
        known = value(unit for unit in view.enemy_army if unit.kind.is_army) / VALUE_PER_SUPPLY
        against_rush = np.interp(view.seconds, *RUSH_ARMY) if "rush" in situation.threats else 0
        return max(float(usual), known * (1.2 if self._stance == Stance.DEFEND else 0.9), float(against_rush))

    def _advised(self, view: View, situation: Situation) -> list[Want]:
        """One more of each thing that the model finds likely, within the race's limits."""
        wants = []
        for name, most in view.race.advisable.items():
            if situation.next_builds.get(name, 0) < LIKELY:
                continue
            finished = sum(name in unit.kind.counts_as and unit.is_ready for unit in view.own.values())
            due_at = [step.trigger for step in view.race.plan if step.name == name and step.count > finished]
            if name == view.race.townhall:
                due_at = view.race.bases_at_workers[finished:]
            if min(due_at, default=view.race.most_workers) <= view.worker_count + ADVICE_LEAD_WORKERS:
                wants.append(Want(name, min(most, finished + 1)))
        return wants

    def _must_hunt_flyers(self, view: View) -> bool:
        """What is left of the enemy has lifted off, or stands where walkers cannot find it."""
        reachable = [unit for unit in view.enemy_structures if not unit.kind.is_flying]
        return self._stance == Stance.PRESS and not view.enemy_bases and not reachable


def _wants(view: View, steps: Iterable[Step], rally: Point) -> list[Want]:
    places: dict[str, list[Point | None]] = {
        "": [None],
        "front": [rally],
        "bases": [towards(base.pos, base.mineral_line, 4) for base, hall in view.bases.items() if hall.is_ready],
    }
    return [Want(step.name, step.count, near) for step in steps for near in places[step.place]]
