"""Who commands an army in a staged fight. Each is stepped as an `Agent` is, and asks `order` what to do."""

from collections.abc import Callable, Iterable

from s2clientprotocol import sc2api_pb2 as api

from ...bot.agent import Agent
from ...layers.geometry import Point
from ...layers.goals import Goal, Mission, Mode
from ...layers.parts import Parts
from ...layers.view import View
from ...learning.cases.store import CaseStore
from ...simulator.api.simulation import Simulation
from ...simulator.computer.levels import LEVELS
from ...simulator.computer.state import ComputerState
from ...simulator.computer.tactics import Tactics
from ..transfer.trials import NoEconomy

Order = Callable[[], tuple[Mode, Point]]
CASES = CaseStore()


class AttackMove:
    """Sends every unit that has nothing to do. It casts nothing, and does not siege. It works inside the simulator."""

    step_loops = LEVELS[api.VeryHard].reaction_loops

    def __init__(self, simulation: Simulation, player: int, order: Order) -> None:
        self.state = ComputerState(simulation.game, player, LEVELS[api.VeryHard], 0, 0)
        self._order = order

    def start(self, *messages: object) -> None:
        pass

    def step(self, *observations: object) -> list[api.Action]:
        mode, target = self._order()
        self.state.update()
        self.control(mode)
        self.state.send(self.state.own.soldiers, target, fight=mode != Mode.FLEE, slack=6 * (mode == Mode.HOLD))
        return []

    def control(self, mode: Mode) -> None:
        pass

    def note_results(self, results: Iterable[int]) -> None:
        pass

    def finish(self, result: str | None) -> None:
        pass


class Computer(AttackMove):
    """The unit control of the simulator's computer at `veryhard`."""

    def __init__(self, simulation: Simulation, player: int, order: Order) -> None:
        super().__init__(simulation, player, order)
        self.tactics = Tactics(self.state)

    def control(self, mode: Mode) -> None:
        self.tactics.act(retreating=mode == Mode.FLEE)


class OneMission:
    """A commander that gives the whole army the fight's order."""

    def __init__(self, order: Order) -> None:
        self._order = order

    def command(self, view: View, goal: Goal) -> list[Mission]:
        return [Mission(tuple(unit.tag for unit in view.army), *self._order())]

    def finish(self, view: View, final_reward: float) -> None:
        pass


class Carl(Agent):
    """CARL's unit control. It sees and commands through the API's messages, in the fog."""

    def __init__(self, simulation: Simulation, player: int, order: Order) -> None:
        super().__init__(Parts(strategy=NoEconomy, commander=OneMission(order), routines=lambda _: []), cases=CASES)

    def finish(self, result: str | None) -> None:
        if self.faults.total:
            raise RuntimeError(f"faults in {dict(self.faults.counts)}")
