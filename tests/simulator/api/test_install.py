import os
import site
import subprocess
import sys
from pathlib import Path

import pytest

from carl_sc2.common import startup
from carl_sc2.common.errors import InputError
from carl_sc2.common.outputs import RECEIPTS
from carl_sc2.simulator.api import install as installing
from carl_sc2.simulator.api.install import gather_maps, install
from carl_sc2.simulator.api.map_store import MapStore
from carl_sc2.simulator.maps.builtin import empty_128
from carl_sc2.simulator.maps.catalog import find_map, save_map
from tests.simulator.api.client import MAP

MAPS = {"Empty128": empty_128()}
RELEASED_LAUNCHER = '#!/bin/sh\nPYTHONPATH=/old exec /old/python -P -m simulator.api.launch -dataDir /game "$@"\n'
TWO_BOTS = """
from sc2 import maps
from sc2.bot_ai import BotAI
from sc2.data import Race
from sc2.main import run_game
from sc2.player import Bot

class Stayer(BotAI):
    async def on_step(self, iteration):
        pass

class Leaver(BotAI):
    async def on_step(self, iteration):
        if iteration == 5:
            await self.client.leave()

results = run_game(maps.get("PylonAIE_v4"), [Bot(Race.Terran, Stayer()), Bot(Race.Zerg, Leaver())], realtime=False)
print("results:", *(result.name for result in results))
"""


@pytest.fixture(autouse=True)
def no_generated_maps(monkeypatch):
    """They take seconds to make."""
    monkeypatch.setattr(installing, "BUILT_IN", {"Empty128": empty_128})


def test_run_game_plays_bot_against_bot_in_two_processes(run_carl, tmp_path):
    folder = tmp_path / "Star Craft's II"
    file = save_map(find_map(MAP), "AcropolisLE", tmp_path)
    done = run_carl("sim", "install", str(folder), "--map", str(file), "--map", f"PylonAIE={file}", "--json")
    assert done.json["maps"] == ["Acropolis", "AcropolisLE", "Empty128", "Pylon", "PylonAIE", "PylonAIE_v4"]
    (tmp_path / "simulator.py").write_text("raise SystemExit('a module of the bot was taken for ours')")
    game = subprocess.run(
        [sys.executable, "-c", TWO_BOTS],
        cwd=tmp_path,
        env=os.environ | {"SC2PATH": str(folder)},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert "results: Victory Defeat" in game.stdout, game.stdout + game.stderr


def test_a_map_can_be_installed_under_the_name_that_a_bot_asks_for(tmp_path):
    install(tmp_path, gather_maps(["Melee/Simple64.SC2Map=empty 128"], None))
    assert (tmp_path / "Maps/Melee/Simple64.SC2Map").is_file()
    assert MapStore(tmp_path / "Maps").find("Melee\\Simple64.SC2Map").name == "Empty128"


@pytest.mark.parametrize("name", ["../Outside", "/Absolute", "C:/Drive", "a/../../b"])
def test_a_name_cannot_lead_out_of_the_maps_folder(name):
    with pytest.raises(InputError, match="cannot name a map file"):
        gather_maps([f"{name}=Empty128"], None)


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("Versions/Base93272/SC2_x64", "holds StarCraft II"),
        ("Versions/Base75689/SC2_x64", "holds StarCraft II"),
        ("notes.txt", "not empty"),
    ],
)
def test_a_folder_that_is_not_ours_is_left_untouched(tmp_path, file, words):
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(InputError, match=words):
        install(tmp_path, MAPS)
    assert sorted(tmp_path.rglob("*")) == before
    assert (tmp_path / file).read_text() == "mine"


def test_installing_again_keeps_earlier_maps_and_a_users_own_files(tmp_path):
    install(tmp_path, {"First": empty_128()})
    install(tmp_path, MAPS)
    assert (tmp_path / "Maps/First.SC2Map").is_file()
    (tmp_path / "Maps/Empty128.SC2Map").write_bytes(b"MPQ\x1a the game's own map")
    with pytest.raises(InputError, match="move it"):
        install(tmp_path, MAPS)
    assert MapStore(tmp_path / "Maps").find("Empty128.SC2Map").name == "Empty128"


@pytest.mark.parametrize("name", [installing.MARKER, "Maps/Empty128.SC2Map", "launcher"])
def test_a_file_that_the_user_has_edited_stops_an_install_before_it_writes(tmp_path, name):
    launcher = install(tmp_path, MAPS)
    file = launcher if name == "launcher" else tmp_path / name
    file.write_bytes(edited := file.read_bytes() + b"# mine\n")
    with pytest.raises(InputError, match="move it"):
        install(tmp_path, {"New": empty_128(), **MAPS})
    assert file.read_bytes() == edited
    assert not (tmp_path / "Maps/New.SC2Map").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="the launcher is pip's program there")
def test_a_folder_without_receipts_as_the_release_made_it_is_installed_into_again(tmp_path):
    launcher = install(tmp_path, MAPS)
    for receipts in tmp_path.rglob(RECEIPTS):
        receipts.unlink()
    launcher.write_text(RELEASED_LAUNCHER + "echo mine\n")
    with pytest.raises(InputError, match="move it"):
        install(tmp_path, MAPS)
    launcher.write_text(RELEASED_LAUNCHER)
    assert sys.executable in install(tmp_path, MAPS).read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="the launcher is pip's program there")
@pytest.mark.parametrize("from_wheel", [True, False])
def test_the_launcher_puts_a_checkout_on_the_path_but_never_site_packages(tmp_path, monkeypatch, from_wheel):
    """There it would come before the standard library, whose enum the enum34 of pysc2 hides."""
    root = str(tmp_path.resolve() / "code")
    monkeypatch.setattr(startup, "FRAMEWORK", Path(root, "carl_sc2"))
    monkeypatch.syspath_prepend(root)
    (python := tmp_path / "python").write_text('#!/bin/sh\nprintf %s "$PYTHONPATH"')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    monkeypatch.setattr(site, "getsitepackages", lambda: [root] * from_wheel)
    monkeypatch.setenv("PYTHONPATH", "the bot's")
    assert subprocess.check_output(install(tmp_path / "game", MAPS), text=True) == ("" if from_wheel else root)


@pytest.mark.parametrize("system", ["Windows", "Darwin", "Linux"])
def test_the_launcher_is_where_python_sc2_looks_on_each_system(tmp_path, monkeypatch, system):
    from sc2.paths import BINPATH, CWD

    (tmp_path / installing.CONSOLE_SCRIPT).write_bytes(b"MZ")
    monkeypatch.setattr(installing.platform, "system", lambda: system)
    monkeypatch.setattr(installing.sysconfig, "get_path", lambda *_: str(tmp_path))
    launcher = install(tmp_path / "game", MAPS)
    assert launcher == tmp_path / "game/Versions/Base93272" / BINPATH[system]
    assert launcher.read_bytes().startswith(b"MZ" if system == "Windows" else b"#!/bin/sh")
    assert (tmp_path / "game" / CWD["Windows"]).is_dir()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--map", "nowhere"], "unknown map"),
        (["--map", "Empty128", "--opponent", "elf"], "zerg"),
        (["--seed", "1"], "add --map"),
    ],
)
def test_serve_refuses_a_game_that_it_cannot_open(run_carl, arguments, words):
    assert words in run_carl("sim", "serve", "--port", "0", *arguments).error
