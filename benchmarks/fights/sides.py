"""Who commands an army in a staged fight."""

from typing import Protocol

from s2clientprotocol import sc2api_pb2 as api
from sc2.game_info import GameInfo

from carl_sc2.bot.catalogue import Catalogue
from carl_sc2.bot.perception import Perception
from carl_sc2.bot.sending import Sender, request
from carl_sc2.layers.faults import Faults
from carl_sc2.layers.geometry import Point
from carl_sc2.layers.goals import Goal, Mission, Mode, Stance
from carl_sc2.layers.parts import Parts
from carl_sc2.layers.races import race_data
from carl_sc2.layers.reactive.controller import ReactiveController
from carl_sc2.layers.terrain import Terrain
from carl_sc2.simulator.api.simulation import Simulation
from carl_sc2.simulator.api.view import View as ApiView
from carl_sc2.simulator.computer.levels import LEVELS
from carl_sc2.simulator.computer.seat import Seat
from carl_sc2.simulator.computer.tactics import Tactics

OPTIONS = api.InterfaceOptions(raw=True, show_cloaked=True, show_burrowed_shadows=True)
TERRAINS: dict[tuple[str, tuple[float, float]], Terrain] = {}
"""By map and start. Analysing a map takes longer than a fight."""


class Side(Protocol):
    def __init__(self, simulation: Simulation, player: int) -> None: ...

    def act(self, mode: Mode, target: Point) -> None: ...


class AttackMove:
    """Sends every unit that has nothing to do. It casts nothing, and does not siege."""

    def __init__(self, simulation: Simulation, player: int) -> None:
        self.seat = Seat(simulation.game, player, LEVELS[api.VeryHard], 0, 0)

    def act(self, mode: Mode, target: Point) -> None:
        if self.seat.game.loop % self.seat.level.reaction_loops == 0:
            self.seat.look()
            self.control(mode)
            self.seat.send(self.seat.own.soldiers, target, fight=mode != Mode.FLEE, slack=6 * (mode == Mode.HOLD))

    def control(self, mode: Mode) -> None:
        pass


class Computer(AttackMove):
    """The unit control of the simulator's computer at `veryhard`."""

    def __init__(self, simulation: Simulation, player: int) -> None:
        super().__init__(simulation, player)
        self.tactics = Tactics(self.seat)

    def control(self, mode: Mode) -> None:
        self.tactics.act(retreating=mode == Mode.FLEE)


class Carl:
    """CARL's reactive layer. It sees and commands through the API's messages, in the fog."""

    def __init__(self, simulation: Simulation, player: int) -> None:
        self.api = ApiView(simulation, player, OPTIONS)
        me = simulation.game.players[player]
        first, key = self._observe(), (simulation.game.map.name, me.start)
        info = GameInfo(api.ResponseGameInfo.FromString(b"".join(self.api.grids.game_info())))
        self.perception = Perception(info, first, race_data(me.race), Catalogue(), TERRAINS.get(key))
        TERRAINS[key] = self.perception.terrain
        self.view = self.perception.see(first, set())
        self.faults, self.sender = Faults(), Sender()
        self.reactive = ReactiveController(Parts(routines=lambda _: []), self.view, self.faults)
        self.refused: list[str] = []

    def act(self, mode: Mode, target: Point) -> None:
        observation = self._observe()
        view = self.view = self.perception.see(observation, set(observation.raw_data.event.dead_units))
        goal = Goal("staged", Stance.PRESS, (), {}, view.terrain.home.pos)
        commands = self.reactive.act(view, goal, [Mission(tuple(unit.tag for unit in view.army), mode, target)])
        batches = self.sender.batches(view, commands)
        for batch, result in zip(batches, self.api.act(request(batches)), strict=True):
            if result != 1:
                self.refused.append(f"{batch[0].unit.kind.name} {batch[0].ability} {result}")
                self.reactive.lessons.note_refusal(batch[0].unit.tag, batch[0].ability, view.loop)
        if self.faults.counts:
            raise RuntimeError(f"faults in {dict(self.faults.counts)}")

    def _observe(self) -> api.Observation:
        return api.ResponseObservation.FromString(b"".join(self.api.observe())).observation
