"""The hand-coded strategy: an opening, then a plan that answers threats and takes the models' advice."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..geometry import Point, towards
from ..goals import ARMY, Goal, Stance, Want
from ..kinds import KINDS
from ..prices import needs
from ..steps import Step
from ..unit import supply, value
from ..view import View
from . import capacity, economy
from .advice import is_put_off
from .composition import army_mix, tech_steps
from .controller import Situation
from .openings import Opening
from .rally import Rally
from .stance import FULL_SUPPLY, choose_stance

OPENING_ENDS_SECONDS = 270
OPENING_SLACK_SUPPLY = 6
"""This far past its last step an opening is over, even if a step could not be met."""

PUSH_ENDS_SECONDS = 600
PUSH_SECONDS = 100
"""After this long on the way, a push goes on only while it has destroyed more than it has lost."""

FAILED_SHARE = 0.4
"""A push is over at once when it has lost this share of the army that left, beyond what it has destroyed."""

FULL_ARMY_SHARE = 0.75
"""Of the income, when workers and technology have all that they need."""

SURE_SHARE = 0.85
FORWARD_SHARE = 0.62
"""How far along the way to the enemy a step `at forward` is built."""

SHORT_SHARE = 0.8
"""An army with less than this share of its floor comes before new bases and technology."""

DEFENDER_SUPPLY = 2.5
"""What a queen or an armed structure is worth in army supply."""

RUSH_ARMY = ((100, 180, 270), (4, 16, 30))
"""Seconds of the game, and the army supply that holds a one-base attack at each."""

OVERDUE_WORKERS = 7
"""A step of the plan waits for the army's floor until we have this many workers more than it asks."""

INVESTS_ABOVE = 0.75
"""From this win probability on, what the model brings forward comes before more army. Below, it gets spare money."""

SURPLUS_MINERALS = 2200
"""Up to this, a bank at full supply is kept for the next army."""

RICH_MINERALS = 900
"""With this much in the bank, no step of the plan waits for more workers."""


class Departure(NamedTuple):
    """How things stood when a push left."""

    seconds: float
    army_value: float
    traded: float


