"""A game of two clients in which a scenario makes units, orders them and watches them, on either engine.

Of the cheats it uses only the gift of resources. The others change what is to be measured: on the real game `god`
multiplies damage, `free` takes no health for stim, and `tech_tree` grants upgrades for good.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping

import numpy as np
from s2clientprotocol import common_pb2, error_pb2, raw_pb2

from ...formats.capture import read_grid
from ...layers.geometry import Point
from ..errors import EngineError
from ..scenarios.debug_tools import DebugTools, set_vital, unit_order
from ..scenarios.link import GameLink
from .readings import CELL_ROW, NEVER, Cells, Reading, Readings, Tolerance
from .sites import ScenarioSites

OURS, THEIRS = 0, 1
SIGHT_LINGERS_LOOPS = 80
"""What a unit saw stays in sight for about 60 loops after its death."""
ENOUGH_MINERALS = 1000
MOST_ENERGY = 200

Placing = tuple[int, str, Point]
"""A side, a type and a point."""


def position(unit: raw_pb2.Unit) -> Point:
    return complex(unit.pos.x, unit.pos.y)


def cells_near(image: common_pb2.ImageData, value: int, middle: Point, radius: float) -> Cells:
    rows, columns = np.nonzero(read_grid(image) == value)
    is_near = abs(columns + 1j * rows - middle) <= radius
    return tuple((rows * CELL_ROW + columns)[is_near].tolist())


class Testbed(DebugTools):
    """We are Terran and they are Zerg. Each side keeps its town hall throughout, so that the game goes on."""

    def __init__(self, link: GameLink, sites: ScenarioSites) -> None:
        super().__init__(link)
        self.sites = sites
        self.first = list(self.seen)
        self.tables = link.data(OURS)
        self.halls = [next(unit for unit in self.units(side) if unit.kind.type.is_townhall) for side in link.sides]

    def look(self) -> None:
        super().look()
        self._listed = [{unit.tag: unit for unit in seen.raw_data.units} for seen in self.seen]

    def unit(self, tag: int) -> raw_pb2.Unit:
        """As its owner sees it. A dead one is an empty message."""
        seen = (listed[tag] for listed in self._listed if tag in listed)
        return next((unit for unit in seen if unit.alliance == raw_pb2.Self), raw_pb2.Unit())

    def at(self, tag: int) -> Point:
        return position(self.unit(tag))

    def life(self, *tags: int) -> float:
        """Health and shields, summed."""
        return sum(unit.health + unit.shield for unit in map(self.unit, tags))

    def type_name(self, unit: raw_pb2.Unit) -> str:
        """Empty for a dead one."""
        return self.catalogue.kinds[unit.unit_type].name if unit.unit_type else ""

    def finished(self, side: int, name: str) -> list[int]:
        alike = (unit for unit in self._listed[side].values() if unit.unit_type == self.catalogue.unit_ids[name])
        return [unit.tag for unit in alike if unit.alliance == raw_pb2.Self and unit.build_progress == 1]

    def shown(self, name: str) -> raw_pb2.Unit | None:
        """One of their units of this type, as the API lists it to us. An undetected one may name no owner."""
        alike = (unit for unit in self.seen[OURS].raw_data.units if unit.unit_type == self.catalogue.unit_ids[name])
        return next((unit for unit in alike if unit.alliance != raw_pb2.Self), None)

    def clear(self) -> None:
        self.remove_all_but([hall.tag for hall in self.halls])
        self.wait(SIGHT_LINGERS_LOOPS)

    def spawn(self, *placings: Placing) -> list[int]:
        """Their tags, in order. Each has its own point, since the engines spread a group differently."""
        known = {tag for listed in self._listed for tag in listed}
        wanted = Counter((side, name) for side, name, _ in placings)

        def new(side: int, name: str) -> list[int]:
            return [tag for tag in self.finished(side, name) if tag not in known]

        for side, name, point in placings:
            self.create(side, name, 1, point)
        what = f"create {', '.join(sorted({name for _, name in wanted}))}"
        self.wait_until(lambda: all(len(new(*kind)) >= count for kind, count in wanted.items()), what, 1)
        tags = []
        for side, name, point in placings:
            tags.append(min((abs(self.at(tag) - point), tag) for tag in new(side, name))[1])
            known.add(tags[-1])
        return tags

    def try_order(self, ability: str, tags: int | Iterable[int], target: Point | raw_pb2.Unit | None = None) -> str:
        """The engine's answer, such as `Success`. The units are of one side."""
        tags = [tags] if isinstance(tags, int) else list(tags)
        point = None if isinstance(target, raw_pb2.Unit) else target
        action = unit_order(ability, tags, point, self.catalogue.ability_ids)
        if isinstance(target, raw_pb2.Unit):
            action.action_raw.unit_command.target_unit_tag = target.tag
        side = THEIRS if self.unit(tags[0]).owner == self.player_ids[THEIRS] else OURS
        answers = self.link.act(side, [action])
        return error_pb2.ActionResult.Name(answers[0]) if answers else "no answer"  # type: ignore[arg-type]

    def order(self, ability: str, tags: int | Iterable[int], target: Point | raw_pb2.Unit | None = None) -> None:
        if (answer := self.try_order(ability, tags, target)) != "Success":
            raise EngineError(f"the engine answered {ability} with {answer}")

    def walk(self, tag: int, point: Point) -> None:
        """Until it stands there. This also turns it, and a new unit may face any way."""
        self.order("MOVE_MOVE", tag, point)
        self.wait_until(lambda: abs(self.at(tag) - point) < 1 and not self.unit(tag).orders, "move a unit", 8)
        self.wait(24)  # A flyer drifts on.

    def give_money(self) -> None:
        if self.seen[OURS].player_common.minerals < ENOUGH_MINERALS:
            self.cheat("all_resources")
            self.wait_until(lambda: self.seen[OURS].player_common.minerals >= ENOUGH_MINERALS, "give resources")

    def give_energy(self, tag: int) -> None:
        self.send([set_vital(tag, "energy", MOST_ENERGY)])
        self.wait_until(lambda: self.unit(tag).energy > MOST_ENERGY / 2, "give energy")

    def time(
        self, events: Mapping[str, Callable[[], object]], tolerance: Tolerance, limit: int, every: int = 1
    ) -> Readings:
        """Steps until all have happened, or for `limit` loops. Each reading is the loops from now to one event."""
        start, loops = self.loop, dict[str, int]()
        while len(loops) < len(events) and self.loop < start + limit:
            self.wait(every)
            loops |= {name: self.loop - start for name, is_so in events.items() if name not in loops and is_so()}
        return (Reading(name, loops.get(name, NEVER), tolerance) for name in events)
