import csv
import lzma
import pickle
import re

import pytest
from sc2.dicts.unit_research_abilities import RESEARCH_INFO
from sc2.dicts.unit_train_build_abilities import TRAIN_INFO

from carl_sc2.common.csv_tables import read_table
from carl_sc2.common.errors import InputError
from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.display_names import display_name
from carl_sc2.gamedata.production import RECIPES, RECIPES_BY_ABILITY, Method
from carl_sc2.gamedata.units import UNITS, UNITS_BY_ID, UnitType
from carl_sc2.gamedata.upgrades import UPGRADE_EFFECTS, UPGRADES, UPGRADES_BY_ID
from carl_sc2.gamedata.weapons import WEAPONS


def units_in(capture):
    with lzma.open(capture) as file:
        return pickle.load(file)[2].observation.raw_data.units


def test_vitals_equal_those_of_real_observations(shared):
    with (shared / "gamedata" / "unit-vitals-5.0.14.csv").open() as file:
        seen = [row for row in csv.DictReader(file) if float(row["health_max"])]
    assert len(seen) > 60
    columns = ("health_max", "shield_max", "energy_max", "radius", "flying", "detect_range", "cargo_space_max")
    for row in seen:
        unit = UNITS_BY_ID[int(row["id"])]
        ours = (unit.health, unit.shields, unit.energy, unit.radius, unit.is_flying, unit.detection, unit.cargo_space)
        assert list(map(float, ours)) == pytest.approx([float(row[name]) for name in columns], abs=0.01), unit.name


@pytest.mark.parametrize("name", ["PylonAIE", "TorchesAIE", "PersephoneAIE"])
def test_everything_on_a_ladder_map_has_a_row(shared, name):
    assert {unit.unit_type for unit in units_in(shared / "maps" / f"{name}.xz")} <= set(UNITS_BY_ID)


def test_every_name_in_a_table_has_a_row():
    needs = {name for row in (*RECIPES, *UPGRADES.values(), *ABILITIES.values()) for name in row.requires}
    assert needs <= {*UNITS, *UPGRADES}
    units = {name for recipe in RECIPES for name in (recipe.product, recipe.cocoon, *recipe.makers) if name}
    units |= {name for effects in UPGRADE_EFFECTS.values() for effect in effects for name in effect.units}
    units |= {name for ability in ABILITIES.values() for name in ability.units}
    assert units | set(WEAPONS) <= set(UNITS)
    assert set(UPGRADE_EFFECTS) <= set(UPGRADES)


def test_names_are_shown_as_the_game_shows_them():
    shown = {
        "ShieldWall": "Combat Shield",
        "HellionTank": "Hellbat",
        "zerglingmovementspeed": "Metabolic Boost",
        "ZergGroundArmorsLevel2": "Ground Carapace Level 2",
        "SwarmHostBurrowedMP": "Swarm Host (burrowed)",
        "PurifierRichMineralField750": "Rich Mineral Field",
        "SCV": "SCV",
    }
    assert {name: display_name(name) for name in shown} == shown
    in_play = [name for name, upgrade in UPGRADES.items() if upgrade.researched_at] + list(UNITS)
    assert not [name for name in map(display_name, in_play) if re.search(r"^([a-z]|Terran|Zerg )|Upgrade|MP", name)]


def test_whoever_makes_something_has_the_ability_for_it():
    for recipe in RECIPES:
        assert set(recipe.makers) == set(ABILITIES[recipe.ability].units), recipe.ability
    for upgrade in UPGRADES.values():
        assert set(upgrade.researched_at) == set(ABILITIES[upgrade.ability].units), upgrade.name


def test_a_price_is_the_products_value_less_that_of_what_it_uses_up():
    for recipe in RECIPES:
        if recipe.method in (Method.MODE, Method.MERGE) or recipe.product == "OverlordTransport":
            continue
        product, maker = UNITS[recipe.product], UNITS[recipe.makers[0]]
        used_up = recipe.method is Method.MORPH or maker.name == "Drone"
        assert recipe.minerals == product.minerals * recipe.count - maker.minerals * used_up, recipe.product
        assert recipe.vespene == product.vespene * recipe.count - maker.vespene * used_up, recipe.product


def test_the_tech_tree_agrees_with_python_sc2s():
    for maker, products in TRAIN_INFO.items():
        for product, how in products.items():
            # It also lists tumours that have not burrowed yet, which make nothing.
            if (recipe := RECIPES_BY_ABILITY.get(how["ability"].name)) and "TUMOR" not in maker.name:
                assert UNITS[recipe.product].id == product.value
                assert UNITS_BY_ID[maker.value].name in recipe.makers
                assert recipe.needs_techlab == how.get("requires_techlab", False), recipe.product
    for structure, upgrades in RESEARCH_INFO.items():
        for researched, how in upgrades.items():
            upgrade = UPGRADES_BY_ID[researched.value]
            assert upgrade.ability == how["ability"].name
            assert UNITS_BY_ID[structure.value].name in upgrade.researched_at
            building = {UNITS_BY_ID[how["required_building"].value].name} if "required_building" in how else set()
            assert set(upgrade.requires) & set(UNITS) == building, upgrade.name


def test_only_a_sieged_tank_has_a_minimum_range():
    assert [name for name, weapons in WEAPONS.items() if any(weapon.minimum_range for weapon in weapons)] == [
        "SiegeTankSieged"
    ]


def test_a_bad_cell_is_reported_with_its_line(tmp_path):
    path = tmp_path / "units.csv"
    path.write_text("name,id,health\nMarine,48,45\nZealot,73,lots\n")
    with pytest.raises(InputError, match=r"line 3: .*lots"):
        read_table(path, UnitType)
