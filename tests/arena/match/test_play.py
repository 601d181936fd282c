"""The simulator is made to behave as StarCraft II does where the two differ."""

import contextlib
import signal
import sqlite3

import pytest
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Difficulty, Race

from carl_sc2.arena.engines import connection as engines
from carl_sc2.arena.engines.choice import EngineChoice
from carl_sc2.arena.errors import EngineError
from carl_sc2.arena.match import lobby
from carl_sc2.arena.match import play as match
from carl_sc2.arena.players import Carl, Computer, ExternalBot, Human
from carl_sc2.layers.shipped import starting_library
from carl_sc2.learning.cases import schema
from carl_sc2.learning.cases.contents import read_contents
from carl_sc2.simulator.api.simulation import Simulation
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

COMPUTER = Computer(Race.Zerg, Difficulty.Easy)


class Quirky:
    """A socket to the simulator. Its quirk may answer a request in the simulator's place."""

    def __init__(self, socket, quirk):
        self.socket, self.quirk, self.requests = socket, quirk, []

    def count(self, kind):
        return sum(request.HasField(kind) for request in self.requests)

    async def send_bytes(self, data):
        self.requests.append(api.Request.FromString(data))

    async def receive_bytes(self):
        request = self.requests[-1]
        answer = self.quirk(self, request.WhichOneof("request")) or await engines.ask(self.socket, request)
        return answer.SerializeToString()


@pytest.fixture
def play(monkeypatch):
    """Plays on an engine that is taken for StarCraft II, whose first process has the quirk."""

    def play(opponent, quirk=lambda *_: None, bot=None, **settings):
        @contextlib.asynccontextmanager
        async def running(_, *rest):
            async with engines.running_engine(None, *rest) as (first, *others):
                play.host = Quirky(first, quirk)
                yield [play.host, *others]

        monkeypatch.setattr(lobby, "running_engine", running)
        monkeypatch.setattr(lobby, "engine_of", lambda ping: "sc2")
        choice = EngineChoice(object(), DEFAULT_MAP, DEFAULT_MAP, "")
        return match.play(match.Match(choice, bot or Carl(Race.Terran), opponent, 1, time_limit_seconds=2, **settings))

    return play


def leaves_by_the_menu(socket, kind):
    if socket.count("observation") > 2 and kind == "observation":
        return api.Response(error=["Not in a game"], status=api.launched)


def closes_the_window(socket, kind):
    if socket.count("observation") > 2:
        raise ConnectionResetError


@pytest.mark.parametrize("quirk", [leaves_by_the_menu, closes_the_window])
def test_a_human_hosts_the_game_and_resigns_by_leaving_it(play, quirk):
    outcome = play(Human(Race.Zerg), quirk)
    (join,) = (request.join_game for request in play.host.requests if request.HasField("join_game"))
    assert (play.host.count("create_game"), join.player_name) == (1, "Human")
    assert (outcome.result, outcome.bot.crash, outcome.opponent.crash) == ("victory", None, None)


def ends_in_mid_turn(result):
    def quirk(socket, kind):
        if socket.count("step") < 4:
            return None
        if kind != "observation":
            return api.Response(error=["Not supported if game has already ended"], status=api.ended)
        is_second = socket.requests[-2].HasField("observation")
        return api.Response(
            observation={"player_result": [{"player_id": 1, "result": result}] * is_second}, status=api.ended
        )

    return quirk


@pytest.mark.parametrize(("stated", "result"), [(api.Victory, "victory"), (api.Undecided, "tie")])
def test_a_game_that_ends_in_the_middle_of_a_turn_keeps_its_result(play, tmp_path, caplog, stated, result):
    outcome = play(COMPUTER, ends_in_mid_turn(stated), cases=tmp_path / "cases.db")
    assert (outcome.result, outcome.bot.crash) == (result, None)
    assert "The bot stopped" not in caplog.text
    (noted,) = read_contents(tmp_path / "cases.db").games
    assert noted.result == {"victory": "victory", "tie": None}[result]  # So early a tie says nothing of the opening.


