"""An `Agent` that plays one scripted attack, with the bot's perception, mining and production."""

from random import Random

from ...bot.agent import Agent
from ...common.errors import InputError
from ...common.names import choose
from ...gamedata.units import Race
from ...layers.goals import Goal, Mission, Stance
from ...layers.parts import Parts
from ...layers.reactive import terran, upkeep, zerg
from ...layers.reactive.layout import Layout
from ...layers.reactive.mining import Mining
from ...layers.reactive.planner import Routine
from ...layers.reactive.production import Production
from ...layers.reactive.scene import Scene
from ...layers.settings.reactive import MiningSettings, ProductionSettings, ReactiveSettings
from ...layers.view import View
from ..transfer.trials import NoEconomy
from .army import AttackArmy
from .build import Build, draw_build
from .crew import CREW, ProxyCrew, defend_with_workers
from .names import ATTACKS, greedy_name
from .places import Places
from .raids import dismiss_repairers
from .siege import Siege
from .spending import Spending

PLAN_LOOPS = 8


class AttackAgent(Agent):
    """The seed draws the build's timings, places and control. A copy with another seed keeps what was drawn."""

    def __init__(self, name: str, seed: int = 0) -> None:
        name = choose("attack", name, {name: name for name in ATTACKS})
        chance = Random(f"{name} {seed}")
        self.build = draw_build(name, chance)
        script = AttackScript(self.build, draw_build(greedy_name(ATTACKS[name]), chance), chance)
        settings = ReactiveSettings(
            mining=MiningSettings(mineral_workers_first=6, gas_glut_per_worker=self.build.gas_bank / 22),
            production=ProductionSettings(round_loops=8, danger_radius=6),
        )
        parts = Parts(strategy=NoEconomy, commander=script, routines=script.routines, reactive_settings=settings)
        super().__init__(parts, seed=seed, library_name=name)


class AttackScript:
    """Its routines do everything, so it has no missions for the bot's combat."""

    def __init__(self, build: Build, macro: Build, chance: Random) -> None:
        self._build, self._chance = build, chance
        self._spending = Spending(build, macro)
        self._army = AttackArmy(build)
        self._crew = ProxyCrew(build)
        self._planned_loop = -PLAN_LOOPS

    def command(self, view: View, goal: Goal) -> list[Mission]:
        return []

    def finish(self, view: View, final_reward: float) -> None:
        """It learns nothing."""

    def routines(self, view: View) -> list[Routine]:
        name, race = self._build.name, view.race.race
        if ATTACKS[name].name.upper() != race.name:
            raise InputError(f"{name} plays {ATTACKS[name].name.lower()}, not {race.name.lower()}; give it that race")
        layout = self._layout = Layout(view.terrain, view.race)
        self._places = Places(view, self._build, self._layout, self._chance)
        self._production, self._siege = Production(layout), Siege(self._build, layout)
        by_race = {
            Race.TERRAN: [Routine(terran.work_depots, 12), Routine(terran.use_orbitals, 20)],
            Race.PROTOSS: [Routine(self._spending.chrono_boost, 16)],
            Race.ZERG: [Routine(zerg.Queens(layout), 16)],
        }
        return [
            Routine(self._plan),
            Routine(defend_with_workers, 8),
            Routine(self._fight),
            Routine(self._produce),
            *by_race[race],
            Routine(upkeep.set_rallies, 100),
            Routine(upkeep.cancel_doomed, 8),
            Routine(Mining()),
        ]

    def _plan(self, scene: Scene) -> None:
        """The routines after it follow the attack's goal."""
        view, army = scene.view, self._army
        if view.loop >= self._planned_loop + PLAN_LOOPS:
            self._planned_loop = view.loop
            if view.memory.enemy_start is not self._places.enemy_start:
                self._places = Places(view, self._build, self._layout, self._chance)
            wants = self._spending.wants(view, self._places, army.has_launched)
            stance = Stance.GROW if self._build.gather == "home" and not army.has_launched else Stance.PRESS
            mix, warps_in = self._spending.mix(view), bool(self._build.proxy_workers)
            self._goal = Goal(self._build.name, stance, wants, mix, self._places.front, is_all_in=warps_in)
        scene.goal = self._goal

    def _produce(self, scene: Scene) -> None:
        view, build = scene.view, self._build
        if not build.proxy_workers or self._spending.is_macro(view):
            self._crew.dismiss(scene)
            self._production(scene)
            return
        is_built = all(view.counts[step.name] >= step.count for step in build.steps[:2] if step.place == "proxy")
        if build.siege and is_built:
            post = self._siege.front(view, start := self._siege.start(view, self._places))
            crew = [unit for unit in scene.roles.units(CREW) if not unit.is_doing("TERRANBUILD_BUNKER")]
            if not self._siege.build(scene, start, crew):
                self._production(scene)
        else:
            post = self._places.proxy
            self._crew.lend(scene, post)
            self._production(scene)
        self._crew.keep(scene, post, self._siege.builder(view))

    def _fight(self, scene: Scene) -> None:
        dismiss_repairers(scene)
        places, gather = self._places, self._build.gather
        point = {"home": places.front, "proxy": places.proxy, "ledge": places.ledge}.get(gather, places.forward)
        if gather == "siege" and scene.view.named(self._build.tower):
            point = self._siege.front(scene.view, self._siege.start(scene.view, places))
        self._army.command(scene, places, point)
