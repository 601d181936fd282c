from pathlib import Path

import pytest
from sc2 import paths

from carl_sc2.arena.engines.choice import choose_engine
from carl_sc2.common.errors import InputError
from carl_sc2.common.home import maps_folder
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP, LADDER_STYLE, built_in
from carl_sc2.simulator.maps.catalog import save_map


@pytest.fixture
def game(tmp_path, monkeypatch):
    """The files by which an installation is recognised."""
    folder = tmp_path / "StarCraft II"
    maps = ("Ladder/PylonAIE.SC2Map", "Melee/Flat64.SC2Map", "mini_games/MoveToBeacon.SC2Map")
    for file in (f"Versions/Base75689/{paths.BINPATH[paths.PF]}", *(f"Maps/{name}" for name in maps)):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        (folder / file).touch()
    if not (folder / "maps").exists():
        (folder / "maps").symlink_to("Maps")
    monkeypatch.setenv("SC2PATH", str(folder))
    return folder


def test_with_no_game_the_seed_picks_one_of_our_maps():
    choices = [choose_engine("auto", None, seed) for seed in (0, 0, 1)]
    assert choices[0] == choices[1] != choices[2]
    assert choices[0].map_name in LADDER_STYLE
    assert (choices[0].installation, choices[0].reason) == (None, "StarCraft II is not installed")


@pytest.mark.parametrize("typed", ["Pylon AIE", "pylonaie", "PylonAIE.SC2Map", "Ladder/PylonAIE.SC2Map", None])
def test_an_installed_map_is_played_in_the_game(game, typed):
    for seed in range(5):
        choice = choose_engine("auto", typed, seed)
        assert (choice.installation.folder, Path(choice.map_path)) == (game, Path("Ladder/PylonAIE.SC2Map"))


def test_a_map_that_only_the_simulator_has_is_played_there_with_the_reason(game):
    file = save_map(built_in(DEFAULT_MAP)(), "Mine", maps_folder())
    for typed, reason in ((DEFAULT_MAP, "generated"), (str(file), "capture"), ("mine", "does not hold")):
        choice = choose_engine("auto", typed, 0)
        assert choice.installation is None and reason in choice.reason
        with pytest.raises(InputError, match="such as PylonAIE"):
            choose_engine("sc2", typed, 0)


def test_a_name_that_neither_has_gets_the_nearest_of_both(game):
    with pytest.raises(InputError, match=r"unknown map 'Pilon'.*PylonAIE"):
        choose_engine("auto", "Pilon", 0)


def test_a_wrong_sc2path_is_never_a_quiet_switch(game, monkeypatch):
    monkeypatch.setenv("SC2PATH", str(game / "Versions"))
    with pytest.raises(InputError, match=f"set it to {game}$"):
        choose_engine("auto", DEFAULT_MAP, 0)
    monkeypatch.setenv("SC2PATH", str(game.parent / "elsewhere"))
    with pytest.raises(InputError, match="does not exist"):
        choose_engine("auto", None, 0)


def test_the_real_game_cannot_be_had_by_asking():
    with pytest.raises(InputError, match="StarCraft II was not found"):
        choose_engine("sc2", None, 0)


def test_a_map_with_no_starts_is_refused():
    with pytest.raises(InputError, match="no two start locations"):
        choose_engine("sim", "Empty128", 0)


def test_what_an_update_or_a_macs_zip_leaves_behind_is_passed_over(game):
    (game / "Versions/Base99999").mkdir()
    (game / "Maps/._PylonAIE.SC2Map").touch()
    installation = choose_engine("sc2", None, 0).installation
    assert "Base75689" in installation.executable.parts and list(installation.ladder_maps()) == ["PylonAIE"]


@pytest.mark.skipif(paths.PF != "Linux", reason="WSL's paths are those of Linux")
def test_from_wsl_a_map_elsewhere_gets_its_windows_path(game, monkeypatch):
    installation = choose_engine("sc2", None, 0).installation
    monkeypatch.setattr(paths, "PF", "WSL2")
    assert installation.map_path(Path("/mnt/d/maps/Mine.SC2Map")) == r"D:\maps\Mine.SC2Map"
    monkeypatch.setenv("WSL_DISTRO_NAME", "Ubuntu")
    assert installation.map_path(Path("/home/me/Mine.SC2Map")) == r"\\wsl$\Ubuntu\home\me\Mine.SC2Map"


@pytest.mark.parametrize("note", ["executable = {folder}/Versions/Base75689/SC2.exe\r\n\0", "", "damaged \udc81"])
def test_the_game_is_found_by_the_note_that_it_left_whatever_the_locale(game, tmp_path, monkeypatch, note):
    folder = game.rename(tmp_path / "스타크래프트 II")
    (tmp_path / "ExecuteInfo.txt").write_bytes(note.format(folder=folder).encode(errors="surrogateescape"))
    monkeypatch.delenv("SC2PATH")
    monkeypatch.setattr(paths, "get_home", lambda: tmp_path)
    monkeypatch.setitem(paths.USERPATH, paths.PF, "ExecuteInfo.txt")
    installation = choose_engine("auto", None, 0).installation
    assert (installation and installation.folder) == (folder if "Versions" in note else None)