def test_an_external_bot_that_stops_at_such_an_end_has_not_crashed(play, bots_file):
    outcome = play(COMPUTER, ends_in_mid_turn(api.Victory), bot=ExternalBot(Race.Zerg, bots_file, "Idle"))
    assert (outcome.result, outcome.bot.crash) == ("victory", None)


def test_a_fault_of_the_simulator_is_no_defeat(play, monkeypatch):
    monkeypatch.setattr(Simulation, "step", lambda *_: 1 / 0)
    with pytest.raises(EngineError, match="ZeroDivisionError"):
        play(COMPUTER)


def test_a_replay_that_the_engine_never_gives_is_reported(play, tmp_path):
    def dies_at_the_end(socket, kind):
        if socket.count("save_replay"):
            raise ConnectionResetError

    outcome = play(COMPUTER, dies_at_the_end, save_replay=tmp_path / "game.SC2Replay")
    assert outcome.result == "tie" and "game.SC2Replay: the engine was gone" in outcome.unsaved[0]


def test_a_case_file_that_is_locked_during_the_game_is_reported_beside_the_result(play, tmp_path, monkeypatch):
    monkeypatch.setattr(schema, "LOCK_WAIT_SECONDS", 0)

    def locks(socket, kind):
        if kind == "step" and not browser.in_transaction:
            browser.execute("BEGIN EXCLUSIVE")

    with contextlib.closing(sqlite3.connect(tmp_path / "cases.db", isolation_level=None)) as browser:
        outcome = play(COMPUTER, locks, cases=tmp_path / "cases.db")
    assert (outcome.result, outcome.unsaved) == ("tie", [f"{tmp_path / 'cases.db'}: database is locked"])


def simulated(opponent=COMPUTER, **settings):
    return match.Match(EngineChoice(None, DEFAULT_MAP, DEFAULT_MAP, ""), Carl(Race.Zerg), opponent, 1, **settings)


@pytest.mark.parametrize("opponent", [COMPUTER, Carl(Race.Zerg, "carl-no-cases")])
def test_a_match_is_the_same_game_with_sockets_and_without(opponent, monkeypatch):
    def played():
        result = match.play(simulated(opponent, time_limit_seconds=270))
        assert all(result.bot.step_ms.values()) and result.bot.tactics
        return result.as_json() | {"step_ms": None}, result.opponent.tactics, result.opponent.win_probability

    assert not simulated(opponent).needs_sockets
    without = played()
    monkeypatch.setattr(match.Match, "needs_sockets", True)
    assert played() == without


def test_two_built_in_bots_play_on_the_real_engine(play):
    outcome = play(Carl(Race.Zerg, "carl-no-models"))
    assert (outcome.engine, outcome.result, outcome.bot.errors, outcome.opponent.errors) == ("sc2", "tie", 0, 0)
    assert play.host.count("game_info") < play.host.count("step")


def test_a_fault_of_the_simulator_is_no_defeat_without_sockets_either(monkeypatch):
    monkeypatch.setattr(Simulation, "step", lambda *_: 1 / 0)
    with pytest.raises(EngineError, match="ZeroDivisionError"):
        match.play(simulated())


def test_ctrl_c_stops_a_game_without_sockets_between_steps_and_keeps_its_cases(tmp_path):
    class Interrupter(match.Spectator):
        def decided(self, decision):
            if not loops:
                signal.raise_signal(signal.SIGINT)
            loops.append(decision["loop"])

    loops, before = [], signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            match.play(simulated(cases=tmp_path / "cases.db"), Interrupter())
    finally:
        signal.signal(signal.SIGINT, before)
    (library,) = read_contents(tmp_path / "cases.db").libraries
    assert 0 < len(loops) < 10 and library.decisions == starting_library(library.task).decisions + len(loops)
