import pickle
import re
from dataclasses import replace
from pathlib import Path

import pytest
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId
from sc2.ids.upgrade_id import UpgradeId

from carl_sc2 import Scenario, Side, Spawn, read_scenario
from carl_sc2.arena.scenarios.files import shipped_scenarios
from carl_sc2.common.errors import InputError

FILE = """# Déjà vu: count = 1, "Marine"
seconds = 30
opponent = "hold"

[ours]
upgrades = [
    "stimpack",
    "combat shield",
]
units = [
    { type = "Marine", count = 4 },
    { type = "Marine", count = [2, 3], at = "our ramp" },
]

[[theirs.units]]
type = "Roach"
count = 1

[[theirs.units]]
type = "zergling"
count = 6
"""


def test_a_file_and_python_give_one_scenario_however_names_are_written(write):
    marines = [Spawn(UnitTypeId.MARINE, 4), Spawn("marine", (2, 3), "Our Ramp")]
    made = Scenario(
        Side(marines, upgrades=[UpgradeId.STIMPACK, UpgradeId.SHIELDWALL]),
        {UnitTypeId.ROACH: 1, "Zergling": 6},
        opponent="HOLD",
        seconds=30,
    )
    read = read_scenario(write("mine.toml", FILE.replace("é", "e").replace("à", "a")))
    assert (read, read.digest, read.name, read.theirs.race) == (made, made.digest, "mine", Race.Zerg)
    assert replace(read) == pickle.loads(pickle.dumps(read)) == read != replace(read, seconds=31)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_from_a_windows_editor_reads_as_a_clean_one(tmp_path, encoding):
    (clean := tmp_path / "clean.toml").write_text(FILE, encoding="utf-8")
    (saved := tmp_path / "saved.toml").write_text(FILE, encoding=encoding, newline="\r\n")
    assert read_scenario(saved) == read_scenario(clean)
    saved.write_text(FILE.replace("count = 6", "count = -6"), encoding=encoding, newline="\r\n")
    with pytest.raises(InputError, match="line 21"):
        read_scenario(saved)


@pytest.mark.parametrize(
    ("old", "new", "line", "said"),
    [
        ("seconds = 30", "secs = 30", 2, "nearest are: seconds"),
        ("seconds = 30", "seconds = nan", 2, "give a number"),
        ("seconds = 30", "version = 2", 2, "upgrade it"),
        ("seconds = 30", "score = { kils = 1 }", 2, "unknown measure"),
        ("seconds = 30", "fog = 'no'", 2, "neither true nor false"),
        ("seconds = 30", "seconds = ", 2, "write TOML"),
        ('"hold"', '"dance"', 3, "choose from: stand, hold"),
        ('"combat shield"', '"combat sheild"', 8, "Combatshield"),
        ("count = 4", "count = 4.5", 11, "whole number"),
        ("count = 4", "count = 4, orders = 'hold'", 11, "the bot commands these"),
        ("count = [2, 3]", "count = [3, 2]", 12, "not a range"),
        ("our ramp", "our rmap", 12, "our ramp"),
        ("our ramp", "our territory 1", 12, "add it under `territories`"),
        ('"Marine", count = [', '"Marin", count = [', 12, "nearest are: Marine"),
        ("count = 6", "count = 1000000000", 21, "from 0 to 500"),
        ("count = 6", "count = 500", 15, "over 500 units"),
        ("count = 6", "route = ['centre']", 21, "only a patrol"),
        ('type = "zergling"\n', "life = 3\n", 20, "`type` is missing"),
        ("[ours]", "[ours]\nminerals = 75", 6, "multiple of 50"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_line(tmp_path, old, new, line, said):
    (path := tmp_path / "mine.toml").write_text(FILE.replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=rf"mine\.toml.*line {line}\b.*{re.escape(said)}"):
        read_scenario(path)


def test_a_mistake_in_a_short_form_has_its_line_and_one_in_python_its_keys(write):
    with pytest.raises(InputError, match=r"line 3: .*unknown unit 'Zergs'"):
        read_scenario(write("short.toml", "ours = { Marine = 1 }\n[theirs]\nZergs = 2"))
    with pytest.raises(InputError, match=r"^theirs\.upgrades: the API cannot give the computer"):
        Scenario({"Marine": 1}, {"upgrades": "Burrow"}, opponent="computer")
    with pytest.raises(InputError, match="nothing to play with"):
        Scenario()


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("upgrade = ['Stimpack']", "unknown key 'upgrade'; choose from: units, upgrades"),
        ("Maruder = 2\nminerals = 50", "nearest are: Marauder"),
        ("gas = 100", "minerals, vespene"),
        ("Medivac = 1\nunits = ['Ghost']", "move it in there"),
    ],
)
def test_a_mistake_among_a_sides_counts_is_blamed_on_its_own_key(write, line, said):
    before = "workers = true" if "units" in line else "Marine = 3"
    with pytest.raises(InputError, match=rf"line 3: .*{said}"):
        read_scenario(write("side.toml", f"[ours]\n{before}\n{line}"))


def test_a_map_may_be_a_path_but_not_empty(tmp_path):
    assert Scenario("Marine", map=tmp_path / "Mine.xz").map == str(tmp_path / "Mine.xz")
    with pytest.raises(InputError, match="map: it is empty"):
        Scenario("Marine", map="")


def test_the_short_forms_of_a_side_are_the_long_one():
    assert Scenario({"marine": 2, "upgrades": "Stimpack"}).ours == Side([Spawn("Marine", 2)], ["Stimpack"])
    assert Scenario("Marine") == Scenario([UnitTypeId.MARINE]) == Scenario({"units": {"type": "Marine"}})


def test_an_unknown_name_lists_the_shipped_scenarios():
    with pytest.raises(InputError, match="territory-level-3"):
        read_scenario("teritory")
    assert [read_scenario(name.upper()).name for name in shipped_scenarios()] == list(shipped_scenarios())


def test_a_map_file_is_found_beside_the_scenario(write):
    beside = write("far/Mine.carlmap")
    assert read_scenario(write("far/on.toml", 'map = "Mine.carlmap"\nours = { Marine = 1 }')).map == str(beside)


def test_the_manuals_examples_work(write):
    page = (Path(__file__).parents[3] / "docs/scenarios.md").read_text(encoding="utf-8")
    whole, *parts = re.findall(r"(?s)```toml\n(.*?)```", page)
    assert read_scenario(write("rush.toml", whole)) == read_scenario("marines-vs-zerglings")
    assert read_scenario(write("parts.toml", "ours = { Marine = 1 }\n" + "\n".join(parts))).territories
    names = {}
    for code in re.findall(r"(?s)```python\n(.*?)```", page):
        exec(code, names)
    names["test_marines_beat_a_few_zerglings"]()
