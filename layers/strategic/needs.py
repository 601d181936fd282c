"""What a plan can ask for at one moment. `Strategy` puts these in order."""

import math
from collections.abc import Iterable, Mapping

from ...gamedata.clock import LOOPS_PER_SECOND
from ...gamedata.supply import MOST_SUPPLY
from ..cached import cached_property
from ..cover import towers_at
from ..curves import at
from ..geometry import Point, centre, towards, within
from ..goals import ARMY, Stance, Want
from ..intel import proxies
from ..steps import Step
from ..unit import supply, value
from ..view import USUAL_STARTING_WORKERS, View
from . import economy
from .capacity import Capacity
from .composition import tech_steps
from .controller import Situation
from .threats import TOWERS

ANTI_GROUND = {"SiegeTank", "Immortal", "RoboticsFacility"}
ALL_THE_ARMY = Want(ARMY, MOST_SUPPLY)


class Needs:
    def __init__(
        self, view: View, situation: Situation, stance: Stance, mix: Mapping[str, float], rally: Point
    ) -> None:
        self._view, self._situation, self._stance, self._mix, self._rally = view, situation, stance, mix, rally
        self._settings = settings = view.settings.strategic
        self._army_share = at(view.race.army_share, view.worker_count)
        is_rich = view.minerals > settings.rich_minerals and view.worker_count >= settings.rich_workers
        self._reached = view.race.most_workers if is_rich else view.worker_count
        """The count of workers up to which steps are due."""
        self.workers = economy.worker_want(view)

    @cached_property
    def capacity(self) -> Capacity:
        return Capacity(self._view, self._mix)

    @cached_property
    def mining_base(self) -> Want:
        """One more base if workers lack places, or soon will."""
        return economy.mining_base_want(self._view)

    @cached_property
    def next_base(self) -> Want:
        return economy.base_want(self._view)

    @cached_property
    def gas(self) -> Want:
        return self.capacity.gas_want(self._army_share)

    @cached_property
    def sure_producers(self) -> list[Want]:
        """Those that the income is sure to fill."""
        return self.capacity.producer_wants(self._settings.sure_income_share * self._army_share)

    @cached_property
    def all_producers(self) -> list[Want]:
        """Those that it fills once workers and technology have all that they need."""
        return self.capacity.producer_wants(max(self._army_share, self._settings.full_army_share))

    @cached_property
    def army_floor(self) -> Want:
        """The army that comes before growth."""
        view, settings = self._view, self._settings
        known = value(unit for unit in view.enemy_army if unit.kind.is_army)
        known *= self._answerable_share
        known *= settings.behind_factor if self._stance == Stance.DEFEND else settings.match_share
        fielded = self._situation.enemy_fielded_value
        likely = min(settings.shown_army_factor * known, settings.match_share * fielded)
        feared = max(known, likely, at(view.race.caution, view.worker_count) * fielded)
        floor = max(at(view.race.army_floor, view.worker_count), feared / self.capacity.value_per_supply)
        return Want(ARMY, max(floor, self._all_in_floor()))

    def _all_in_floor(self) -> float:
        view, threats, settings = self._view, self._situation.threats, self._settings.threats
        if "rush" not in threats and "all_in" not in threats:
            return 0
        coming = self._coming_value * self._answerable_share
        matching = settings.all_in_match * coming / self.capacity.value_per_supply
        least = at(settings.rush_army_supply, view.build_seconds) if "rush" in threats else 0
        towers = [unit for unit in view.structures if unit.kind.name in TOWERS and unit.proto.build_progress > 0.5]
        towers = within(towers, self._rally, settings.front_radius)
        defence = settings.queen_worth * value(view.named("Queen")) + settings.tower_worth * value(towers)
        needed = max(matching, least)
        return max(settings.least_army_share * needed, needed - defence / self.capacity.value_per_supply)

    @cached_property
    def _coming_value(self) -> float:
        """The army that can be at our door by the time that what we order now is ready."""
        return self._situation.enemy_army_value if proxies(self._view) else self._situation.enemy_fielded_value

    @property
    def _answerable_share(self) -> float:
        """Of the enemy's army. Flyers are no reason for more roaches."""
        return 1 if self.capacity.can_hit_air else 1 - self._situation.enemy_air_share

    @cached_property
    def is_pressed(self) -> bool:
        """Whether we are attacked by more than our army brushes off. A raid of flyers is a reason for more workers."""
        view = self._view
        attackers = set(view.intruders).intersection(view.dangers) if view.is_attacked else ()
        is_outnumbered = view.enemy_army_value > self._settings.behind_factor * view.army_value + value(view.defenders)
        counted = [unit for unit in attackers if is_outnumbered or not unit.kind.is_flying]
        return value(counted) > self._settings.serious_attack_share * view.army_value

    @property
    def can_afford_natural(self) -> bool:
        """Once rushes are over, one base loses to any enemy whose army is no larger than our defence."""
        view, settings = self._view, self._settings.threats
        defence = view.army_value + value(view.defenders + view.passengers(view.defenders))
        is_late = view.build_seconds > settings.second_base_seconds
        return is_late and not self.is_pressed and defence > settings.lead * view.enemy_army_value

    @property
    def is_army_short(self) -> bool:
        return supply(self._view.army) < self._settings.short_army_share * self.army_floor.count - 4

    @property
    def investments(self) -> tuple[Want, ...]:
        """What the build-order model brings forward, if we are far enough ahead to put that before more army."""
        is_ahead = (self._situation.win_probability or 0) >= self._settings.invest_win_probability
        return self._situation.advised if is_ahead else ()

    def answers(self, *threats: str) -> list[Want]:
        """The race's answers to those of the threats that have been seen."""
        seen, view = self._situation.threats, self._view
        if "rush" in seen and view.build_seconds > self._settings.threats.first_wave_seconds:
            seen |= {"all_in"}
            if not proxies(view):
                seen -= {"rush"}  # Its answers are for a time when there is nothing better.
        steps = [step for threat in threats if threat in seen for step in view.race.answers.get(threat, ())]
        # The loss of workers is no reason to put off the answer to what kills them.
        usual = self._settings.threats.raided_workers_share * at(self._settings.usual_workers, view.build_seconds)
        workers = max(view.worker_count, USUAL_STARTING_WORKERS, 0 if seen.isdisjoint(("air", "cloak")) else usual)
        return self.placed(one for one in steps if one.trigger <= workers and self._is_called_for(one)) if steps else []

    def _is_called_for(self, step: Step) -> bool:
        """Towers keep pace with what they are for, since each one that is early costs workers. Flyers come first."""
        situation, settings = self._situation, self._settings.threats
        if "air_raid" in situation.threats and step.name in ANTI_GROUND:
            return False
        if step.place == "bases" and "air_raid" in situation.threats:
            flyers = situation.enemy_air_share * self._view.enemy_army_value
            return step.count <= 1 + flyers / settings.air_value_per_tower
        if step.place != "front" or step.name not in TOWERS:
            return True
        walkers = (1 - situation.enemy_air_share) * self._coming_value
        most = ("rush" in situation.threats) + walkers / settings.enemy_value_per_tower
        # The front moves. A spine crawler can walk there, and a bunker or a battery is replaced only once.
        has_enough = self._view.counts[step.name] >= step.count + (step.name != "SpineCrawler")
        return step.count <= most and not (has_enough and step.name != "PhotonCannon")

    @property
    def counter_technology(self) -> list[Want]:
        """One of the mix's chief unit, which brings what it needs, unless that would come too late."""
        most = math.inf if "air" in self._situation.threats else self._settings.threats.quick_tech_seconds
        in_time = [name for name in self._mix if self._tech_loops(name) <= most * LOOPS_PER_SECOND]
        return [Want(max(in_time, key=self._mix.__getitem__))] if in_time else []

    def _tech_loops(self, name: str) -> float:
        """The time that it takes to build what it needs and we have not begun."""
        prices, counts = self._view.prices, self._view.counts
        lacking = (needed for needed in prices.needs[name] if not counts[needed])
        return max((prices[needed][0].loops + self._tech_loops(needed) for needed in lacking), default=0)

    def plan_due(self) -> list[Want]:
        return self.due(self._plan[0])

    def plan_overdue(self, times: int = 1) -> list[Want]:
        return self.due(self._plan[0], times * self._settings.overdue_workers)

    def plan_put_off(self) -> list[Want]:
        """Late investments that a strong player would not have made yet, by the build-order model."""
        return self.due(self._plan[1])

    def due(self, steps: Iterable[Step], by_workers: int = 0) -> list[Want]:
        reached = self._reached - by_workers
        return self.placed([step for step in steps if step.trigger <= reached])

    def placed(self, steps: Iterable[Step]) -> list[Want]:
        """A want for each place that each step names."""
        wants = []
        for step in steps:
            if step.place:
                wants += [Want(step.name, step.count, near) for near in self._places(step.place)]
            else:
                wants.append(step.want)
        return wants

    def lacks_technology(self, name: str) -> bool:
        """Then the army's want passes the unit over, but wanting one of it brings what it needs."""
        counts = self._view.counts
        return any(not counts[needed] for needed in self._view.prices.needs[name])

    @cached_property
    def _plan(self) -> tuple[list[Step], list[Step]]:
        """The race's steps, the mix's and those against the enemy's race: those that stand, and those put off."""
        view, race = self._view, self._view.race
        by_race = race.answers.get(enemy.name.lower(), ()) if (enemy := view.memory.enemy_race) else ()
        steps = sorted([*race.plan, *tech_steps(view, self._mix), *by_race], key=lambda step: step.trigger)
        if not self._situation.has_build_advice:
            return steps, []
        unadvised = race.advisable.keys() - {want.name for want in self._situation.advised}
        standing, put_off = list[Step](), list[Step]()
        for step in steps:
            is_put_off = step.name in unadvised and step.trigger >= self._settings.advice_from_workers
            (put_off if is_put_off else standing).append(step)
        return standing, put_off

    def _places(self, place: str) -> list[Point]:
        view = self._view
        if place == "bases":
            mining = [base for base, hall in view.bases.items() if hall.is_ready and view.memory.mineral_fields[base]]
            return [towards(base.pos, base.mineral_line, 4) for base in mining]
        if place == "forward":
            road = view.to_enemy.path(view.terrain.home.pos)
            return [road[int(self._settings.forward_share * len(road))]]
        return [centre(towers) if (towers := towers_at(view, self._rally)) else self._rally]
