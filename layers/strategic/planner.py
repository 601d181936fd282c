"""The hand-coded strategy: an opening, then a plan that answers threats and takes the models' advice."""

from collections.abc import Iterator

from ..geometry import Point
from ..goals import Goal, Stance, Want
from ..kinds import KINDS
from ..unit import supply
from ..view import View
from . import economy
from .all_ins import holding_wants, needs_gas
from .army_choice import ArmyChoice
from .composition import army_mix
from .controller import Situation
from .greed import punishing_wants
from .needs import ALL_THE_ARMY, Needs
from .openings import Opening, Push
from .push import PushProgress
from .rally import Rally
from .stance import StanceChooser
from .threats import ALL_INS


class Strategy:
    """Subclass it and override any of the public methods to change the strategy."""

    every_loops = 24

    def __init__(self, opening: Opening) -> None:
        self.opening = opening
        """The one that was chosen for this game."""
        self._is_opening = True
        self._departure: PushProgress | None = None
        self._most_supply = 0.0
        self._stance = Stance.GROW
        self._stances = StanceChooser()
        self._rally = Rally()
        self._army_choice = ArmyChoice()
        self._enemy_army_value = 0.0
        self._faces_all_in = False
        self._mix: dict[str, float] = {}

    def plan(self, view: View, situation: Situation) -> Goal:
        """The whole goal, from the other methods."""
        self._most_supply = max(self._most_supply, view.supply_used + self.opening.supply_lead(view))
        self._is_opening = self._is_opening and self._opening_goes_on(view, situation)
        self._stance = self.stance(view, situation)
        self._mix = self.army_mix(view, situation)
        self._enemy_army_value = situation.enemy_army_value
        self._faces_all_in = bool(situation.threats & ALL_INS) and self._stance != Stance.PRESS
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
            enemy_army_value=situation.enemy_fielded_value if self._stance == Stance.PRESS else self._enemy_army_value,
            is_all_in=self._is_opening and self.opening.push is not None,
            needs_gas=self._push_needs_gas(view)
            if self._is_opening and self.opening.push
            else needs_gas(view, situation),
        )

    def stance(self, view: View, situation: Situation) -> Stance:
        """Whether to defend, grow or press."""
        if (push := self.opening.push) and self._is_opening:
            if self._departure is None and supply(view.army) >= push.army:
                self._departure = PushProgress(view)
            if self._departure:
                return Stance.PRESS
        return self._stances.choose(view, situation, self._stance)

    def rally(self, view: View) -> Point:
        """Where the army gathers, and retreats to."""
        return self._rally.choose(view, self._stance, self._enemy_army_value, self._faces_all_in)

    def army_mix(self, view: View, situation: Situation) -> dict[str, float]:
        """The weight of each unit in the army's supply."""
        push = self.opening.push
        own = push.mix if push and push.mix and self._is_opening else self.opening.army
        usual = army_mix(view, own, situation.enemy_roles)
        return usual if own else self._army_choice.mix(view, situation, usual)

    def wants(self, view: View, situation: Situation, rally: Point) -> list[Want]:
        """What to buy after the opening, most urgent first. Money is kept for each before the next gets any."""
        needs = Needs(view, situation, self._stance, self._mix, rally)
        if view.supply_used >= view.settings.strategic.full_supply and self._lacks_hunters(view):
            return list(self._first(view, needs))  # Anything else would take their supply.
        return [
            *self._first(view, needs),
            *self._main_wants(view, situation, needs),
            *self._own_technology(view, situation, needs),
            *self._with_spare_money(view, situation, needs),
        ]

    def _main_wants(self, view: View, situation: Situation, needs: Needs) -> Iterator[Want]:
        if situation.threats & ALL_INS and self._stance != Stance.PRESS:
            yield from holding_wants(view, situation, needs)
        elif self._stance == Stance.DEFEND:
            yield from self._defend(view, situation, needs)
        elif "greed" in situation.threats:
            yield from punishing_wants(view, needs)
        else:
            yield from situation.requested if situation.requested and self._can_spare(needs) else ()
            yield from self._grow(view, needs)

    def _can_spare(self, needs: Needs) -> bool:
        """Whether there is money for raiders."""
        return self._stance == Stance.GROW and not needs.is_army_short

    def _lacks_hunters(self, view: View) -> bool:
        """For what is left of the enemy, which has lifted off or stands where walkers cannot find it."""
        is_hunting = self._stance == Stance.PRESS and view.is_hunting
        return is_hunting and view.counts[view.race.hunter] < view.settings.strategic.hunters

    def _first(self, view: View, needs: Needs) -> Iterator[Want]:
        yield from economy.survival_wants(view)
        yield economy.supply_want(view)
        if self._lacks_hunters(view):
            yield Want(view.race.hunter, view.settings.strategic.hunters)
        yield from needs.answers("towers", "rush")
        yield from needs.due(view.race.first)
        if view.memory.suspect_sites:
            # Something unseen denies a base.
            steps = view.race.answers.get("cloak", ())
            yield from needs.due([one for one in steps if one.name in KINDS and KINDS[one.name].is_army][:1])
        yield from needs.answers("cloak", "zerglings")
        if needs.can_afford_natural:
            yield Want(view.race.townhall, 2)

    def _defend(self, view: View, situation: Situation, needs: Needs) -> Iterator[Want]:
        if needs.is_pressed:
            yield needs.army_floor
            yield needs.gas
            yield from needs.sure_producers
        else:
            # An enemy that stays ahead must not starve us as well.
            yield needs.mining_base
            if not view.race.shares_larvae:
                yield economy.worker_want(view, spare=False)
            yield needs.gas
            yield from needs.sure_producers
            yield needs.army_floor
        yield from needs.answers("air")
        yield needs.workers
        yield from needs.answers("air_raid", "tech", "raids")
        yield from needs.plan_overdue()
        yield from needs.plan_due()

    def _grow(self, view: View, needs: Needs) -> Iterator[Want]:
        if not view.race.shares_larvae:
            yield needs.workers
        if needs.is_army_short:
            yield needs.mining_base
            yield needs.gas
            yield from needs.answers("air", "raids")
            yield from needs.plan_overdue(times=2)
            yield needs.army_floor
            yield from needs.all_producers
        yield needs.next_base
        yield needs.gas
        yield from needs.answers("air", "air_raid", "tech", "raids")
        yield from needs.plan_overdue()
        yield from needs.sure_producers
        yield needs.army_floor
        yield from needs.plan_due()
        yield from needs.investments
        if view.race.shares_larvae:
            yield needs.workers  # Made from larvae, they could take all the money.

    def _own_technology(self, view: View, situation: Situation, needs: Needs) -> Iterator[Want]:
        """The race's plan may lack the tech for an opening's or a subclass's own army. One of each unit brings it."""
        yield from map(Want, self.opening.army)
        if lacking := [name for name in self._mix if needs.lacks_technology(name)]:
            usual = Strategy.army_mix(self, view, situation)
            yield from (Want(name) for name in lacking if name not in usual)

    def _with_spare_money(self, view: View, situation: Situation, needs: Needs) -> Iterator[Want]:
        settings = view.settings.strategic
        yield ALL_THE_ARMY
        yield from needs.all_producers
        yield from situation.advised if situation.threats.isdisjoint({*ALL_INS, "greed"}) else ()
        yield from needs.plan_put_off()
        if view.minerals > settings.working_minerals or not situation.threats & ALL_INS:
            yield needs.next_base
        yield economy.producer_want(view)
        if view.minerals > settings.surplus_minerals and view.supply_used >= settings.full_supply:
            yield from needs.due(view.race.surplus)

    def _opening_goes_on(self, view: View, situation: Situation) -> bool:
        steps, settings = self.opening.steps, view.settings.strategic
        is_rushed = not situation.threats.isdisjoint(("rush", "towers"))
        if self._departure:
            return self._departure.goes_on(view)
        if self.opening.push:
            return not is_rushed and view.build_seconds < settings.push_ends_seconds
        return (
            not is_rushed
            and "all_in" not in situation.threats
            and view.build_seconds < settings.opening_ends_seconds
            and self._most_supply <= max(step.trigger for step in steps) + settings.opening_slack_supply
            and any(view.counts[step.name] < step.count for step in steps)
        )

    def _opening_wants(self, view: View, situation: Situation, rally: Point) -> Iterator[Want]:
        steps, push, race = self.opening.steps, self.opening.push, view.race
        needs = Needs(view, situation, self._stance, self._mix, rally)
        listed = needs.placed(step for step in steps if step.trigger <= self._most_supply)
        workers = Want(race.worker, min(needs.workers.count, push.workers)) if push else needs.workers
        # A step for supply that comes only at the cap or above it, as on a patch with less, is too late to wait for.
        lead = self.opening.supply_lead(view)
        in_time = economy.planned_supply_cap(view) + lead
        has_own_supply = any(
            step.name == race.supply and not step.place and step.count > view.counts[step.name]
            for step in steps
            if step.trigger < in_time
        )

        yield from needs.answers("cloak")
        if not has_own_supply or view.supply_used + max(0, lead) >= view.supply_cap:
            yield economy.supply_want(view)
        if race.shares_larvae or len(view.townhalls) < 2:
            # Until the second base is begun, a step is worth a pause in workers.
            yield from listed
            yield workers
        else:
            yield from (want for want in listed if any(step.name == want.name for step in race.first))
            yield workers
            yield from listed
        if push:
            yield from self._push_wants(view, push, needs)
            if self._departure and view.minerals > view.settings.strategic.push_spare_minerals:
                yield from self.wants(view, situation, rally)
            return
        yield from situation.requested
        if len(listed) >= len(steps):
            # Only the last steps are left, and one of them may never be met.
            yield from self.wants(view, situation, rally)

    def _push_wants(self, view: View, push: Push, needs: Needs) -> Iterator[Want]:
        if all(self._most_supply >= step.trigger and view.counts[step.name] for step in self.opening.steps):
            yield from (Want(name) for name in push.mix or self.opening.army if needs.lacks_technology(name))
        chief = max(self._mix, key=self._mix.__getitem__, default=view.race.worker)
        # Larvae and money are saved for the first wave of the unit that the push is made of.
        if view.is_attacked or not view.race.shares_larvae or view.tech.issuperset(view.prices.needs[chief]):
            yield ALL_THE_ARMY
        if self._departure or view.worker_count >= push.workers - 2:
            yield from needs.capacity.producer_wants(share=1)
            yield economy.producer_want(view)
            if any(view.kind(name).type.vespene for name in self._mix) and view.vespene < 50 < view.minerals / 4:
                yield needs.capacity.gas_want(share=1)
        if self._departure:
            yield needs.mining_base

    def _push_needs_gas(self, view: View) -> bool:
        """One of marines or zerglings needs only what its steps cost, until it has money to spare."""
        is_rich = self._departure and view.minerals > view.settings.strategic.push_spare_minerals
        if is_rich or any(view.kind(name).type.vespene for name in self._mix):
            return True
        counts = {step.name: step.count for step in sorted(self.opening.steps, key=lambda step: step.count)}
        costs = (view.prices[name][0].vespene * max(0, count - view.counts[name]) for name, count in counts.items())
        return view.vespene < sum(costs)
