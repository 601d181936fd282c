"""Who commands an army in a staged fight."""

from typing import Protocol

from s2clientprotocol import sc2api_pb2 as api

from carl_sc2 import Agent, CaseStore, Goal, Mission, Mode, Parts, Situation, Stance, Strategy, View
from carl_sc2.layers.geometry import Point
from carl_sc2.simulator.api.simulation import Simulation
from carl_sc2.simulator.api.view import ApiView
from carl_sc2.simulator.computer.levels import LEVELS
from carl_sc2.simulator.computer.state import ComputerState
from carl_sc2.simulator.computer.tactics import Tactics

OPTIONS = api.InterfaceOptions(raw=True, show_cloaked=True, show_burrowed_shadows=True)
CASES = CaseStore()


class Side(Protocol):
    def __init__(self, simulation: Simulation, player: int) -> None: ...

    def act(self, mode: Mode, target: Point) -> None: ...


class AttackMove:
    """Sends every unit that has nothing to do. It casts nothing, and does not siege."""

    def __init__(self, simulation: Simulation, player: int) -> None:
        self.state = ComputerState(simulation.game, player, LEVELS[api.VeryHard], 0, 0)

    def act(self, mode: Mode, target: Point) -> None:
        if self.state.game.loop % self.state.level.reaction_loops == 0:
            self.state.update()
            self.control(mode)
            self.state.send(self.state.own.soldiers, target, fight=mode != Mode.FLEE, slack=6 * (mode == Mode.HOLD))

    def control(self, mode: Mode) -> None:
        pass


class Computer(AttackMove):
    """The unit control of the simulator's computer at `veryhard`."""

    def __init__(self, simulation: Simulation, player: int) -> None:
        super().__init__(simulation, player)
        self.tactics = Tactics(self.state)

    def control(self, mode: Mode) -> None:
        self.tactics.act(retreating=mode == Mode.FLEE)


class NoEconomy(Strategy):
    every_loops = 1 << 30

    def plan(self, view: View, situation: Situation) -> Goal:
        return Goal("staged", Stance.PRESS, (), {}, view.terrain.home.pos)


class OneMission:
    """A commander that gives the whole army the stage's order."""

    order: tuple[Mode, Point]

    def command(self, view: View, goal: Goal) -> list[Mission]:
        return [Mission(tuple(unit.tag for unit in view.army), *self.order)]

    def finish(self, view: View, final_reward: float) -> None:
        pass


class Carl:
    """CARL's unit control. It sees and commands through the API's messages, in the fog."""

    def __init__(self, simulation: Simulation, player: int) -> None:
        self._client, self._commander = ApiView(simulation, player, OPTIONS), OneMission()
        self.agent = Agent(Parts(strategy=NoEconomy, commander=self._commander, routines=lambda _: []), cases=CASES)
        game_info = api.ResponseGameInfo.FromString(b"".join(self._client.game_info()))
        self.agent.start(game_info, api.ResponseData(), self._observe())

    def act(self, mode: Mode, target: Point) -> None:
        self._commander.order = mode, target
        self.agent.note_results(self._client.act(api.RequestAction(actions=self.agent.step(self._observe()))))
        if self.agent.report.errors:
            raise RuntimeError(f"faults in {dict(self.agent.faults.counts)}")

    def _observe(self) -> api.ResponseObservation:
        return api.ResponseObservation.FromString(b"".join(self._client.observe()))
