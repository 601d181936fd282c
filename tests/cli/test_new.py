import os
import subprocess
import sys

import pytest

from carl_sc2.common import files
from carl_sc2.common.errors import InputError
from carl_sc2.common.startup import child_environment
from carl_sc2.ladder.project_file import find_project


def pytest_in(folder):
    command = [sys.executable, "-P", "-m", "pytest", "-q"]
    return subprocess.run(command, cwd=folder, env=child_environment(), capture_output=True, text=True)


@pytest.mark.parametrize("race", ["protoss", "zerg", "random"])
def test_the_tests_of_a_new_project_pass(run_carl, tmp_path, race):
    made = run_carl("new", tmp_path / "2 ü's $bot [x]", "--race", race.title(), "--json").json
    assert "2 passed" in pytest_in(made["folder"]).stdout


def test_they_fail_without_the_behaviour_and_the_opening(run_carl, tmp_path):
    run_carl("new", tmp_path)
    main = tmp_path / "bot/main.py"
    main.write_text(main.read_text().replace("parts = Parts(", "unused = Parts("))
    assert "2 failed" in pytest_in(tmp_path).stdout


def test_its_run_py_takes_the_ladders_arguments(run_carl, tmp_path):
    run_carl("new", tmp_path / "mine")
    told = run_carl("play", "--opponent", f"{tmp_path / 'mine'}:terran", "--time-limit", 2, "--json").json
    assert (told["result"], told["opponent_crash"]) == ("tie", None)
    assert (tmp_path / "mine/data/cases.db").is_file()


def test_what_is_not_an_empty_folder_is_refused_and_left_alone(run_carl, tmp_path):
    (tmp_path / ".notes").write_text("mine")
    assert "is not empty" in run_carl("new", tmp_path).error
    assert "name a new or empty folder" in run_carl("new", tmp_path / ".notes").error
    assert "unknown race" in run_carl("new", tmp_path / "bot", "--race", "elf").error
    assert os.listdir(tmp_path) == [".notes"]  # noqa: PTH208


def test_a_failure_half_way_leaves_the_folder_empty(run_carl, tmp_path, monkeypatch):
    synced = []

    def fill_disk(descriptor):
        synced.append(descriptor)
        if len(synced) == 7:
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(files.os, "fsync", fill_disk)
    assert "No space left" in run_carl("new", tmp_path).error
    assert not any(tmp_path.iterdir())


def test_a_projects_settings_are_read_as_editors_save_them_and_another_projects_are_passed_over(tmp_path):
    settings = tmp_path / "pyproject.toml"
    settings.write_bytes(b"\xef\xbb\xbf[tool.carl]\r\nbot = 'bot\\main.py:Mine'\r\nrace = 'Zerg'\r\n")
    assert find_project(tmp_path / "bot").bot_option == f"{tmp_path / 'bot' / 'main.py'}:Mine:zerg"
    settings.write_text("[tool.other")
    assert find_project(tmp_path) is None
    settings.write_text("[tool.carl]\nbot = 3")
    with pytest.raises(InputError, match="does not name a bot"):
        find_project(tmp_path)
