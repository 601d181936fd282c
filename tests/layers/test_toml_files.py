from dataclasses import replace

import pytest

from carl_sc2.common.errors import InputError
from carl_sc2.gamedata.units import Race
from carl_sc2.layers.races import race_data, read_race
from carl_sc2.layers.strategic.openings import openings_for, read_opening, shipped_openings
from carl_sc2.layers.toml_files import DATA

OPENING = """# Déjà vu: "14 Baracks"
race = "terran"
steps = [
    "13 SupplyDepot",
    "14 Barracks",
]
default = true
push = { workers = 20, army = 10 }
[army]
Marine = 4
"""
TERRAN = (DATA / "races" / "terran.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_from_a_windows_editor_reads_as_a_clean_one(tmp_path, encoding):
    (clean := tmp_path / "clean.toml").write_text(OPENING, encoding="utf-8")
    (saved := tmp_path / "saved.toml").write_text(OPENING, encoding=encoding, newline="\r\n")
    assert read_opening(saved) == replace(read_opening(clean), name="saved")
    saved.write_text(f"# é\n{TERRAN}", encoding=encoding, newline="\r\n")
    assert read_race(saved, Race.TERRAN) == race_data(Race.TERRAN)


@pytest.mark.parametrize(
    ("right", "wrong", "line"),
    [
        ('"terran"', '"teran"', 2),
        ("steps", "step", 3),
        ('"13 SupplyDepot"', "13", 4),
        ('"13 SupplyDepot"', "\u201c13 SupplyDepot\u201d", 4),
        ('"14 Barracks"', '"14 Baracks"', 5),
        ('"14 Barracks"', '"14 CommandCenter 2 at forward"', 5),
        ('"14 Barracks"', '"14 Marine 2 at front"', 5),
        ("true", '"true"', 7),
        ("army = 10", "army = 0", 8),
        ("Marine", "Marin", 10),
        ("Marine", "barracks", 10),
        ("= 4", "= nan", 10),
        ("= 4", "= true", 10),
        ("Marine", "SCV", 10),
        ("= 4", "= 4\nmarine = 1", 11),
        ("default = true", "default = true\nDefault = false", 8),
        ("workers = 20", "workers = true", 8),
        ("army = 10", "army = 400", 8),
        ("army = 10", "army = 10, mix = { SCV = 1 }", 8),
        ('"14 Barracks"', '"14 Barracks 0"', 5),
        ('"14 Barracks"', '"214 Barracks"', 5),
    ],
)
def test_a_mistake_in_an_opening_is_named_with_its_line(tmp_path, right, wrong, line):
    (path := tmp_path / "mine.toml").write_text(OPENING.replace(right, wrong), encoding="utf-8", newline="\r\n")
    with pytest.raises(InputError, match=rf"mine\.toml.* line {line}\b"):
        read_opening(path)


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ('worker = "SCV"', 'worker = "Probe"', "unknown Terran unit"),
        ('worker = "SCV"', 'wroker = "SCV"', "the nearest are: worker"),
        ('protoss = ["36 MissileTurret at front"]', "protos = []", "unknown key 'protos'"),
        ("shares_larvae = false", 'shares_larvae = "yes"', "`shares_larvae` needs true or false"),
    ],
)
def test_a_mistake_in_a_races_settings_is_named_with_its_line(tmp_path, right, wrong, cause):
    (path := tmp_path / "terran.toml").write_text(TERRAN.replace(right, wrong), encoding="utf-8")
    with pytest.raises(InputError, match=f"line {TERRAN.splitlines().index(right) + 1}: .*{cause}"):
        read_race(path, Race.TERRAN)


def test_an_opening_of_another_race_is_refused_unless_the_race_was_dealt():
    terran = openings_for(Race.TERRAN, ())[:1]
    assert openings_for(Race.TERRAN, terran) == terran
    with pytest.raises(InputError, match=f"plays zerg .*{terran[0].name} is for terran"):
        openings_for(Race.ZERG, terran)
    zerg = openings_for(Race.ZERG, terran, is_random=True)
    assert zerg == openings_for(Race.ZERG, [*terran, *shipped_openings()]) and zerg[0].race == Race.ZERG
