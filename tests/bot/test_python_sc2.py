"""What bot/python_sc2.py takes for granted of python-sc2, in this Python and in the ladder's."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sc2.bot_ai_internal
from s2clientprotocol import sc2api_pb2
from sc2.bot_ai import BotAI
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId

from carl_sc2 import CarlBot
from carl_sc2.bot import python_sc2
from carl_sc2.simulator.api.local import LocalConnection
from tests.bot.games import play_computer
from tests.bot.staging import Stage

ROOT = Path(__file__).parents[2]
PYTHONS = list(dict.fromkeys([sys.executable, os.environ.get("LADDER_PYTHON", sys.executable)]))
SURVEY = """
import dis, json, pathlib, re, sc2
from sc2.bot_ai import BotAI

def stored(method):
    return [one.argval for one in dis.get_instructions(method) if one.opname == "STORE_ATTR"]

source = "".join(path.read_text(encoding="utf-8") for path in pathlib.Path(sc2.__file__).parent.glob("*.py"))
print(json.dumps({
    "from_units": stored(BotAI._prepare_units),
    "each_step": stored(BotAI._prepare_step),
    "zerg": stored(BotAI._correct_zerg_supply),
    "hooks": [name for name in dir(BotAI) if name.startswith("on_")],
    "private": re.findall(r"(?:def |self\\.)(_[a-z]\\w*)", source),
}))
"""
MEMBERS = [*python_sc2.FROM_UNITS, *python_sc2.ZERG_SUPPLY, "minerals", "vespene", "supply_cap", "supply_workers"]
MEMBERS += ["army_count", "idle_worker_count", "warp_gate_count", "enemy_race", "units_created", "time"]
WORKERS = (UnitTypeId.PROBE, UnitTypeId.DRONE)
OWN_NAMES = {"_is_lazy", "_is_parsed", "_all_upgrades", "_bot", "_has_default", "_hide_unknown_units"}
OWN_NAMES |= {"_parse_units", "_prepare_lazily", "_read_supply", "_uncounted", "_intercept", "_last_info"}


@pytest.fixture(scope="module", params=PYTHONS)
def survey(request):
    return json.loads(subprocess.run([request.param, "-c", SURVEY], capture_output=True, check=True).stdout)


def test_all_that_python_sc2_sets_in_a_step_is_provided_for(survey):
    assert set(survey["from_units"]) == python_sc2.FROM_UNITS
    assert set(survey["zerg"]) == set(python_sc2.ZERG_SUPPLY)
    for_events = {name for name in survey["each_step"] if name.endswith("_previous_map")}
    assert set(survey["each_step"]) - for_events <= {*MEMBERS, "state", "pathing_grid", "_time_before_step"}
    others = {"on_before_start", "on_start", "on_step", "on_end", "on_upgrade_complete"}
    assert set(survey["hooks"]) - others == set(python_sc2.EVENT_HOOKS)


def test_each_private_name_that_is_used_exists(survey):
    used = set(re.findall(r"(?:def |\.)(_[a-z]\w*)", Path(python_sc2.__file__).read_text(encoding="utf-8")))
    assert used - OWN_NAMES <= set(survey["private"])


def test_no_other_module_uses_one(survey):
    names = "|".join(set(survey["private"]))
    packages = [folder for folder in ROOT.iterdir() if (folder / "__init__.py").is_file()]
    sources = {path: path.read_text(encoding="utf-8") for folder in packages for path in folder.rglob("*.py")}
    clients = {path: text for path, text in sources.items() if re.search(r"(from|import) sc2\b|CarlBot", text)}
    users = [path.name for path, text in clients.items() if re.search(rf"(?<!self)(?<!cls)\.({names})\b", text)]
    assert users == ["python_sc2.py"]


class Noting(CarlBot):
    """Notes all of python-sc2's members now and then."""

    async def on_step(self, iteration):
        await super().on_step(iteration)
        if iteration % 50 == 7:
            members = {name: getattr(self, name) for name in MEMBERS}
            told = {name: sorted(one.tags) if hasattr(one, "tags") else one for name, one in members.items()}
            # python-sc2 also counts a first worker that comes out of a gas building.
            told["units_created"] = {kind: count for kind, count in self.units_created.items() if kind not in WORKERS}
            self.notes = [*getattr(self, "notes", []), told | {"grid": self.game_info.pathing_grid.data_numpy.sum()}]


class Listening(Noting):
    """python-sc2 then works as it does for any bot."""

    async def on_unit_created(self, unit):
        self.created = [*getattr(self, "created", []), unit.type_id]


@pytest.mark.parametrize("race", [Race.Protoss, Race.Zerg])
def test_a_bot_that_asks_now_and_then_is_told_what_python_sc2_would_tell_it(race):
    lazy, eager = (play_computer(kind(), race, 260, "random", "veryhard") for kind in (Noting, Listening))
    assert lazy.notes == eager.notes
    assert len({note["grid"] for note in lazy.notes}) > 3 and lazy.enemy_race != Race.Random
    assert len(eager.created) > 20


def test_units_are_built_only_in_the_steps_in_which_they_are_asked_for(monkeypatch):
    built, prepare = [], sc2.bot_ai_internal.BotAIInternal._prepare_units
    monkeypatch.setattr(BotAI, "_prepare_units", lambda bot: built.append(bot.state.game_loop) or prepare(bot))

    class Asking(CarlBot):
        async def on_step(self, iteration):
            await super().on_step(iteration)
            assert self.minerals >= 0 and self.supply_left >= 0 and self.time >= 0
            if iteration == 20:
                assert self.workers and self.townhalls

    play_computer(Asking(), Race.Terran, 10)
    assert built == [0, 0, 80]


def test_the_map_is_fetched_in_every_step_only_once_the_pathing_grid_has_been_read(monkeypatch):
    requests, send = [], LocalConnection.send_bytes

    async def noted_send(connection, data):
        requests.append(sc2api_pb2.Request.FromString(data).WhichOneof("request"))
        await send(connection, data)

    class Reading(CarlBot):
        async def on_step(self, iteration):
            await super().on_step(iteration)
            if iteration == 40:
                self.fetched = requests.count("game_info")
                assert not self.in_pathing_grid(self.start_location)
                requests.clear()

    monkeypatch.setattr(LocalConnection, "send_bytes", noted_send)
    assert play_computer(Reading(), Race.Terran, 15).fetched <= 14
    assert requests.count("game_info") >= requests.count("observation") - 1 > 30


def test_a_force_field_is_among_the_effects_of_a_bot_that_asks_for_no_units():
    stage = Stage()
    stage.step()
    stage.add("Marine", stage.ahead(9), unit_type=UnitTypeId.FORCEFIELD.value, alliance=3)
    stage.step()
    assert [effect.id for effect in stage.bot.state.effects] == ["FORCEFIELD"]


def test_a_missing_member_is_still_an_attribute_error():
    stage = Stage()
    stage.step()
    stage.step()
    assert not hasattr(stage.bot, "wrokers") and len(stage.bot.workers) == 12


def test_a_subclass_keeps_its_own_agent_and_roles():
    class Mine(CarlBot):
        def __init__(self):
            super().__init__()
            self.agent, self.roles = "a network", {}

    stage = Stage(bot=Mine())
    assert stage.step() and (stage.bot.agent, stage.bot.roles) == ("a network", {})
