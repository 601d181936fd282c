"""What pip installs. The builds run in a copy of the checkout, with the strays that a used one has."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[1]
NOT_INSTALLED = (".ci/", "benchmarks/", "docs/", "examples/", "tests/")
STRAYS = (
    "bot/__pycache__/agent.cpython-312.pyc",
    "bot/notes.txt",
    "build/lib/bot/__init__.py",
    "layers/data/cases.db",
    "learning/train.log",
    "my_bots/__init__.py",
    "simulator/game.SC2Replay",
)


def build(kind, source, out):
    command = f"from setuptools import build_meta; build_meta.build_{kind}({str(out)!r})"
    done = subprocess.run([sys.executable, "-I", "-c", command], cwd=source, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    (built,) = out.iterdir()
    return built


def installed_files(wheel):
    with zipfile.ZipFile(wheel) as archive:
        return {name for name in archive.namelist() if ".dist-info/" not in name}


@pytest.fixture(scope="module")
def tracked():
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=CHECKOUT, check=True, capture_output=True, text=True)
    return [name for name in listed.stdout.split("\0") if (CHECKOUT / name).is_file()]


@pytest.fixture
def expected(tracked):
    inside = (name for name in tracked if "/" in name or name.endswith((".py", ".typed")))
    return {f"carl_sc2/{name}" for name in inside if not name.startswith(NOT_INSTALLED)}


@pytest.fixture
def used_checkout(tracked, tmp_path):
    copy = tmp_path / "carl-sc2"
    for name in (*tracked, *STRAYS):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        (copy / name).write_bytes(b"" if name in STRAYS else (CHECKOUT / name).read_bytes())
    return copy


def test_the_wheel_holds_carl_sc2_whole_and_nothing_else(used_checkout, expected, tmp_path):
    wheel = build("wheel", used_checkout, tmp_path / "wheel")
    assert "carl_sc2/py.typed" in expected and installed_files(wheel) == expected
    with zipfile.ZipFile(wheel) as archive:
        (licence,) = (name for name in archive.namelist() if name.endswith("/LICENSE"))
        assert archive.read(licence).startswith(b"MIT License")


def test_the_sdist_builds_a_wheel_that_packs_a_ladder_zip(used_checkout, expected, tmp_path):
    (used_checkout / "my_bot.py").touch()
    with tarfile.open(build("sdist", used_checkout, tmp_path / "sdist")) as archive:
        archive.extractall(tmp_path / "unpacked", filter="data")
    (source,) = (tmp_path / "unpacked").iterdir()
    wheel = build("wheel", source, tmp_path / "wheel")
    assert installed_files(wheel) == expected
    shutil.unpack_archive(wheel, site := tmp_path / "site", "zip")
    command = [sys.executable, "-m", "carl_sc2", "ladder", "build", "--no-play", "--out", tmp_path / "bot.zip"]
    (site / "carl_sc2/ladder/run.py").write_text((site / "carl_sc2/ladder/run.py").read_text() + "# Installed\n")
    subprocess.run(command, cwd=site, check=True, capture_output=True)
    with zipfile.ZipFile(tmp_path / "bot.zip") as archive:
        assert b"# Installed" in archive.read("run.py")


def test_a_new_project_works_as_made_from_the_wheel(used_checkout, tmp_path):
    shutil.unpack_archive(build("wheel", used_checkout, tmp_path / "wheel"), site := tmp_path / "site", "zip")
    (project := tmp_path / "my bot").mkdir()

    def run(*words):
        environment = os.environ | {"PYTHONPATH": str(site)}
        done = subprocess.run([sys.executable, *words], cwd=project, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    assert str(site) in run("-c", "import carl_sc2; print(carl_sc2.__file__)")
    run("-m", "carl_sc2", "new", ".")
    assert "2 passed" in run("-P", "-m", "pytest")
    played = json.loads(run("run.py", "--time-limit", "5", "--json"))
    assert (played["result"], played["errors"]) == ("tie", 0) and "MyBot" in played["log"]
    built = json.loads(run("-m", "carl_sc2", "ladder", "build", "--time-limit", "5", "--json"))
    assert "bot/openings/terran.toml" in built["own_files"] and not built["warnings"]
