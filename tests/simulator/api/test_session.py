import random

import pytest
from google.protobuf.descriptor import FieldDescriptor
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import debug_pb2
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.gamedata.abilities import ABILITIES_BY_ID
from carl_sc2.gamedata.units import UNITS_BY_ID
from carl_sc2.simulator.api import identity
from carl_sc2.simulator.api.identity import is_fault
from carl_sc2.simulator.api.refusal import GAME_OVER, NOT_IN_GAME
from tests.simulator.api.client import (
    COMPUTER,
    LAYERS,
    OPTIONS,
    PARTICIPANT,
    Client,
    command,
    creation,
    joining,
    of_type,
)

SURRENDER = {"end_result": debug_pb2.DebugEndGame.Surrender}


def test_ping_names_the_simulator_and_echoes_the_id(client):
    response = client.send(ping={}, id=41)
    assert identity.is_simulator(response.ping)
    assert (response.id, response.status) == (41, api.launched)
    assert not identity.is_simulator(api.ResponsePing(data_version="B89B5D6FA7CBF6452E721311BFBC6CB2"))


def test_status_follows_a_game_from_creation_to_quit(client):
    assert client.send(create_game=creation()).status == api.init_game
    joined = client.send(join_game=joining())
    assert (joined.status, joined.join_game.player_id) == (api.in_game, 1)
    client.debug(end_game=SURRENDER)
    assert client.send(step={"count": 4}).status == api.ended
    assert {each.player_id: each.result for each in client.observe().player_result} == {1: api.Defeat, 2: api.Victory}
    assert client.send(step={}).error == client.send(action={}).error == [GAME_OVER]
    assert client.send(leave_game={}).status == api.launched
    assert client.send(quit={}).status == api.quit


@pytest.mark.parametrize("kind", ["observation", "step", "action", "data", "game_info", "query", "debug", "leave_game"])
def test_a_request_before_the_game_is_an_error(client, kind):
    response = client.send(**{kind: {}})
    assert (response.error, response.status) == ([NOT_IN_GAME], api.launched)


@pytest.mark.parametrize("data", [b"", b"\xff\xff\xff", b"GET / HTTP/1.1", b"\x0a\x7f\x01"])
def test_bytes_that_are_no_request_get_an_error_and_the_game_goes_on(client, data):
    client.start()
    client.run(client.socket.send_bytes(data))
    response = api.Response.FromString(client.run(client.socket.receive_bytes()))
    assert response.error and response.status == api.in_game
    assert client.step(3).observation.game_loop == 3


@pytest.mark.parametrize(
    ("wanted", "code", "words"),
    [
        (creation("AmberRige"), "InvalidMapPath", "AmberRidge"),
        (api.RequestCreateGame(player_setup=[PARTICIPANT, COMPUTER]), "MissingMap", "map_path"),
        (api.RequestCreateGame(local_map={"map_path": "AmberRidge"}), "MissingPlayerSetup", "two players"),
        (creation(other=api.PlayerSetup(type=api.Observer)), "InvalidPlayerSetup", "participant"),
    ],
)
def test_a_game_that_cannot_be_created_is_refused_with_the_cause(client, wanted, code, words):
    refusal = client.send(create_game=wanted).create_game
    assert api.ResponseCreateGame.Error.Name(refusal.error) == code
    assert words in refusal.error_details


def test_a_join_is_refused_without_a_game_a_race_or_a_possible_interface(client):
    def refusal(request):
        answer = client.send(join_game=request).join_game
        return answer.HasField("error") and api.ResponseJoinGame.Error.Name(answer.error)

    assert refusal(joining()) == "LaunchError"
    client.ask(create_game=creation())
    assert refusal(joining(common.NoRace)) == "MissingParticipation"
    assert refusal(api.RequestJoinGame(race=common.Zerg)) == "MissingOptions"
    assert refusal(joining(render=LAYERS)) == "FeatureUnsupported"
    assert refusal(joining(feature_layer=LAYERS | {"resolution": {"x": 5000, "y": 1}})) == "FeatureUnsupported"
    assert not refusal(joining())


def test_a_new_connection_finds_the_game_that_an_earlier_one_left(runner, client):
    client.start()
    client.step(10)
    client.run(client.socket.close())
    assert Client(runner, client.socket.server).observe().observation.game_loop == 10


