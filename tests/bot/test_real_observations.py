import copy

import pytest
from s2clientprotocol import raw_pb2, sc2api_pb2

from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.formats.capture import read_capture
from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.layers.geometry import box
from carl_sc2.layers.reactive.layout import SIDES, Layout
from carl_sc2.layers.unit import FoggedUnit
from tests.bot.harness import Tape, read_messages
from tests.bot.staging import read_once


@pytest.fixture(scope="module")
def first_frames(shared):
    """The bot after its first step on each real map, and its commands."""
    played = {}
    for path in sorted((shared / "maps").glob("*.xz")):
        capture, bot = read_capture(path), CarlBot()
        commands = Tape(bot, capture.data, capture.game_info).show(capture.observation)
        played[path.stem] = bot.view, bot.report, commands
    return played


def test_on_every_real_map_the_first_step_trains_a_worker_and_splits_the_rest(first_frames):
    assert len(first_frames) == 98
    for name, (_, report, commands) in first_frames.items():
        abilities = [command.ability_id for command in commands]
        assert report.errors == 0, name
        assert abilities.count(ABILITIES["COMMANDCENTERTRAIN_SCV"].id) == 1, name
        assert abilities.count(ABILITIES["HARVEST_GATHER_SCV"].id) >= 8, name


def test_every_real_map_has_a_home_a_way_to_the_enemy_and_a_ramp(first_frames):
    for name, (view, _, _) in first_frames.items():
        terrain = view.terrain
        assert terrain.home.pos == view.townhalls[0].pos, name
        assert (len(terrain.home.minerals), len(terrain.home.geysers)) == (8, 2), name
        assert len(terrain.bases) >= 10 and terrain.ramp_top, name
        assert all(terrain.can_reach(start.pos) for start in terrain.to_enemy_starts), name
    assert [name for name, (view, _, _) in first_frames.items() if not view.terrain.wall] == ["HonorgroundsLE"]


def test_on_every_real_map_the_slots_are_buildable_and_do_not_overlap(first_frames):
    for name, (view, _, _) in first_frames.items():
        layout, free = Layout(view.terrain, view.race), view.terrain.buildable.copy()
        assert len(layout.wall.get("addon", []) + layout.slots(view.terrain.home, "addon")) >= 6, name
        for base in view.terrain.bases[:3]:
            for size, side in SIDES.items():
                for slot in layout.slots(base, size):
                    assert free[box(slot, side)].all(), name
                    free[box(slot, side)] = False


@pytest.mark.parametrize("name", ["AcropolisLE", "PylonAIE"])
def test_the_bases_are_those_that_python_sc2_finds(shared, name):
    capture, bot = read_once(shared / "maps" / f"{name}.xz"), CarlBot()
    Tape(bot, capture.data, capture.game_info).show(capture.observation)
    bot._find_expansion_locations()
    assert {base.pos for base in bot.view.terrain.bases} == {complex(*spot) for spot in bot.expansion_locations_list}


def test_a_real_ladder_game_is_played_to_its_end_without_a_fault(shared):
    game = shared / "observations" / "ladder-game"
    (info,) = read_messages(game / "game_info.pb.gz", sc2api_pb2.ResponseGameInfo)
    observations = read_messages(game / "observations.pb.gz", sc2api_pb2.ResponseObservation)
    bot = CarlBot()
    tape = Tape(bot, read_once(shared / "maps" / "PylonAIE.xz").data, info, player_id=2)
    used, untargetable = set(), {}
    for observation in observations:
        used |= {command.ability_id for command in tape.show(observation)}
        untargetable[bot.view.loop] = [unit.kind.name for unit in bot.view.enemy_fighters if type(unit) is FoggedUnit]
    assert untargetable[13680] == ["SiegeTankSieged"], "it is listed as visible, on high ground that is not"
    assert untargetable[13376] == untargetable[14592] == [], "marines at the rim of our sight"
    assert (len(observations), bot.report.errors) == (51, 0)
    expected = ("BARRACKSTRAIN_MARINE", "MORPH_SUPPLYDEPOT_LOWER", "ATTACK_ATTACK", "CALLDOWNMULE_CALLDOWNMULE")
    assert used >= {ABILITIES[name].id for name in expected}


@pytest.mark.parametrize("race", [1, 2, 3])
def test_units_of_every_type_on_both_sides_cause_no_fault(shared, race):
    capture, bot = copy.deepcopy(read_once(shared / "observations" / "many-units-PylonAIE_v4.xz")), CarlBot()
    player_id = capture.observation.observation.player_common.player_id
    capture.game_info.player_info[player_id - 1].race_actual = race
    capture.observation.observation.player_common.minerals = 3000
    commands = Tape(bot, capture.data, capture.game_info, player_id).show(capture.observation)
    own = [unit for unit in capture.observation.observation.raw_data.units if unit.alliance == raw_pb2.Self]
    assert len({unit.unit_type for unit in own}) > 40
    assert commands and bot.report.errors == 0
