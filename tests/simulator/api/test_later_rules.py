"""A committed replay of version 2, under today's rules and under really altered ones. Never write that file again.

In it the medium computer plays Terran against itself as Zerg, and concedes at loop 10,100. It has a frame in 64 loops.
"""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from carl_sc2.common.startup import python_path

ROOT = Path(__file__).parents[3]
PACKAGES = "arena", "bot", "common", "dataset", "formats", "gamedata", "layers", "learning", "simulator"
REPLAY = Path(__file__).with_name("version-2.SC2Replay")
PROGRAM = """
import asyncio, json, os, sys
from pathlib import Path
from carl_sc2.arena.watch.game import read_game
from carl_sc2.dataset import layers
from carl_sc2.dataset.build import ParseRoute, Settings, build
from carl_sc2.dataset.catalog import THINGS
from carl_sc2.dataset.columns import Columns
from carl_sc2.dataset.features import figures
from carl_sc2.dataset.reader import Dataset
from carl_sc2.dataset.record import Kind
from carl_sc2.gamedata.units import UNITS, UNITS_BY_ID
from carl_sc2.simulator.api.install import install
from tests.simulator.api.client import OPTIONS, Client

replay = Path(sys.argv[1])
told = {"today": [UNITS["SCV"].id, UNITS["SCV"].health], "api": []}
client = Client(asyncio.Runner())
told["length"] = client.ask(replay_info={"replay_path": str(replay)}).game_duration_loops
for player, worker in (1, 45), (2, 104):
    client.ask(start_replay={"replay_path": str(replay), "observed_player_id": player, "options": OPTIONS})
    seen, row = client.step(5120).observation, client.ask(data={"unit_type_id": True}).units[worker]
    own = [unit for unit in seen.raw_data.units if (unit.unit_type, unit.alliance) == (worker, 1)]
    result = client.step(9999).player_result[player - 1].result
    told["api"].append([seen.player_common.minerals, row.name, row.mineral_cost, len(own), own[0].health_max, result])

page = read_game(replay).page_data
names = {kind["name"] for kind in page["kinds"].values()}
told["watch"] = [page["result"], [each["race"] for each in page["players"]], {"SCV", "Drone", "Lair"} <= names]
told["watch"].append(int(page["sights"][1]["figures"]["minerals"][-1]))

install(Path("sc2sim"), {})
os.environ["SC2PATH"] = os.path.abspath("sc2sim")
for route in ParseRoute:
    build([replay], Path(route), Settings(route), workers=1)
    (game,) = Dataset(Path(route)).games()
    terran, zerg = (view.record for view in game.views)
    counts = figures(terran, [terran.loops], Columns(["own_SCV", "own_Marine", "own_Banshee"]))[0].tolist()
    orders = [THINGS[thing].name for thing in terran.of_kind(Kind.ORDERED)["thing"][:1]]
    upgrades = figures(zerg, [zerg.loops], Columns(["upgrade_zerglingmovementspeed"]))[0].tolist()
    told[route] = [game.engine, game.matchup, [view.won for view in game.views], counts, orders, upgrades]
middle = layers.unpack_frames([game.views[0].frames[0]])[0, layers.PLANES.index("screen_unit_type"), 32, 32]
told["plane"] = UNITS_BY_ID[round(float(middle) * layers.UNIT_TYPE_IDS)].name
print(json.dumps(told))
"""
RECORDS = ["sim", "TvZ", [False, True], [27, 13, 1], ["SCV"], [1]]
VALUES = {
    "length": 10100,
    "api": [[645, "SCV", 50, 22, 45, 2], [480, "Drone", 50, 21, 40, 1]],
    "watch": ["defeat", ["Terran", "Zerg"], True, 385],
    "tracker": RECORDS,
    "game": RECORDS,
    "plane": "CommandCenter",
}


def told_by(root, folder):
    paths = os.pathsep.join(map(str, (root, ROOT)))
    command, environment = [sys.executable, "-c", PROGRAM, REPLAY], os.environ | {"PYTHONPATH": paths}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


def alter(table, changes):
    with table.open(encoding="utf-8", newline="") as file:
        rows = [row | changes.pop(row["name"], {}) for row in csv.DictReader(file)]
    assert not changes
    with table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


@pytest.fixture
def later(tmp_path):
    """Other figures, other ids, another build, and an engine that cannot play this game at all."""
    root = tmp_path / "later" / "carl_sc2"
    for package in PACKAGES:
        shutil.copytree(ROOT / package, root / package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "__init__.py", root)
    tables = root / "gamedata/tables"
    units = {"SCV": {"id": 104, "health": 60, "minerals": 75}, "Drone": {"id": 45}, "CommandCenter": {"id": 1999}}
    alter(tables / "units.csv", units)
    alter(tables / "abilities.csv", {"COMMANDCENTERTRAIN_SCV": {"id": 1006}, "NEXUSTRAIN_PROBE": {"id": 524}})
    alter(tables / "upgrades.csv", {"zerglingmovementspeed": {"id": 305}})
    for file, line in {"engine/game.py": "Game = None", "api/identity.py": "BASE_BUILD = 99999"}.items():
        with (root / "simulator" / file).open("a", encoding="utf-8") as source:
            source.write(f"{line}\n")
    return root.parent


def test_it_gives_its_values_through_the_api_in_watch_and_on_both_routes(tmp_path):
    assert told_by(python_path() or ROOT, tmp_path) == VALUES | {"today": [45, 45]}


def test_it_gives_the_same_under_other_rules(later, tmp_path):
    assert told_by(later, tmp_path) == VALUES | {"today": [104, 60]}
