import pytest
from s2clientprotocol import error_pb2 as error
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Difficulty, Race

from carl_sc2.arena.engines.choice import choose_engine
from carl_sc2.arena.match.commands import CommandMonitor
from carl_sc2.arena.match.play import Match, play
from carl_sc2.arena.players import Carl, Computer
from carl_sc2.arena.series.standings import tally
from carl_sc2.bot.agent import Agent
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

ORDER = api.Action(action_raw={"unit_command": {"ability_id": 1, "unit_tags": [1]}})
CHAT = api.Action(action_chat={"message": "still here"})
BOTS = """
import traceback

from sc2.bot_ai import BotAI
from sc2.ids.ability_id import AbilityId


class Stops(BotAI):
    async def on_step(self, iteration):
        self.client.game_step = 32
        if self.time < 5:
            self.workers.first.move(self.game_info.map_center)
        if self.time > 130:
            await self.client.leave()


class Throws(BotAI):
    async def on_step(self, iteration):
        self.client.game_step = 16
        if iteration < 3:
            self.townhalls.first(AbilityId.STARPORTTRAIN_BATTLECRUISER)
        self.workers.first.move(self.start_location.offset((iteration % 5, 5)))
        try:
            self.plan()
        except AttributeError:
            traceback.print_exc()
"""


def freeze(seconds, orders_at=(), throws_at=(), income=12, supply=30, action=ORDER, result=error.Success):
    """Of a bot that takes a step each second."""
    monitor = CommandMonitor()
    for second in range(seconds):
        bank = {"minerals": income * second, "food_used": supply}
        seen = {"game_loop": round(22.4 * second), "player_common": bank}
        monitor.note_observation(api.ResponseObservation(observation=seen))
        if second in orders_at:
            monitor.note_actions([action], [result])
        if second in throws_at:
            monitor.note_error()
    return monitor.freeze


def test_a_bot_that_mines_and_has_stopped_commanding_has_frozen():
    assert "after 1:00" in freeze(200, orders_at=range(61))
    assert freeze(200)
    assert freeze(200, orders_at=range(200), action=CHAT)
    assert freeze(200, orders_at=range(200), result=error.NotSupported)


@pytest.mark.parametrize(
    "quiet",
    [
        {"orders_at": range(0, 600, 100)},
        {"orders_at": (0, 220, 440)},
        {"orders_at": (0, 599)},
        {"orders_at": (0,), "income": 0},
        {"orders_at": (0,), "supply": 200},
        {"orders_at": range(600), "throws_at": range(0, 600, 3)},
        {"orders_at": range(600), "throws_at": range(400)},
        {"orders_at": range(600), "throws_at": range(590, 600)},
    ],
)
def test_a_bot_that_is_quiet_or_recovers_has_not(quiet):
    assert freeze(600, **quiet) is None


def test_an_error_in_the_observation_counts_beside_the_results():
    monitor = CommandMonitor()
    monitor.note_actions([ORDER] * 3, [error.Success, error.NotEnoughMinerals, error.NotEnoughMinerals])
    monitor.note_observation(api.ResponseObservation(action_errors=[{"result": error.CantBuildLocationInvalid}]))
    assert monitor.refused == {"NotEnoughMinerals": 2, "CantBuildLocationInvalid": 1}


def test_a_built_in_bots_refusals_are_the_same_with_and_without_sockets(monkeypatch, tmp_path):
    step = Agent.step
    monkeypatch.setattr(Agent, "step", lambda *given: [*step(*given), ORDER])
    reports = []
    for other in (Computer(Race.Zerg, Difficulty.Easy), Carl(Race.Zerg)):
        for record in (None, tmp_path / f"{len(reports)}.carlrec"):
            match = Match(choose_engine("sim", DEFAULT_MAP, 0), Carl(Race.Terran), other, 1, None, 3, record=record)
            reports.append(play(match).as_json()["refused_commands"])
    assert reports[0] == reports[1] and reports[0]["bot"] and not reports[0]["opponent"]
    assert reports[2] == reports[3] and reports[2]["opponent"]


def test_an_opponent_that_throws_in_every_step_is_flagged_and_its_refusals_are_counted(run_carl, write):
    told = run_carl("play", "--opponent", f"{write('bots.py', BOTS)}:Throws:terran", "--time-limit", 35, "--json").json
    assert (told["frozen"], told["opponent_frozen"], told["opponent_crashed"]) == (False, True, False)
    assert "exception in every step" in told["opponent_freeze"]
    assert sum(told["refused_commands"]["opponent"].values()) == 3


def test_a_victory_over_a_frozen_bot_is_no_win_in_a_series(run_carl, write):
    ran = run_carl("arena", "--opponent", f"{write('bots.py', BOTS)}:Stops:zerg", "--games", 1, "--json")
    assert [ran.json[key] for key in ("wins", "frozen_wins", "opponent_frozen", "win_rate")] == [0, 1, 1, None]
    assert "victory (the opponent froze)" in ran.err and "took no command" in ran.err


def test_a_series_adds_up_the_refusals_and_keeps_its_failures_against_a_frozen_bot():
    game = {"crash": None, "errors": 0, "opponent_crashed": False, "refused_commands": {"bot": {"Error": 2}}}
    results = [("victory", False), ("victory", True), ("tie", True)]
    total = tally([game | {"result": result, "opponent_frozen": frozen} for result, frozen in results])
    assert (total["win_rate"], total["refused_commands"]) == (0.5, {"bot": {"Error": 6}, "opponent": {}})


def test_a_scripted_opponent_that_is_told_to_stand_has_not_frozen(run_carl, write):
    text = 'map = "any"\nseconds = 130\nopponent = "stand"\nours = { Overlord = 1 }\n'
    scenario = write("calm.toml", text + 'theirs = { race = "terran", workers = true }')
    told = run_carl("play", "--scenario", scenario, "--json").json
    assert told["game_loops"] > 2900 and not told["opponent_frozen"]
