"""What an observation tells a player, and what it keeps back."""

import dataclasses

import numpy as np
import pytest
from s2clientprotocol import debug_pb2, error_pb2
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.formats.capture import read_grid
from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.buffs import BUFFS, EFFECTS
from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.api import identity
from carl_sc2.simulator.maps.catalog import find_map, save_map
from tests.simulator.api.client import MAP, PARTICIPANT, command, creation, joining, of_type


def enemies(observation):
    return [unit for unit in observation.observation.raw_data.units if unit.alliance == raw.Enemy]


@pytest.fixture
def field(pair):
    """Two players on open ground, with nothing yet."""
    pair.start()
    return pair


def test_an_enemy_is_listed_only_in_sight_and_without_its_orders(field):
    field.first.spawn("Overlord", (20, 20))
    field.first.spawn("Roach", (100, 100), owner=2)
    mine, theirs = field.step(2)
    assert not enemies(mine)
    roach = of_type(theirs, "Roach")
    assert not field.first.ask(query={"abilities": [{"unit_tag": roach[0].tag}]}).abilities[0].HasField("unit_type_id")
    field.first.spawn("Overlord", (100, 102))
    field.second.act(command("MOVE", roach, (100, 120)))
    (seen,) = enemies(field.step(4)[0])
    assert (seen.tag, seen.is_active, len(seen.orders)) == (roach[0].tag, True, 0)


def test_a_structure_out_of_sight_is_a_snapshot_under_another_tag(field):
    field.first.spawn("Overlord", (60, 60))
    field.first.spawn("Pylon", (62, 62), owner=2)
    mine, theirs = field.step(2)
    (pylon,) = enemies(mine)
    field.first.debug(kill_unit={"tag": [of_type(mine, "Overlord")[0].tag]})
    field.step(100)
    field.second.debug(kill_unit={"tag": [pylon.tag]})
    mine, theirs = field.step(2)
    (snapshot,) = enemies(mine)
    assert (snapshot.display_type, snapshot.pos, snapshot.health) == (raw.Snapshot, pylon.pos, 0)
    assert snapshot.tag != pylon.tag
    assert not mine.observation.raw_data.event.dead_units
    assert theirs.observation.raw_data.event.dead_units == [pylon.tag]


def test_a_cloaked_enemy_is_a_blur_until_it_is_detected_and_a_burrowed_one_is_not_there(field):
    field.first.spawn("Overlord", (60, 60))
    field.first.spawn("DarkTemplar", (61, 61), owner=2)
    field.first.spawn("ZerglingBurrowed", (59, 59), owner=2)
    mine, theirs = field.step(2)
    (blur,) = enemies(mine)
    assert (blur.display_type, blur.cloak, blur.HasField("health")) == (raw.Hidden, raw.Cloaked, False)
    assert of_type(theirs, "DarkTemplar")[0].cloak == raw.CloakedAllied
    field.first.spawn("Raven", (60, 60))
    assert sorted(unit.cloak for unit in enemies(field.step(4)[0])) == [raw.CloakedDetected, raw.NotCloaked]


def test_a_sensor_tower_shows_a_blip_to_its_owner_and_its_ring_to_both(field):
    field.first.spawn("SensorTower", (60.5, 60.5), count=2)
    field.first.spawn("Roach", (78, 60), owner=2)
    mine, theirs = field.step(2)
    (blip,) = enemies(mine)
    assert (blip.is_blip, blip.tag, blip.unit_type, round(blip.pos.x)) == (True, 0, 0, 78)
    assert len(theirs.observation.raw_data.radar) == 2


def test_passengers_leave_the_list_and_show_in_their_transport(field):
    field.first.spawn("Medivac", (60, 60))
    field.first.spawn("Marine", (60, 60))
    mine, _ = field.step(2)
    (marine,) = of_type(mine, "Marine")
    field.first.act(command("LOAD", of_type(mine, "Medivac"), marine))
    (medivac,) = field.step(30)[0].observation.raw_data.units
    assert [(each.tag, each.health) for each in medivac.passengers] == [(marine.tag, 45)]
    assert (medivac.cargo_space_taken, medivac.cargo_space_max) == (1, 8)


