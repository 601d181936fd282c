import subprocess
import sys
from pathlib import Path

import pytest

from carl_sc2.cli.main import main


@pytest.mark.parametrize("arguments", [["mops"], ["maps", "list", "--jsn"], ["maps", "import"]])
def test_bad_usage_exits_2_with_one_line(arguments, capsys):
    with pytest.raises(SystemExit) as stop:
        main(arguments)
    printed = capsys.readouterr()
    assert (stop.value.code, printed.out) == (2, "")
    assert printed.err.startswith("error: ") and printed.err.count("\n") == 1


def test_the_version_is_the_one_at_the_top_of_the_changelog(run_carl):
    changelog = (Path(__file__).parents[2] / "CHANGELOG.md").read_text(encoding="utf-8")
    assert run_carl("--version").out.split() == ["carl", changelog.split("## ")[1].split()[0]]


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "carl_sc2", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    packages = {line.rpartition("|")[2].strip() for line in imports}
    assert "typer" in packages
    assert not packages & {"torch", "numba", "numpy", "sc2", "sqlalchemy"}


@pytest.mark.parametrize("command", ["analyze", "evaluate", "dataset info", "dataset build --out out", "ladder check"])
def test_a_path_that_starts_like_an_unknown_users_home_is_a_missing_file(run_carl, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "~no-such-user" in run_carl(*command.split(), "~no-such-user/games").error
