"""Sets a scenario up in a game that has just begun, or again in the same game. It is the same on either engine."""

from collections import Counter

from ...bot.catalogue import Catalogue
from ...common.errors import InputError
from ...layers.unit import Unit
from . import grants
from .debug_tools import DebugTools, set_vital
from .files import naming_lines
from .judge import Judge
from .layout import MapPlan, ScenarioLayout, family, sort_into_groups
from .link import GameLink
from .places import Places
from .scenario import Scenario
from .script import ScriptedOpponent

CLEARING_LOOPS = 96
"""From the start of a set-up until units are created, at least: what the removed units saw has faded by then."""
TURN_LOOPS = 4
"""A scenario begins at a multiple of this, as a bot's turns do in an ordinary game."""
LAST_ORDERS_LOOPS = 16
"""Before a scenario is set up again, the last one's orders are carried out and its shots land."""


class ScenarioRun:
    """A scenario in one game. `set_up` gives it a `layout` and a `judge`, and the `script` its units."""

    layout: ScenarioLayout
    judge: Judge

    def __init__(self, scenario: Scenario) -> None:
        self.scenario = scenario
        self.script = ScriptedOpponent(scenario.reaction_loops)
        self._plan: MapPlan | None = None
        self.catalogue: Catalogue | None = None
        """The ids and prices of its game."""
        self._kept: set[int] = set()
        """What is left of an ordinary game's start."""
        self._townhalls: set[int] = set()
        """Of the sides that have units and no workers. They are there only to keep the game going."""

    def set_up(self, link: GameLink, seed: int) -> None:
        """Steps the game. Raises InputError if the map does not suit, and EngineError if the engine disobeys."""
        tools, sides = DebugTools(link, self.catalogue), (self.scenario.ours, self.scenario.theirs)
        self.catalogue = tools.catalogue
        ready_loop = tools.loop + CLEARING_LOOPS
        if self._plan:
            tools.wait(LAST_ORDERS_LOOPS)
        with naming_lines(self.scenario.source):
            self._plan = self._plan or self._study(tools)
            layout = self._plan.draw(seed)
        tools.remove_all_but(self._kept)
        grants.research(tools, sides, layout.terrain, layout.homes)
        tools.remove_all_but(self._kept)
        if tools.loop < ready_loop:
            tools.wait(ready_loop - tools.loop)
        grants.pay(tools, sides, layout.homes)
        tools.remove_all_but(self._kept)
        if odd_loops := -tools.loop % TURN_LOOPS:
            tools.wait(odd_loops)
        _create(tools, layout)
        self.script.begin(layout, tools.catalogue)
        self.layout = layout
        self.judge = Judge(self.scenario, layout, tools.seen, tools.player_ids, self._townhalls, tools.catalogue.kinds)

    def _study(self, tools: DebugTools) -> MapPlan:
        game_info, townhalls = tools.link.game_info(0), []
        for side, wanted in enumerate((self.scenario.ours, self.scenario.theirs)):
            units = tools.units(side)
            if not (townhall := next((unit for unit in units if unit.kind.is_townhall), None)):
                raise InputError(f"{game_info.map_name} gives a player no townhall; choose a melee map")
            townhalls.append(townhall)
            self._kept |= {unit.tag for unit in units} if wanted.workers else {townhall.tag}
            self._townhalls |= {townhall.tag} if wanted.units and not wanted.workers else set()
        for side in () if self.scenario.fog else tools.link.sides:
            tools.cheat("show_map", side=side)
        return MapPlan(
            self.scenario, Places(game_info, tools.seen[0], (townhalls[0], townhalls[1]), tools.catalogue.kinds)
        )


def _create(tools: DebugTools, layout: ScenarioLayout) -> None:
    sides = layout.ours, layout.theirs
    old = {unit.tag for side in (0, 1) for unit in tools.units(side)}

    def new(side: int) -> list[Unit]:
        return [unit for unit in tools.units(side) if unit.tag not in old]

    def missing() -> Counter[str]:
        wanted = Counter((side, family(one.type)) for side in (0, 1) for one in sides[side] for _ in range(one.count))
        made = Counter((side, family(unit.kind.name)) for side in (0, 1) for unit in new(side))
        return Counter(name for _, name in (wanted - made).elements())

    for side, groups in enumerate(sides):
        for group in groups:
            tools.create(side, group.type, group.count, group.at)
    tools.wait()
    if missing():
        tools.wait(CLEARING_LOOPS // 8)
    if lacking := missing():
        listed = ", ".join(f"{count} {name}" for name, count in lacking.items())
        raise InputError(f"the engine did not create {listed}; give them a place with more room")
    tags = [sort_into_groups(new(side), groups) for side, groups in enumerate(sides)]
    for group, own in zip((*sides[0], *sides[1]), (*tags[0], *tags[1]), strict=True):
        for vital, points in group.vitals.items():
            tools.send(set_vital(tag, vital, each) for tag, each in zip(own, points, strict=True))
    tools.wait()
