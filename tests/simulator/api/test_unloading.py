import pytest
from s2clientprotocol import error_pb2
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.api import identity
from tests.simulator.api.client import LAYERS, OPTIONS, command, of_type


def select(unit):
    return api.Action(action_raw={"unit_command": {"ability_id": 0, "unit_tags": [unit.tag]}})


def click(index):
    return api.Action(action_ui={"cargo_panel": {"unit_index": index}})


def loaded_medivac(client, **options):
    """With a marauder aboard, and then a marine."""
    client.start("Empty128", raw_affects_selection=True, **options)
    for name in ("Medivac", "Marine", "Marauder"):
        client.spawn(name, (60, 60))
    seen = client.step(2)
    for name in ("Marauder", "Marine"):
        client.act(command("LOAD", of_type(seen, "Medivac"), of_type(seen, name)[0]))
        seen = client.step(30)
    return of_type(seen, "Medivac")[0]


def aboard(observation):
    return [passenger.unit_type for passenger in of_type(observation, "Medivac")[0].passengers]


@pytest.mark.parametrize("options", [{}, {"feature_layer": LAYERS}], ids=["raw", "layers"])
def test_a_click_on_the_cargo_panel_puts_down_that_passenger_also_in_the_replay(client, options):
    medivac = loaded_medivac(client, **options)
    assert client.act(select(medivac), click(1))[1] == error_pb2.Success
    assert len(aboard(client.observe())) == 2
    after = client.step(4)
    assert aboard(after) == [UNITS["Marauder"].id]
    assert identity.read_unmodelled(client.ask(map_command={"trigger_cmd": identity.UNMODELLED})) == {1: {}, 2: {}}
    data = client.ask(save_replay={}).data
    client.ask(start_replay={"replay_data": data, "observed_player_id": 1, "options": OPTIONS})
    assert of_type(client.step(100), "Marine")[0].pos == of_type(after, "Marine")[0].pos


def test_a_click_on_no_passenger_is_refused(client):
    medivac = loaded_medivac(client)
    assert client.act(click(2), click(-1)) == [error_pb2.Error] * 2
    client.spawn("Medivac", (80, 80), owner=2)
    client.spawn("Overlord", (80, 80))
    (theirs,) = of_type(client.step(2), "Medivac", raw.Enemy)
    assert client.act(select(theirs), click(0), select(medivac))[1] == error_pb2.Error
    assert len(aboard(client.step(4))) == 2


def test_the_cargo_panel_lists_passengers_in_the_order_that_a_click_counts(client):
    loaded_medivac(client, feature_layer=LAYERS)
    seen = client.observe()
    assert [each.unit_type for each in seen.observation.ui_data.cargo.passengers] == aboard(seen)