def test_a_scan_is_an_effect_and_a_pylon_a_power_source(field):
    field.first.spawn("OrbitalCommand", (20.5, 20.5))
    field.first.spawn("Pylon", (30, 30))
    field.first.act(command("SCANNERSWEEP_SCAN", of_type(field.step(2)[0], "OrbitalCommand"), (90, 90)))
    shown = field.step(4)[0].observation.raw_data
    (scan,), (source,) = shown.effects, shown.player.power_sources
    assert (scan.effect_id, scan.alliance, scan.pos[0].x) == (EFFECTS["ScannerSweep"].id, raw.Self, 90)
    assert (source.pos.x, source.radius) == (30, 6.5)
    assert read_grid(shown.map_state.visibility)[90, 90] == 2


def test_an_attack_out_of_the_cameras_view_raises_one_alert(field):
    for x in (20, 64):
        field.first.spawn("SupplyDepot", (x, 64))
        field.first.spawn("Zergling", (x + 2, 64), owner=2)
    alerts = [alert for _ in range(10) for alert in field.step(16)[0].observation.alerts]
    assert alerts == [api.BuildingUnderAttack]


def test_chat_reaches_both_players_once_and_team_chat_its_sender(field):
    said = [{"message": "gl 日本"}, {"message": "plan", "channel": "Team"}, {"message": "x" * 1040}]
    results = field.first.act(*(api.Action(action_chat=line) for line in said))
    assert results == [error_pb2.Success, error_pb2.Success, error_pb2.Error]
    mine, theirs = field.step()
    assert {line.message for line in mine.chat} == {"gl 日本", "plan"}
    assert [(line.player_id, line.message) for line in theirs.chat] == [(1, "gl 日本")]
    assert not field.step()[1].chat


def test_a_build_shows_as_action_placeholder_alert_and_blocked_ground(client):
    first = client.start()
    client.debug(game_state=debug_pb2.minerals)
    client.step()
    base = of_type(first, "CommandCenter")[0].pos
    sites = [(base.x + dx + 0.5, base.y + dy + 0.5) for dx in (-6, 6) for dy in (-6, 6)]
    depot = ABILITIES["TERRANBUILD_SUPPLYDEPOT"].id
    asked = [{"ability_id": depot, "target_pos": {"x": x, "y": y}} for x, y in sites]
    answers = client.ask(query={"placements": asked}).placements
    site = next(site for site, answer in zip(sites, answers, strict=True) if answer.result == error_pb2.Success)
    client.act(command("TERRANBUILD_SUPPLYDEPOT", of_type(first, "SCV")[:1], site))

    ordered = client.step()
    assert [action.action_raw.unit_command.ability_id for action in ordered.actions] == [depot]
    (placeholder,) = of_type(ordered, "SupplyDepot")
    assert (placeholder.display_type, placeholder.tag, placeholder.pos.x) == (raw.Placeholder, 0, site[0])
    assert read_grid(client.ask(game_info={}).start_raw.pathing_grid)[int(site[1]), int(site[0])]
    built = client.step(700)
    assert built.observation.alerts == [api.BuildingComplete]
    assert not read_grid(client.ask(game_info={}).start_raw.pathing_grid)[int(site[1]), int(site[0])]
    assert any(BUFFS["CarryMineralFieldMinerals"].id in unit.buff_ids for unit in of_type(built, "SCV"))


def test_an_order_that_fails_later_is_an_action_error(field):
    field.first.spawn("SCV", (20, 20))
    field.first.debug(game_state=debug_pb2.minerals)
    field.first.spawn("Pylon", (40, 20), owner=2)
    (scv,) = of_type(field.step(2)[0], "SCV")
    assert field.first.act(command("TERRANBUILD_SUPPLYDEPOT", [scv], (40, 20))) == [error_pb2.Success]
    (failure,) = field.step(200)[0].action_errors
    assert (failure.unit_tag, failure.ability_id) == (scv.tag, ABILITIES["TERRANBUILD_SUPPLYDEPOT"].id)


def test_an_ability_that_is_not_modelled_is_refused_and_counted(client):
    scvs = of_type(client.start(), "SCV")
    assert client.act(command("EFFECT_SPRAY_TERRAN", scvs[:1], (50, 50))) != [error_pb2.Success]
    answer = client.ask(map_command={"trigger_cmd": identity.UNMODELLED})
    assert identity.read_unmodelled(answer) == {1: {"EFFECT_SPRAY_TERRAN": 1}, 2: {}}


