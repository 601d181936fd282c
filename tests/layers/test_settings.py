"""`Parts` replaces each layer's numbers, the race files and the fight estimate."""

import dataclasses
import re
from pathlib import Path

import numpy as np
import pytest

import carl_sc2
from carl_sc2 import CarlBot, MicroSettings, Parts, ReactiveSettings, StrategicSettings, TacticalSettings, read_race
from carl_sc2.common.errors import InputError
from carl_sc2.layers import settings
from carl_sc2.layers.curves import at
from carl_sc2.layers.toml_files import DATA
from tests.bot.staging import FIELD, Stage


def stage_with(**parts):
    bot = CarlBot()
    bot.parts = Parts(scenario="test", **parts)
    return Stage(bot=bot)


@pytest.mark.parametrize(("full_supply", "stance"), [(186, "grow"), (10, "press")])
def test_the_strategy_goes_by_its_settings(full_supply, stance):
    stage = stage_with(strategic_settings=StrategicSettings(full_supply=full_supply))
    stage.townhall.ideal_harvesters = 16
    stage.add("Marine", stage.ahead(8))
    stage.step()
    assert stage.bot.agent.goal.stance == stance


@pytest.mark.parametrize(
    ("parts", "tactic"),
    [
        ({}, "Attack"),
        ({"tactical_settings": TacticalSettings(engage_odds=0.99)}, "Retreat"),
        ({"fight_estimate": lambda ours, theirs: 0.2}, "Retreat"),
    ],
)
def test_a_squad_goes_by_its_settings_and_the_fight_estimate(parts, tactic):
    stage = stage_with(**parts)
    stage.common.food_used, stage.common.minerals = 200, 2000
    stage.add("Marine", FIELD, 20)
    stage.add("Roach", FIELD + 7j, 4, enemy=True)
    decisions = []
    stage.bot.on_decision = decisions.append
    stage.step()
    assert ("Attack" if decisions[0]["prior"]["Attack"] > 0 else "Retreat") == tactic


@pytest.mark.parametrize(("margin", "kites"), [(3, True), (-5, False)])
def test_unit_control_goes_by_its_settings(margin, kites):
    stage = stage_with(reactive_settings=ReactiveSettings(micro=MicroSettings(kite_margin=margin)))
    stage.common.food_used = 200
    stage.add("Stalker", FIELD, 2, weapon_cooldown=20)
    stage.add("Zealot", FIELD + 2j, enemy=True)
    assert ("MOVE_MOVE" in stage.step()) == kites


def test_a_race_file_of_ones_own_replaces_the_shipped_one(tmp_path):
    shipped = (DATA / "races" / "terran.toml").read_text(encoding="utf-8")
    (path := tmp_path / "terran.toml").write_text(re.sub(r"most_workers = \d+", "most_workers = 12", shipped))
    assert "COMMANDCENTERTRAIN_SCV" in stage_with().step()
    assert "COMMANDCENTERTRAIN_SCV" not in stage_with(races=[read_race(str(path), "Terran")]).step()


@pytest.mark.parametrize(
    "parts", [{"races": ["terran.toml"]}, {"tactical_settings": {}}, {"reactive_settings": MicroSettings()}]
)
def test_a_part_of_the_wrong_kind_is_refused_by_name(parts):
    with pytest.raises(InputError, match=next(iter(parts))):
        Parts(**parts)


def test_every_setting_is_frozen_and_read_by_the_bot():
    folder = Path(settings.__file__).parent
    paths = [*folder.parent.rglob("*.py"), *(folder.parents[1] / "bot").glob("*.py")]
    code = "".join(path.read_text(encoding="utf-8") for path in paths if path.parent != folder)
    kinds = [getattr(carl_sc2, name) for name in carl_sc2.__all__ if name.endswith("Settings")]
    assert len(kinds) == 15 and all(kind.__dataclass_params__.frozen for kind in kinds)
    names = [field.name for kind in kinds for field in dataclasses.fields(kind)]
    assert [name for name in names if not re.search(rf"\.{name}\b", code)] == []


@pytest.mark.parametrize("x", [-1, 0, 3, 10, 12.5, 20, 99])
def test_a_curve_runs_straight_between_its_points_and_level_beyond(x):
    curve = (0, 5), (10, 1), (20, 4)
    assert at(curve, x) == pytest.approx(np.interp(x, *np.transpose(curve)))


@pytest.mark.parametrize(
    ("kind", "name", "given", "wanted"),
    [
        (StrategicSettings, "mix_memory_seconds", 0, "over 0"),
        (carl_sc2.ThreatSettings, "air_value_per_tower", 0, "over 0"),
        (carl_sc2.ThreatSettings, "enemy_value_per_tower", 0, "over 0"),
        (StrategicSettings, "press_confidence", 0.6, r"such as \(\(24, 0.66\)"),
        (StrategicSettings, "press_confidence", (24, 0.6), "such as"),
        (carl_sc2.ThreatSettings, "raid_values", (1, 2, 3), "such as"),
        (TacticalSettings, "engage_odds", "0.4", "a number"),
        (TacticalSettings, "engage_odds", float("nan"), "a number"),
        (carl_sc2.DefenceSettings, "wall_repairers", 2.5, "a whole number"),
        (ReactiveSettings, "micro", {"leash": 3}, r"a MicroSettings\(...\)"),
    ],
)
def test_a_setting_that_would_fail_in_play_is_refused_by_name(kind, name, given, wanted):
    with pytest.raises(InputError, match=f"{kind.__name__}, `{name}` needs .*{wanted}"):
        kind(**{name: given})


def test_numpys_numbers_and_a_curve_of_lists_are_settings():
    given = StrategicSettings(hunters=np.int64(2), match_share=np.float32(1), press_confidence=[[0, 0.6]])
    assert stage_with(strategic_settings=given).step()