def test_a_restart_with_a_seed_gives_the_same_game(client):
    client.start()
    first = client.step(600)
    client.ask(restart_game={})
    assert client.observe().observation.game_loop == 0
    assert client.step(600) == first


def test_quick_load_goes_back_to_the_save(client):
    base = of_type(client.start(), "CommandCenter")
    client.step(20)
    client.act(command("COMMANDCENTERTRAIN_SCV", base))
    client.ask(quick_save={})
    later = client.step(300)
    client.ask(quick_load={})
    assert client.observe().observation.game_loop == 20
    assert client.step(300) == later
    assert len(of_type(later, "SCV")) == 13


def test_a_replay_saved_after_quick_load_holds_only_the_game_that_went_on(client):
    base = of_type(client.start(), "CommandCenter")
    client.step(20)
    client.ask(quick_save={})
    for _ in range(2):
        client.spawn("Marine", (base[0].pos.x, base[0].pos.y))
        client.step(1500)
        client.ask(quick_load={})
    client.act(command("COMMANDCENTERTRAIN_SCV", base))
    played = client.step(1500).observation
    client.ask(
        start_replay={"replay_data": client.ask(save_replay={}).data, "observed_player_id": 1, "options": OPTIONS}
    )
    client.ask(query={})  # Refused if the commands did not make the same game again.
    assert client.step(1520).observation.raw_data.units == played.raw_data.units


def test_only_the_simulators_own_fault_is_told_as_one(client):
    assert not is_fault(client.send(step={}))
    client.start()
    client.socket.server.match.simulation.game.after(1, int, "no number")
    assert is_fault(client.send(step={"count": 2}))
    assert client.send(step={}).status == api.in_game


def test_a_random_race_is_told_to_its_player_alone(client):
    client.start(race=common.Random, other=api.PlayerSetup(type=api.Computer, race=common.Random))
    own, other = client.ask(game_info={}).player_info
    assert own.race_requested == other.race_requested == common.Random
    assert own.race_actual in (common.Terran, common.Zerg, common.Protoss)
    assert not other.HasField("race_actual")


def scramble(message, draw, tags):
    """Fill a message with values that are mostly plausible and sometimes absurd."""
    for field in message.DESCRIPTOR.fields:
        if field.name in ("test_process", "end_game") or draw.random() < (0.6 if field.containing_oneof else 0.15):
            continue
        for _ in range(draw.randrange(4) if field.is_repeated else 1):
            holder = getattr(message, field.name)
            if field.message_type:
                scramble(holder.add() if field.is_repeated else holder, draw, tags)
            elif field.is_repeated:
                holder.append(value_for(field, draw, tags))
            else:
                setattr(message, field.name, value_for(field, draw, tags))


def value_for(field, draw, tags):
    absurd = draw.random() < 0.1
    if field.enum_type:
        return draw.choice(field.enum_type.values).number
    if field.type == FieldDescriptor.TYPE_FLOAT:
        return draw.choice([float("nan"), float("inf"), -1e30, 1e9, -1, 0, 256]) if absurd else draw.uniform(0, 160)
    if field.type == FieldDescriptor.TYPE_UINT64:
        return draw.choice([0, 1, 2**32, 2**63, 2**64 - 1]) if absurd else draw.choice(tags)
    if field.type in (FieldDescriptor.TYPE_BOOL, FieldDescriptor.TYPE_STRING):
        return absurd if field.type == FieldDescriptor.TYPE_BOOL else "é" * draw.randrange(900)
    if field.name in ("ability_id", "unit_type") and not absurd:
        return draw.choice(list(ABILITIES_BY_ID if field.name == "ability_id" else UNITS_BY_ID))
    return 2**31 - 1 if absurd and field.name != "quantity" else draw.randrange(64 if field.name in "xy" else 4)


@pytest.mark.parametrize("options", [{}, {"feature_layer": LAYERS, "raw_crop_to_playable_area": True}])
def test_requests_with_random_contents_never_make_the_simulator_fail(client, options):
    draw = random.Random(7)
    observation = client.start(**options)
    for _ in range(150):
        tags = [
            unit.tag for unit in observation.observation.raw_data.units if unit.alliance != 3 or draw.random() < 0.1
        ]
        for kind in ("action", "action", "action", "query", "debug"):
            request = getattr(api.Request(), kind)
            scramble(request, draw, tags)
            client.ask(**{kind: request})
        observation = client.step(8)
        if observation.player_result:
            observation = client.start(**options)
