"""Installations as users have them: Blizzard's Linux package, and the Windows game under Wine and WSL."""

import asyncio
import os
import sys
from contextlib import closing

import psutil
import pytest
from s2clientprotocol import sc2api_pb2 as api
from sc2 import paths

from carl_sc2.arena import doctor
from carl_sc2.arena.engines.connection import ask
from carl_sc2.arena.engines.launcher import launched
from carl_sc2.common.errors import InputError
from carl_sc2.common.installation import find_installation
from carl_sc2.dataset.engines import Engines, Version
from carl_sc2.dataset.skips import UnusableError
from carl_sc2.simulator.api.install import install, settings_for_bots
from carl_sc2.simulator.maps.builtin import empty_128
from tests.mock_game import MAP_BYTES, launches, mock_game, needs_scripts, script

pytestmark = needs_scripts

OLD = Version("4.1.1", 60321, "abc", "SC2")
POWERSHELL = """
import re, shlex, subprocess, sys
path, arguments = re.search(r'-PassThru "(.*?)" "(.*?)"', sys.argv[2]).groups()
quiet = subprocess.DEVNULL
print(subprocess.Popen([path.replace(chr(92), "/"), *shlex.split(arguments)], stdout=quiet, stderr=quiet).pid)
"""


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """Mocks of what starts and stops a Windows program. As the real ones, the starters leave the game running."""
    folder = tmp_path / "bin"
    script(folder / "wineserver", f'touch "{folder}/wineserver-ran"')
    script(folder / "wine", 'shift 4; "$@" &')
    script(folder / "taskkill.exe", 'kill -9 "$3"')
    script(folder / "powershell.exe", f'exec "{sys.executable}" "{folder}/powershell.py" "$@"')
    (folder / "powershell.py").write_text(POWERSHELL)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("WINE", str(folder / "wine"))
    for name in ("SC2CLIENTHOST", "SC2SERVERHOST"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture
def game_for(tmp_path, monkeypatch, tools):
    def make(platform, **layout):
        monkeypatch.setattr(paths, "PF", platform)
        monkeypatch.setenv("SC2PATH", str(mock_game(tmp_path / "game", paths.BINPATH[platform], **layout)))
        return tmp_path / "game"

    return make


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE or psutil.Process(pid).wait(5) is None
    except psutil.NoSuchProcess:
        return True


def test_maps_load_from_the_linux_package_as_it_is_unpacked_and_doctor_tells_what_other_bots_need(game_for):
    folder = game_for("Linux")
    unpacked = doctor.game()
    assert unpacked.state == "ok" and "ln -s Maps maps" in unpacked.remedy and not (folder / "maps").exists()
    (folder / "maps").symlink_to("Maps")
    installation = find_installation()
    assert installation.map_path(installation.maps()["PylonAIE"]) == "Ladder/PylonAIE.SC2Map"


def test_maps_are_found_in_both_spellings_of_the_folder_and_in_a_linked_pack(game_for, tmp_path):
    folder = game_for("Linux")
    for file in (folder / "maps/Lower.SC2Map", tmp_path / "pack/Linked.SC2Map"):
        file.parent.mkdir()
        file.touch()
    (folder / "maps/pack").symlink_to(tmp_path / "pack")
    installation = find_installation()
    sent = {name: installation.map_path(file) for name, file in installation.maps().items()}
    assert sent.keys() == {"Lower", "Linked", "PylonAIE"}
    assert all((folder / "maps" / path).is_file() for path in sent.values())


@pytest.mark.parametrize(
    ("platform", "damage", "words"),
    [
        ("Linux", lambda game: (game / "Versions/Base75689/SC2_x64").chmod(0o644), "chmod +x"),
        ("Linux", lambda game: script(game / "Versions/Base75689/SC2_x64", "exit 127"), "status 127"),
        ("Linux", lambda game: (game / "Maps/Zed.SC2Map").touch(), "Zed.SC2Map"),
        ("WineLinux", lambda game: (game / "Support64").rmdir(), "Support64 is missing"),
        ("WineLinux", lambda game: (game.parent / "bin/wine").unlink(), "set WINE"),
    ],
)
def test_doctor_says_broken_where_a_game_would_fail(game_for, platform, damage, words):
    damage(game_for(platform))
    found = doctor.game()
    assert found.state == "broken" and words in f"{found.found} {found.remedy}"


@pytest.mark.parametrize(("has", "runs", "words"), [("WineLinux", "Linux", "SC2PF"), ("Linux", "WSL2", "WSL_DETECT")])
def test_a_game_for_the_other_system_is_refused_with_the_setting_that_it_needs(game_for, monkeypatch, has, runs, words):
    game_for(has)
    monkeypatch.setattr(paths, "PF", runs)
    with pytest.raises(InputError, match=words):
        find_installation()


@pytest.mark.parametrize("platform", ["Linux", "WineLinux", "WSL2"])
def test_the_end_of_one_game_stops_that_game_and_no_other(game_for, tools, platform):
    folder = game_for(platform)

    async def play():
        async with launched(find_installation()) as other:
            async with launched(find_installation()):
                pass
            assert is_gone(launches(folder)[1]["pid"])
            assert (await ask(other, api.Request(ping=api.RequestPing()))).HasField("ping")

    asyncio.run(play())
    assert is_gone(launches(folder)[0]["pid"]) and not (tools / "wineserver-ran").exists()


@pytest.mark.parametrize("platform", ["WSL2", "WineLinux"])
def test_the_simulators_folder_works_where_the_game_would_be_a_windows_program(tools, tmp_path, monkeypatch, platform):
    monkeypatch.setattr(paths, "PF", platform)
    monkeypatch.setenv("SC2PF", platform)
    monkeypatch.setenv("SC2PATH", str(tmp_path / "game"))
    (tools / "powershell.exe").unlink()  # Windows cannot start a script of Linux.
    install(tmp_path / "game", {"Mine": empty_128()})
    assert paths.latest_executeble(tmp_path / "game/Versions").is_file()
    assert (doctor.game().state, "SC2_WSL_DETECT" in settings_for_bots()) == ("absent", platform == "WSL2")


def test_the_simulators_folder_finds_a_map_only_where_the_game_would(tmp_path, monkeypatch):
    install(folder := tmp_path / "game", {"Pack/Mine": empty_128()})
    monkeypatch.setenv("SC2PATH", str(folder))
    players = [api.PlayerSetup(type=api.Participant), api.PlayerSetup(type=api.Computer)]

    async def loads(socket, path):
        game = api.RequestCreateGame(local_map=api.LocalMap(map_path=str(path)), player_setup=players)
        answer = await ask(socket, api.Request(create_game=game))
        await ask(socket, api.Request(join_game=api.RequestJoinGame(race="Zerg", options={"raw": True})))
        await ask(socket, api.Request(leave_game=api.RequestLeaveGame()))
        return not answer.error and not answer.create_game.HasField("error")

    async def try_paths():
        async with launched(find_installation()) as socket:
            assert await loads(socket, "Pack/Mine.SC2Map")
            for wrong in ("Mine.SC2Map", "pack/mine.SC2Map", "AmberRidge.SC2Map", tmp_path / "Mine.SC2Map"):
                assert not await loads(socket, wrong)
            (folder / "maps").unlink()
            assert not await loads(socket, "Pack/Mine.SC2Map")
            installation = find_installation()
            assert await loads(socket, installation.map_path(installation.maps()["Mine"]))

    asyncio.run(try_paths())


@pytest.mark.parametrize(
    ("stored", "pack"),
    [
        ("PylonAIE_v4.SC2Map", b"AIE"),
        ("Old/PylonAIE_v4.SC2Map", b"Old"),
        (r"C:\Users\them\pylonaie_v4.sc2map", b"AIE"),
        ("PylonAIE_v3.SC2Map", None),
        ("", None),
    ],
)
def test_a_replays_map_is_sent_along_from_whichever_folder_holds_it(game_for, stored, pack):
    game_for("Linux", maps=("AIE/PylonAIE_v4", "Old/PylonAIE_v4", "PylonAIE"))
    assert Engines().map_data(stored) == (pack and MAP_BYTES + pack)


@pytest.mark.parametrize("platform", ["WineLinux", "WSL2"])
def test_the_retail_game_is_asked_to_fetch_the_build_that_a_replay_needs(game_for, platform):
    folder = game_for(platform)
    with closing(Engines()) as engines:
        for _ in range(2):
            with engines.running(OLD, b"Base60321") as controller:
                controller.ping()
    started = launches(folder)
    assert [(each["build"], each.get("-dataVersion")) for each in started] == [
        ("Base75689", None),
        ("Base60321", "ABC"),
    ]
    assert all(is_gone(each["pid"]) for each in started)


def test_the_linux_build_is_offline_so_a_replay_of_another_build_is_skipped_at_once(game_for):
    folder = game_for("Linux")
    with pytest.raises(UnusableError, match="needs build 60321"), Engines().running(OLD, b"Base60321"):
        pass
    assert not (folder / "launches.jsonl").exists()