def test_queries_answer_each_question_in_order(field):
    field.first.spawn("Marine", (20, 20))
    (marine,) = of_type(field.step(2)[0], "Marine")
    end = {"x": 50, "y": 60}
    paths = [{"unit_tag": marine.tag, "end_pos": end}, {"unit_tag": 5, "end_pos": end}]
    answer = field.first.ask(query={"pathing": paths, "abilities": [{"unit_tag": marine.tag}, {"unit_tag": 5}]})
    assert [path.distance for path in answer.pathing] == [pytest.approx(50, abs=1), 0]
    assert [offer.unit_tag for offer in answer.abilities] == [marine.tag, 5]
    offered = {each.ability_id: each.requires_point for each in answer.abilities[0].abilities}
    assert (offered[ABILITIES["ATTACK_ATTACK"].id], offered[ABILITIES["STOP_STOP"].id]) == (True, False)


def test_data_has_the_tables_asked_for_with_the_askers_upgrades(client):
    client.start()

    def marine_armor():
        data = client.ask(data={"unit_type_id": True})
        assert not data.abilities
        return data.units[UNITS["Marine"].id].armor

    assert marine_armor() == 0
    client.debug(game_state=debug_pb2.upgrade)
    assert client.step(2).observation.raw_data.player.upgrade_ids
    assert marine_armor() == 1


def test_disable_fog_shows_the_enemy_from_the_start(pair):
    pair.first.ask(create_game=creation(other=PARTICIPANT, disable_fog=True))
    pair.together({"join_game": joining()}, {"join_game": joining()})
    for client in pair:
        assert [unit.display_type for unit in enemies(client.observe())] == [raw.Visible] * 13


def test_cropping_moves_positions_grids_and_targets_alike(client):
    whole = client.start()
    info = client.ask(game_info={}).start_raw
    low, high = info.playable_area.p0, info.playable_area.p1
    cropped = client.start(raw_crop_to_playable_area=True)
    assert of_type(cropped, "CommandCenter")[0].pos.x == of_type(whole, "CommandCenter")[0].pos.x - low.x > 0
    heights = read_grid(client.ask(game_info={}).start_raw.terrain_height)
    assert np.array_equal(heights, read_grid(info.terrain_height)[low.y : high.y, low.x : high.x])
    scv = of_type(cropped, "SCV")[0]
    client.act(command("MOVE", [scv], (scv.pos.x, scv.pos.y + 0.5)))
    (moved,) = [unit for unit in of_type(client.step(40), "SCV") if unit.tag == scv.tag]
    assert moved.pos.y == pytest.approx(scv.pos.y + 0.5, abs=1)


@pytest.mark.parametrize(("game_map", "banelings"), [("Ridge LE", 1), ("Ridge AIE", 0)])
def test_the_banelings_old_ability_works_only_on_an_unpatched_map(client, tmp_path, game_map, banelings):
    file = save_map(dataclasses.replace(find_map(MAP), name=game_map), "Ridge", tmp_path)
    base = of_type(client.start(file), "CommandCenter")[0].pos
    client.debug(game_state=debug_pb2.all_resources)
    for name in ("BanelingNest", "Zergling"):
        client.spawn(name, (base.x, base.y))
    client.act(command("MORPHZERGLINGTOBANELING_BANELING", of_type(client.step(), "Zergling")))
    assert len(of_type(client.step(340), "Baneling")) == banelings


def test_a_battlecruiser_takes_the_move_that_python_sc2_sends_to_every_unit(field):
    field.first.spawn("Battlecruiser", (20, 20))
    assert field.first.act(command("MOVE_MOVE", of_type(field.step()[0], "Battlecruiser"), (90, 90))) == [
        error_pb2.Success
    ]
    (order,) = of_type(field.step()[0], "Battlecruiser")[0].orders
    assert order.ability_id == ABILITIES["MOVE_BATTLECRUISER"].id


def test_commands_come_back_in_order_with_their_targets_and_loops(field):
    field.first.spawn("Marine", (20, 20), count=40)
    marines = of_type(field.step()[0], "Marine")
    given = [
        command("MOVE_MOVE", marines, (30.5, 40.25)),
        command("MOVE_MOVE", marines[:1], marines[1], queue=True),
        command("STOP_STOP", marines[2:3]),
    ]
    for loop in (1, 201):
        field.first.act(*given)
        back = field.step(200)[0].actions
        for action in back:
            action.action_raw.unit_command.queue_command |= False
        assert [action.action_raw for action in back] == [action.action_raw for action in given]
        assert {action.game_loop for action in back} == {loop}
