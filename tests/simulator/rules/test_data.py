import lzma
import pickle

import pytest
from sc2.dicts.unit_trained_from import UNIT_TRAINED_FROM
from sc2.dicts.unit_unit_alias import UNIT_UNIT_ALIAS
from sc2.game_data import GameData
from sc2.ids.unit_typeid import UnitTypeId

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.buffs import BUFFS, EFFECTS
from carl_sc2.gamedata.units import UNITS
from carl_sc2.gamedata.upgrades import UPGRADES
from carl_sc2.simulator.rules.data import response_data

ROWS = {"units": UNITS, "abilities": ABILITIES, "upgrades": UPGRADES, "buffs": BUFFS, "effects": EFFECTS}


@pytest.fixture(scope="module")
def real(shared):
    with lzma.open(shared / "maps" / "PylonAIE.xz") as file:
        return pickle.load(file)[0].data


def differences(ours, theirs, skip=()):
    for field in ours.DESCRIPTOR.fields:
        mine, other = getattr(ours, field.name), getattr(theirs, field.name)
        if field.name in skip:
            continue
        if field.message_type and len(mine) == len(other):
            for pair in zip(mine, other, strict=True):
                yield from differences(*pair)
        elif mine != (pytest.approx(other, abs=0.006) if isinstance(other, float) else other):
            yield field.name, mine, other


@pytest.mark.parametrize("table", ROWS)
def test_every_row_equals_the_real_games(real, table):
    ours, theirs = getattr(response_data(), table), getattr(real, table)
    assert len(ours) == len(theirs)
    skip = {"hotkey", "available"} if table == "abilities" else ()
    found = {row.name: list(differences(ours[row.id], theirs[row.id], skip)) for row in ROWS[table].values() if row.id}
    assert {name: fields for name, fields in found.items() if fields} == {}


def test_python_sc2_prices_every_order_as_it_does_in_the_real_game(real):
    def prices(data):
        tables = GameData(data)
        return {name: repr(tables.abilities[ability.id].cost) for name, ability in ABILITIES.items() if ability.units}

    assert prices(response_data()) == prices(type(real).FromString(real.SerializeToString()))


def test_every_type_in_python_sc2s_own_tables_can_be_looked_up():
    named = {kind.value for kind in (*UNIT_TRAINED_FROM, *UNIT_UNIT_ALIAS)}
    assert named <= set(GameData(response_data()).units)


def test_a_player_is_shown_its_upgrades():
    upgrades = ["TerranInfantryWeaponsLevel1", "TerranInfantryArmorsLevel1", "HighCapacityBarrels", "Charge"]
    units = response_data(upgrades).units
    marauder = units[UnitTypeId.MARAUDER.value]
    assert (marauder.armor, marauder.weapons[0].damage, marauder.weapons[0].damage_bonus[0].bonus) == (2, 11, 11)
    assert units[UnitTypeId.HELLIONTANK.value].weapons[0].damage_bonus[0].bonus == 12
    assert units[UnitTypeId.ZEALOT.value].movement_speed == 3.375
    assert response_data().units[UnitTypeId.MARAUDER.value].armor == 1