class Strategy:
    """Subclass it and override any of the public methods to change the strategy."""

    every_loops = 24

    def __init__(self, opening: Opening) -> None:
        self.opening = opening
        self._is_opening = True
        self._departure: Departure | None = None
        self._most_supply = 0.0
        self._stance = Stance.GROW
        self._rally = Rally()
        self._enemy_army_value = 0.0
        self._mix: dict[str, float] = {}

    def plan(self, view: View, situation: Situation) -> Goal:
        self._most_supply = max(self._most_supply, view.supply_used)
        self._is_opening = self._is_opening and self._opening_goes_on(view, situation)
        self._stance = self.stance(view, situation)
        self._mix = self.army_mix(view, situation)
        self._enemy_army_value = situation.enemy_army_value
        rally = self.rally(view)
        wants = (self._opening_wants if self._is_opening else self.wants)(view, situation, rally)
        return Goal(
            name=self.opening.name if self._is_opening else self._stance.value,
            stance=self._stance,
            wants=tuple(wants),
            army_mix=self._mix,
            rally=rally,
            win_probability=0.5 if situation.win_probability is None else situation.win_probability,
            threats=situation.threats,
            enemy_army_value=situation.enemy_army_value,
            is_all_in=self._is_opening and self.opening.push is not None,
        )

    def stance(self, view: View, situation: Situation) -> Stance:
        if (push := self.opening.push) and self._is_opening:
            if self._departure is None and supply(view.army) >= push.army:
                self._departure = Departure(view.seconds, value(view.army), _traded(view))
            if self._departure:
                return Stance.PRESS
        return choose_stance(view, situation, self._stance)

    def rally(self, view: View) -> Point:
        return self._rally.choose(view, self._stance, self._enemy_army_value)

    def army_mix(self, view: View, situation: Situation) -> dict[str, float]:
        push = self.opening.push
        own = push.mix if push and push.mix and self._is_opening else self.opening.army
        return army_mix(view, own, situation.enemy_roles)

    def wants(self, view: View, situation: Situation, rally: Point) -> list[Want]:
        """What to buy after the opening, most urgent first."""
        race, share = view.race, capacity.army_share(view)
        is_rich = view.minerals > RICH_MINERALS and view.worker_count >= 30
        workers = race.most_workers if is_rich else view.worker_count
        by_race = race.answers.get(enemy.name.lower(), ()) if (enemy := view.memory.enemy_race) else ()
        plan = sorted([*race.plan, *tech_steps(race, self._mix), *by_race], key=lambda step: step.trigger)
        has_models = situation.win_probability is not None
        put_off = [step for step in plan if has_models and is_put_off(view, step, situation.advised)]
        plan = [step for step in plan if step not in put_off]

        def due(steps: Iterable[Step], by_workers: int = 0) -> list[Want]:
            return _wants(view, [step for step in steps if step.trigger + by_workers <= workers], rally)

        floor, growth = Want(ARMY, self._army_floor(view, situation)), economy.worker_want(view)
        gas, base = capacity.gas_want(view, self._mix, share), economy.base_want(view)
        overdue = [*_answers(view, situation, rally, "air", "raids"), *due(plan, OVERDUE_WORKERS)]
        wants = [*economy.survival_wants(view), economy.supply_want(view)]
        wants += [Want(race.hunter, 3)] if self._must_hunt_flyers(view) else []
        wants += _answers(view, situation, rally, "towers", "rush") + due(race.first)
        wants += _answers(view, situation, rally, "cloak")
        # Producers that the income is sure to fill come early. The rest wait for money that the army leaves over.
        producers = capacity.producer_wants(view, self._mix, SURE_SHARE * share)
        if self._stance == Stance.DEFEND:
            # An enemy that stays ahead must not starve us as well.
            is_calm = not view.is_attacked and "rush" not in situation.threats
            wants += [economy.mining_base_want(view)] * is_calm
            wants += [economy.worker_want(view, spare=0)] * (is_calm and not race.shares_larvae)
            wants += [gas, *producers, floor] if is_calm else [floor, gas, *producers]
            wants += [growth, *overdue, *due(plan)]
        else:
            advised = situation.advised if (situation.win_probability or 0) >= INVESTS_ABOVE else ()
            steady = [base, gas, *overdue, *producers, floor, *due(plan), *advised]
            if supply(view.army) < SHORT_SHARE * floor.count - 4:
                producers = capacity.producer_wants(view, self._mix, max(share, FULL_ARMY_SHARE))
                urgent = [*_answers(view, situation, rally, "air", "raids"), *due(plan, 2 * OVERDUE_WORKERS)]
                steady = [economy.mining_base_want(view), gas, *urgent, floor, *producers, *steady]
            # Made from larvae, workers could take all the money, so they come last.
            wants += [*steady, growth] if race.shares_larvae else [growth, *steady]
        # The race's plan may lack the tech for an opening's or a subclass's own army. Wanting one of each brings it.
        usual = Strategy.army_mix(self, view, situation)
        added = [name for name in self._mix if name not in usual and _lacks_tech(view, name)]
        wants += [Want(name) for name in (*self.opening.army, *added)]
        wants += [Want(ARMY, economy.MOST_SUPPLY)]
        wants += capacity.producer_wants(view, self._mix, max(share, FULL_ARMY_SHARE))
        wants += [*situation.advised, *due(put_off)]
        has_surplus = view.minerals > SURPLUS_MINERALS and view.supply_used >= FULL_SUPPLY
        return [*wants, base, economy.producer_want(view), *(due(race.surplus) if has_surplus else ())]

    def _opening_goes_on(self, view: View, situation: Situation) -> bool:
        steps, push = self.opening.steps, self.opening.push
        is_rushed = not situation.threats.isdisjoint(("rush", "towers"))
        if left := self._departure:
            gain, is_young = _traded(view) - left.traded, view.seconds < left.seconds + PUSH_SECONDS
            return view.seconds < PUSH_ENDS_SECONDS and gain > -FAILED_SHARE * left.army_value * is_young
        if push:
            return not is_rushed and view.seconds < PUSH_ENDS_SECONDS
        return (
            not is_rushed
            and view.seconds < OPENING_ENDS_SECONDS
            and view.supply_used <= max(step.trigger for step in steps) + OPENING_SLACK_SUPPLY
            and any(view.counts[step.name] < step.count for step in steps)
        )

    def _opening_wants(self, view: View, situation: Situation, rally: Point) -> list[Want]:
        steps, push = self.opening.steps, self.opening.push
        wants = _answers(view, situation, rally, "cloak")
        has_own_supply = any(
            step.name == view.race.supply and not step.place and step.count > view.counts[step.name] for step in steps
        )
        if not has_own_supply or view.supply_used >= view.supply_cap:
            wants.append(economy.supply_want(view))
        listed = _wants(view, [step for step in steps if step.trigger <= self._most_supply], rally)
        growth = economy.worker_want(view)
        workers = Want(growth.name, min(growth.count, push.workers)) if push else growth
        # Until the second base is begun, a step is worth a pause in workers.
        if view.race.shares_larvae or len(view.townhalls) < 2:
            wants += [*listed, workers]
        else:
            morphs = [want for want in listed if want.name in {step.name for step in view.race.first}]
            wants += [*morphs, workers, *listed]
        if push:
            if all(self._most_supply >= step.trigger and view.counts[step.name] for step in steps):
                wants += [Want(name) for name in push.mix or self.opening.army if _lacks_tech(view, name)]
            wants.append(Want(ARMY, economy.MOST_SUPPLY))
            if self._departure or view.worker_count >= push.workers - 2:
                wants += [*capacity.producer_wants(view, self._mix, 1), economy.producer_want(view)]
                needs_gas = any(KINDS[name].type.vespene for name in self._mix)
                lacks_gas = needs_gas and view.vespene < 50 < view.minerals / 4
                wants += [capacity.gas_want(view, self._mix, 1)] * lacks_gas
            if self._departure:
                wants += [economy.mining_base_want(view)]
                wants += [economy.base_want(view), growth] if view.minerals > RICH_MINERALS / 2 else []
        elif len(listed) >= len(steps):
            # Only the last steps are left, and one of them may never be met.
            wants += self.wants(view, situation, rally)
        return wants

    def _army_floor(self, view: View, situation: Situation) -> float:
        """The army supply that comes before growth."""
        workers, supplies = np.transpose(view.race.army_floor)
        usual = np.interp(view.worker_count, workers, supplies)
        known = value(unit for unit in view.enemy_army if unit.kind.is_army)
        caution = np.interp(view.worker_count, *np.transpose(view.race.caution))
        feared = max(known * (1.2 if self._stance == Stance.DEFEND else 0.8), caution * situation.enemy_army_value)
        at_home = DEFENDER_SUPPLY * len(view.defenders)
        against_rush = np.interp(view.seconds, *RUSH_ARMY) - at_home if "rush" in situation.threats else 0
        return float(max(usual, feared / capacity.value_per_supply(view, self._mix), against_rush))

    def _must_hunt_flyers(self, view: View) -> bool:
        """What is left of the enemy has lifted off, or stands where walkers cannot find it."""
        return self._stance == Stance.PRESS and view.is_hunting


