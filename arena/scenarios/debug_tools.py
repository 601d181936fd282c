"""The API's debug commands and plain orders, for a game in which no player is yet at work."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager

from s2clientprotocol import debug_pb2
from s2clientprotocol import sc2api_pb2 as api

from ...bot.catalogue import Catalogue
from ...layers.geometry import Point
from ...layers.kinds import ABILITY_IDS
from ...layers.unit import Unit
from ..errors import EngineError
from .link import GameLink
from .places import units_in

POLL_LOOPS = 2
"""StarCraft II carries out a debug command within this many, where the simulator takes one."""
PATIENCE_LOOPS = 960


def unit_order(
    ability: str, tags: Iterable[int], target: Point | None = None, ids: Mapping[str, int] = ABILITY_IDS
) -> api.Action:
    """`ids` are the running game's."""
    action = api.Action()
    command = action.action_raw.unit_command
    command.ability_id = ids.get(ability, ABILITY_IDS[ability])
    command.unit_tags.extend(tags)
    if target is not None:
        command.target_world_space_pos.x, command.target_world_space_pos.y = target.real, target.imag
    return action


def set_vital(tag: int, vital: str, points: float) -> debug_pb2.DebugCommand:
    """To the API, 0 means full."""
    which = debug_pb2.DebugSetUnitValue.UnitValue.Value(vital.title())
    setting = debug_pb2.DebugSetUnitValue(unit_value=which, value=max(points, 0.001), unit_tag=tag)
    return debug_pb2.DebugCommand(unit_value=setting)


class DebugTools:
    """Side 0 is ours, and side 1 theirs, which is seen through the fog if it is the computer."""

    def __init__(self, link: GameLink, catalogue: Catalogue | None = None) -> None:
        self.link = link
        self.catalogue = catalogue or Catalogue.of(link.data(0))
        self.seen: list[api.Observation] = []
        """The latest of each side."""
        self.look()
        first = self.seen[0].player_common.player_id
        self.player_ids = first, 3 - first

    @property
    def loop(self) -> int:
        return self.seen[0].game_loop

    def units(self, side: int) -> list[Unit]:
        return units_in(self.seen[side], self.player_ids[side], self.catalogue.kinds)

    def action(self, ability: str, tag: int) -> api.Action:
        return unit_order(ability, [tag], ids=self.catalogue.ability_ids)

    def look(self) -> None:
        link = self.link
        ours = link.observe(0)
        if ours.player_result:
            raise EngineError("the game ended while a scenario was being set up")
        theirs = link.observe(1) if 1 in link.sides else link.observe(0, through_fog=True)
        self.seen = [ours.observation, theirs.observation]

    def wait(self, loops: int = POLL_LOOPS) -> None:
        self.link.step(loops)
        self.look()

    def wait_until(self, is_done: Callable[[], object], what: str, loops: int = POLL_LOOPS) -> None:
        """`is_done` may give further commands each time that it is asked."""
        deadline = self.loop + PATIENCE_LOOPS
        while not is_done():
            if self.loop > deadline:
                raise EngineError(f"the engine did not {what}, which the scenario needs")
            self.wait(loops)

    def send(self, commands: Iterable[debug_pb2.DebugCommand], side: int = 0) -> None:
        if (request := api.RequestDebug(debug=commands)).debug:
            self.link.debug(side, request)

    def cheat(self, *names: str, side: int = 0) -> None:
        self.send([debug_pb2.DebugCommand(game_state=debug_pb2.DebugGameState.Value(name)) for name in names], side)

    @contextmanager
    def cheating(self, *names: str) -> Iterator[None]:
        """These are switches, which hold for both players."""
        self.cheat(*names)
        yield
        self.cheat(*names)

    def create(self, side: int, name: str, count: int, at: Point) -> None:
        wanted = debug_pb2.DebugCreateUnit(
            unit_type=self.catalogue.unit_ids[name], owner=self.player_ids[side], quantity=count
        )
        wanted.pos.x, wanted.pos.y = at.real, at.imag
        self.send([debug_pb2.DebugCommand(create_unit=wanted)] if count else [])

    def kill(self, tags: Collection[int]) -> None:
        self.send([debug_pb2.DebugCommand(kill_unit=debug_pb2.DebugKillUnit(tag=tags))] if tags else [])

    def remove_all_but(self, kept: Collection[int]) -> None:
        """Again and again, since a Zerg structure leaves broodlings. A hatchery would only replace its larvae."""

        def is_clear() -> bool:
            units = (unit for side in (0, 1) for unit in self.units(side))
            self.kill(tags := [unit.tag for unit in units if unit.tag not in kept and unit.kind.name != "Larva"])
            return not tags

        self.wait_until(is_clear, "remove units by a debug command")
