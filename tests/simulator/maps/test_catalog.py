import dataclasses
import json
import lzma
import subprocess
import sys

import pytest

from carl_sc2.cli.main import main
from carl_sc2.common.errors import InputError
from carl_sc2.formats.capture import read_capture
from carl_sc2.simulator.maps.builtin import BUILT_IN, empty_128
from carl_sc2.simulator.maps.catalog import find_map, import_map, load_map, save_map, save_played_map
from carl_sc2.simulator.maps.expansions import find_expansions
from carl_sc2.simulator.maps.mapfile import map_from_json, map_to_json


@pytest.fixture
def folder(carl_home, capture_file):
    import_map(capture_file, carl_home / "maps")
    return carl_home / "maps"


def carl(capsys, *arguments):
    with pytest.raises(SystemExit) as end:
        main(["maps", *map(str, arguments)])
    return end.value.code, capsys.readouterr()


@pytest.mark.parametrize("typed", ["Mesa AIE", "mesaaie", "MesaAIE.SC2Map", ' "MesaAIE" ', r"Maps\MesaAIE.sc2map"])
def test_a_name_is_found_as_people_type_it(folder, typed):
    assert find_map(typed, folder).name == "Mesa AIE"


def test_a_map_is_also_found_by_the_title_that_the_game_shows(folder):
    save_map(dataclasses.replace(empty_128(), name="The Timeless Wild [PLX]"), "TheTimelessVoid", folder)
    (folder / "Broken.carlmap").write_text("")
    assert find_map("the timeless wild plx", folder).name == "The Timeless Wild [PLX]"


def test_an_unknown_name_gives_the_nearest(folder):
    with pytest.raises(InputError, match=r"unknown map 'Misa'.*MesaAIE"):
        find_map("Misa", folder)


def test_a_missing_capture_is_not_taken_for_a_name(folder):
    with pytest.raises(InputError, match=r"cannot read .*MesaAIE\.xz"):
        find_map(str(folder / "MesaAIE.xz"), folder)


def test_a_mistyped_path_gives_the_nearest_in_its_folder(capture_file):
    with pytest.raises(InputError, match=r"nearest there are: MesaAIE\.xz"):
        find_map(str(capture_file.with_name("MesaAI.xz")))


def test_a_map_in_the_games_own_format_is_explained(tmp_path):
    (tmp_path / "Mine.SC2Map").write_bytes(b"MPQ")
    with pytest.raises(InputError, match="only StarCraft II reads"):
        find_map(str(tmp_path / "Mine.SC2Map"))


def test_an_imported_map_equals_its_capture(folder, capture_file):
    assert map_to_json(find_map("MesaAIE", folder)) == map_to_json(find_map(str(capture_file)))


def test_another_map_of_the_same_name_is_kept_unless_replaced(folder, capture_file):
    assert import_map(capture_file, folder) == folder / "MesaAIE.carlmap"
    with pytest.raises(InputError, match="already saved"):
        save_map(empty_128(), "mesa aie", folder)
    assert find_map("MesaAIE", folder).name == "Mesa AIE"
    save_map(empty_128(), "mesa aie", folder, replace=True)
    assert find_map("MesaAIE", folder).name == "Empty128"


def test_a_name_cannot_leave_the_folder(folder):
    assert save_map(empty_128(), "../../flat", folder) == folder / "flat.carlmap"


def test_a_newer_format_is_refused_and_left_untouched(folder):
    newer = lzma.compress(json.dumps({"version": 2}).encode())
    (folder / "Later.carlmap").write_bytes(newer)
    with pytest.raises(InputError, match="upgrade CARL"):
        find_map("later", folder)
    with pytest.raises(InputError, match="upgrade CARL"):
        save_map(empty_128(), "Later", folder, replace=True)
    assert (folder / "Later.carlmap").read_bytes() == newer


@pytest.mark.parametrize(
    "change",
    [
        {"size": [64, 64]},
        {"playable": [0, 0, 200, 128]},
        {"starts": [[10, 10], [500, 10]]},
        {"starts": [[10, 10], [float("nan"), 10]]},
        {"neutrals": [{"type": "MineralField", "at": [5, 5.5], "contents": 5, "blocks": [[-1, 5]]}]},
        {"neutrals": [{"type": "Teapot", "at": [5, 5.5], "contents": 5, "blocks": []}]},
    ],
)
def test_a_map_that_reaches_outside_itself_is_refused(change):
    with pytest.raises(InputError, match="not a usable map"):
        map_from_json(map_to_json(empty_128()) | change, "the file")


def test_a_real_game_saves_its_map_once(capture_file, tmp_path):
    capture = read_capture(capture_file)
    capture.game_info.local_map_path = r"Ladder\MesaAIE_v4.SC2Map"
    path = save_played_map(capture.game_info, capture.observation, tmp_path)
    assert path == tmp_path / "MesaAIE_v4.carlmap"
    assert map_to_json(load_map(path)) == map_to_json(load_map(capture_file))
    path.write_text("the user's")
    assert save_played_map(capture.game_info, capture.observation, tmp_path).read_text() == "the user's"


def test_one_bad_file_does_not_stop_an_import(capsys, capture_file, tmp_path):
    (tmp_path / "Bad.xz").write_text("no")
    code, output = carl(capsys, "import", tmp_path / "*.xz", capture_file, "--json")
    assert (code, json.loads(output.out)["imported"]) == (2, ["MesaAIE"])
    assert "Bad.xz is damaged" in output.err
    _, output = carl(capsys, "list", "--json")
    assert [row["name"] for row in json.loads(output.out)["maps"]][-2:] == ["Empty128", "MesaAIE"]


def test_show_gives_figures_and_a_picture(capsys, folder, tmp_path):
    code, output = carl(capsys, "show", "mesa aie", "--out", tmp_path / "map.png", "--json")
    figures = json.loads(output.out)
    original = BUILT_IN["AmberRidge"]()
    x0, y0, x1, y1 = original.playable
    assert (code, figures["playable"], figures["bases"]) == (0, [x1 - x0, y1 - y0], len(find_expansions(original)))
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_finding_a_map_does_not_load_numba():
    script = "import sys, carl_sc2.simulator.maps.catalog as c; c.find_map('Empty128'); exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