def _lacks_tech(view: View, name: str) -> bool:
    """Then the army's want passes the unit over, but wanting one of it brings what it needs."""
    return not all(view.counts[needed] for needed in needs(view.prices[name][0], view.prices))


def _traded(view: View) -> float:
    return view.memory.killed_value - view.memory.lost_value


def _answers(view: View, situation: Situation, rally: Point, *threats: str) -> list[Want]:
    steps = [step for threat in threats if threat in situation.threats for step in view.race.answers[threat]]
    return _wants(view, [step for step in steps if step.trigger <= view.worker_count], rally)


def _wants(view: View, steps: Iterable[Step], rally: Point) -> list[Want]:
    return [Want(step.name, step.count, near) for step in steps for near in _places(view, step.place, rally)]


def _places(view: View, place: str, rally: Point) -> list[Point | None]:
    match place:
        case "front":
            return [rally]
        case "bases":
            mining = [base for base, hall in view.bases.items() if hall.is_ready and view.memory.mineral_fields[base]]
            return [towards(base.pos, base.mineral_line, 4) for base in mining]
        case "forward":
            road = view.terrain.to_enemy_starts[view.memory.enemy_start].path(view.terrain.home.pos)
            return [road[int(FORWARD_SHARE * len(road))]]
    return [None]
