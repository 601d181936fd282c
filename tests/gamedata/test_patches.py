import copy
import pickle

import pytest

from carl_sc2.common.errors import InputError
from carl_sc2.gamedata.patch_files import LADDER_PATCH, find_patch, stored_patch
from carl_sc2.gamedata.units import UNITS


@pytest.fixture
def patch_of(tmp_path):
    def read(text):
        (file := tmp_path / "my patch.toml").write_text(text)
        return find_patch(file)

    return read


def price(patch, ability):
    recipe = patch.production[ability]
    return recipe.minerals, recipe.vespene, recipe.supply


def test_5_0_16_has_the_prices_of_its_notes_and_leaves_the_tables_alone():
    patch = find_patch("5.0.16")
    assert price(patch, "TERRANBUILD_COMMANDCENTER") == price(patch, "ZERGBUILD_HATCHERY") == (300, 0, 0)
    assert price(patch, "UPGRADETOORBITAL_ORBITALCOMMAND") == (150, 0, 0)
    assert price(patch, "UPGRADETOPLANETARYFORTRESS_PLANETARYFORTRESS") == (250, 150, 0)
    assert price(patch, "UPGRADETOGREATERSPIRE_GREATERSPIRE") == (150, 200, 0)
    assert price(patch, "UPGRADETOLAIR_LAIR") == (150, 100, 0)
    assert patch.units["OrbitalCommandFlying"].supply_provided == 13
    assert UNITS["CommandCenter"].minerals == 400 and find_patch(None) is find_patch("5.0.14") is LADDER_PATCH


def test_5_0_17_keeps_the_changes_of_5_0_15_and_not_those_of_5_0_16():
    patch = find_patch("5.0.17")
    assert (patch.rules.starting_workers, patch.units["Nexus"].supply_provided) == (12, 15)
    assert price(patch, "TERRANBUILD_COMMANDCENTER") == (400, 0, 0) and price(patch, "MORPH_WARPGATE") == (0, 0, 0)
    assert price(patch, "STARPORTTRAIN_VIKINGFIGHTER") == (125, 75, 2)


def test_a_units_value_sets_what_each_way_of_making_it_costs(patch_of):
    patch = patch_of(
        "[units]\nzergling = { minerals = 30 }\nStalker = { supply = 3, build_loops = 500 }\nRoach.supply = 1"
    )
    assert price(patch, "LARVATRAIN_ZERGLING") == (60, 0, 1)
    assert price(patch, "MORPHTOBANELING_BANELING") == (20, 25, 0)
    assert price(patch, "GATEWAYTRAIN_STALKER") == price(patch, "WARPGATETRAIN_STALKER") == (125, 50, 3)
    assert [patch.production[f"{gate}TRAIN_STALKER"].loops for gate in ("GATEWAY", "WARPGATE")] == [500, 81]
    assert patch.units["RavagerCocoon"].supply + price(patch, "MORPHTORAVAGER_RAVAGER")[2] == UNITS["Ravager"].supply


def test_a_patch_is_made_again_without_its_file(patch_of, tmp_path):
    patch = patch_of('extends = "5.0.16"\n[weapons]\nQueen_air = { range = 8 }')
    (tmp_path / "my patch.toml").unlink()
    assert (patch.name, patch.rules.starting_workers) == ("my_patch", 8)
    assert sorted(weapon.range for weapon in patch.weapons["Queen"]) == [5, 8]
    assert pickle.loads(pickle.dumps(patch)) is copy.deepcopy(patch) is stored_patch(patch.stored) is patch
    assert stored_patch(None) is LADDER_PATCH


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# Nothing", "it is empty"),
        ('version = "1"', "without quotes"),
        ("version = 2", "line 1: this CARL reads version 1"),
        ('extends = "5.0.9"', "choose 5.0.14, 5.0.15"),
        ('name = "5.0.16"', "a `name` of its own"),
        ("[unit]", "unknown key 'unit'"),
        ("units = 3", "not a table"),
        ("[rules]\nstarting_workers = 40", "line 2: .* from 0 to 24"),
        ("[rules]\nstarting_workers = 0", "give over 0"),
        ("[units]\nMarin = { minerals = 1 }", "line 2: .* nearest are: Marine"),
        ("[units]\nMarine = { minerals = 1.5 }", "whole number"),
        ("[units]\nMarine = { health = nan }", "give a number"),
        ("[units]\nMarine = { health = 2020-01-01 }", "give a number"),
        ("[units]\nBarracks = { speed = 1 }", "cannot go from 0 to 1"),
        ("[units]\nMarine = { id = 51 }", "Marine and Marauder both have the id 51"),
        ("[units]\nRoach = { minerals = 150 }", "line 2: Ravager has less `minerals` than its Roach"),
        ('[units]\nMarine = { attributes = ["structure"] }', "stays a structure"),
        ("[production]\nBARRACKSTRAIN_MARINE = { minerals = 1 }", r"set Marine in \[units\]"),
        ('[[upgrade_effects]]\nstat = "health"', "needs a list of upgrades"),
    ],
)
def test_a_mistake_is_named_with_its_remedy(patch_of, text, message):
    with pytest.raises(InputError, match=f"my patch.toml.*{message}"):
        patch_of(text)
