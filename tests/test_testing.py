import asyncio
import dataclasses

import pytest
from sc2.bot_ai import BotAI
from sc2.ids.unit_typeid import UnitTypeId

from carl_sc2 import Agent, CarlBot, Parts, Routine, ScenarioGame
from carl_sc2.common.errors import InputError
from carl_sc2.dataset.recording import Recording
from carl_sc2.testing import stage

FIGHT = {"ours": {"Marine": 8}, "theirs": {"Zergling": 6}}


class Plain(BotAI):
    async def on_start(self):
        self.first_units = self.units.amount

    async def on_step(self, iteration):
        for unit in self.units.idle:
            unit.attack(self.enemy_start_locations[0])

    async def on_end(self, game_result):
        self.told = game_result.name


def broken(scene):
    raise KeyError("in a routine")


@pytest.mark.parametrize("bot", [Plain, Plain(), CarlBot, Agent()], ids=["class", "instance", "CarlBot", "Agent"])
def test_any_kind_of_bot_plays(bot):
    fight = stage(bot, **FIGHT)
    assert (fight.won, fight.lost, fight.theirs, fight.kills) == (True, False, {}, {"Zergling": 6})
    assert fight.ours["marine"] == fight.ours[UnitTypeId.MARINE] == 8 - fight.losses["Marine"]
    assert fight.score == fight.ours.total() / 8


def test_a_bot_starts_with_its_units_and_is_told_the_result():
    bot = stage(Plain, "marines-vs-zerglings", ours={"Marine": 2}).bot
    assert (bot.first_units, bot.told) == (2, "Defeat")


def test_a_misspelt_unit_or_keyword_does_not_pass_for_none():
    with pytest.raises(InputError, match="Marine"):
        stage(Plain, **FIGHT).losses["Marines"]
    with pytest.raises(InputError, match="unknown key 'enemy'"):
        stage(Plain, ours={"Marine": 1}, enemy={"Zergling": 1})
    with pytest.raises(InputError, match="the seed is None"):
        stage(Plain, **FIGHT, seed=None)
    with pytest.raises(InputError, match="is not a bot"):
        stage("mine.py", **FIGHT)


@pytest.mark.parametrize("hook", ["on_before_start", "on_start", "on_step", "on_unit_destroyed", "on_end"])
@pytest.mark.parametrize("side", ["bot", "opponent"])
def test_a_bots_exception_is_raised(hook, side):
    async def fail(*arguments):
        raise ZeroDivisionError(hook)

    with pytest.raises(ZeroDivisionError, match=hook):
        stage(**{"bot": Plain} | {side: type("Failing", (Plain,), {hook: fail})}, **FIGHT)


@pytest.mark.parametrize("bot", [Plain, CarlBot, Agent])
def test_an_async_test_gets_the_same_fight(bot, tmp_path):
    async def test():
        return stage(bot, **FIGHT, record=tmp_path / "fight.carlrec")

    assert asyncio.run(test()) == stage(bot, **FIGHT)


def test_an_async_test_gets_the_bots_exception():
    async def test():
        stage(Agent(Parts(routines=lambda view: [Routine(broken)])), **FIGHT)

    with pytest.raises(KeyError, match="in a routine"):
        asyncio.run(test())


def test_a_bot_with_long_steps_gets_the_scenarios_result_at_the_limit():
    class Slow(Plain):
        async def on_start(self):
            self.client.game_step = 100

    assert stage(Slow, **FIGHT, opponent="stand", distance=100, seconds=1, timeout="victory").won


def test_a_unit_is_counted_by_any_of_its_names():
    ours = stage(Plain, ours={"SiegeTankSieged": 2, "Lurker": 1}, seconds=1).ours
    assert ours["SiegeTank"] == ours["SiegeTankSieged"] == ours.get(UnitTypeId.SIEGETANKSIEGED) == 2
    assert UnitTypeId.LURKERMP in ours and "lurker" in ours and "Marine" not in ours
    assert ours["BarracksTechLab"] == 0


def test_a_viking_is_the_one_that_fights():
    assert stage(Plain, ours={"Viking": 6}, theirs={"Mutalisk": 1}).won


def test_a_unit_that_walks_up_to_their_townhall_has_reached_their_home():
    class Runner(BotAI):
        async def on_step(self, iteration):
            self.units.first.move(self.enemy_start_locations[0])

    assert stage(Runner, ours={"Ultralisk": 1}, reach="their home").won


def test_pytests_own_failure_in_a_bot_comes_out_as_itself():
    class Failing(BotAI):
        async def on_step(self, iteration):
            pytest.fail("in a step")

    with pytest.raises(pytest.fail.Exception, match="in a step"):
        stage(Failing, **FIGHT)


def test_a_result_becomes_a_dict_with_its_counts():
    assert dataclasses.asdict(dataclasses.replace(stage(Plain, **FIGHT), bot=None))["kills"] == {"Zergling": 6}


@pytest.mark.parametrize("bot", [Agent, Plain()], ids=["class", "BotAI"])
def test_a_game_by_plain_calls_sends_other_bots_to_stage(bot):
    with pytest.raises(InputError, match="is not an Agent"):
        ScenarioGame("marines-vs-zerglings", bot)


def test_a_fault_that_carl_survives_is_raised():
    parts = Parts(routines=lambda view: [Routine(broken)])
    for bot in (Agent(parts), type("Mine", (CarlBot,), {"parts": parts})):
        with pytest.raises(KeyError, match="in a routine"):
            stage(bot, **FIGHT)


def test_a_recording_opens_in_watch_and_has_carls_decisions(run_carl, tmp_path):
    decisions, file = [], tmp_path / "fight.carlrec"
    for _ in range(2):
        stage(CarlBot(on_decision=decisions.append), **FIGHT, record=str(file))
    with file.open("rb") as stream:
        assert decisions and sum(len(frame.decisions) for frame in Recording(stream).frames()) == len(decisions) / 2
    assert run_carl("watch", file, "--out", tmp_path / "fight.html").status == 0


def test_a_file_that_is_no_recording_is_kept(tmp_path):
    (file := tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError):
        stage(Plain, **FIGHT, record=file)
    assert file.read_text() == "mine"
