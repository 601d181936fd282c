import io
import os
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
from sc2.data import Race

from carl_sc2.arena.players import Carl, ExternalBot
from carl_sc2.common.errors import InputError
from carl_sc2.common.startup import FRAMEWORK
from carl_sc2.ladder.build import build, check_destination
from carl_sc2.ladder.own_data import own_data
from carl_sc2.learning.weights import load_model, write_model

OWN_BOT = """
from pathlib import Path

from carl_sc2.bot.carl_bot import CarlBot
import library, plans

class Mine(CarlBot):
    openings = list(Path(__file__).parent.glob("openings/*.toml"))
    saved = Path("data") / "mine.json"
"""


def names(built):
    return zipfile.ZipFile(io.BytesIO(built.archive)).namelist()


@pytest.fixture(scope="module")
def terran():
    return build(Carl(Race.Terran))


@pytest.fixture
def own_bot(tmp_path):
    files = {"mine.py": OWN_BOT, "plans.py": "TABLE = open('table.csv')", "train.py": "import numba"}
    files |= dict.fromkeys(["table.csv", "openings/a.toml", "openings/b.txt", "data/mine.json", ".env", "x/y.bin"], "")
    files |= dict.fromkeys(["library/__init__.py", "library/late.py", "library/notes.md"], "")
    for name, text in files.items():
        (tmp_path / "own" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "own" / name).write_text(text)
    return tmp_path / "own" / "mine.py"


def test_the_zip_holds_the_bot_and_all_its_data_and_nothing_of_the_simulator(terran):
    packed = set(names(terran))
    assert {name.partition("/")[0] for name in packed} == {"run.py", "carl-ladder.json", "carl_sc2"}
    assert not [name for name in packed if name.startswith(("carl_sc2/arena", "carl_sc2/cli", "carl_sc2/simulator"))]
    for folder in ("layers/data", "learning/shipped", "gamedata/tables"):
        files = {f"carl_sc2/{path.relative_to(FRAMEWORK).as_posix()}" for path in (FRAMEWORK / folder).rglob("*.*")}
        assert files and files <= packed


def test_a_users_bot_brings_what_it_imports_and_reads_and_no_more(own_bot):
    built = build(ExternalBot(Race.Zerg, own_bot, "Mine"), [own_bot.with_name("x")])
    assert list(built.own_files) == [
        "library/__init__.py",
        "mine.py",
        "openings/a.toml",
        "plans.py",
        "table.csv",
        "x/y.bin",
    ]


@pytest.mark.parametrize("mark", ["pyproject.toml", ".git"])
def test_a_projects_own_folder_may_be_named_bot(own_bot, mark):
    folder = own_bot.parent.rename(own_bot.parent.with_name("bot"))
    (folder / mark).touch()
    assert build(ExternalBot(Race.Zerg, folder / own_bot.name, "Mine")).manifest.bot_file == own_bot.name


def test_the_same_files_give_the_same_bytes_and_a_change_gives_a_new_version(own_bot, tmp_path):
    first = build(ExternalBot(Race.Zerg, own_bot, "Mine"))
    moved = shutil.copytree(own_bot.parent, tmp_path / "elsewhere") / own_bot.name
    os.utime(moved, (1e9, 1e9))
    moved.chmod(0o755)
    assert build(ExternalBot(Race.Zerg, moved, "Mine")).archive == first.archive
    moved.with_name("table.csv").write_text("changed")
    assert build(ExternalBot(Race.Zerg, moved, "Mine")).manifest.version != first.manifest.version


def test_a_users_networks_replace_the_shipped_ones(tmp_path):
    model = load_model("build-terran")
    with (mine := tmp_path / "build-terran.pt").open("wb") as file:
        write_model("build-terran", replace(model, about={**model.about, "seed": 99}), file)
    assert mine.read_bytes() != (FRAMEWORK / "learning/shipped/build-terran.pt").read_bytes()
    archive = zipfile.ZipFile(io.BytesIO(build(Carl(Race.Terran), models=tmp_path).archive))
    assert archive.read("carl_sc2/learning/shipped/build-terran.pt") == mine.read_bytes()
    assert archive.read("carl_sc2/learning/shipped/win.pt") == (FRAMEWORK / "learning/shipped/win.pt").read_bytes()


def test_a_bot_that_fails_its_check_leaves_the_last_zip(own_bot, run_carl, tmp_path, terran):
    (out := tmp_path / "bot.zip").write_bytes(terran.archive)
    own_bot.with_name("plans.py").write_text("import numba")
    ran = run_carl("ladder", "build", "--bot", f"{own_bot}:Mine:zerg", "--out", out)
    assert ran.status == 1 and "plans.py, line 1, imports numba" in ran.out
    assert out.read_bytes() == terran.archive


def test_bad_input_is_refused_and_overwrites_nothing(own_bot, run_carl, zip_of, tmp_path):
    def refusal(*options):
        return run_carl("ladder", "build", "--out", tmp_path / "new.zip", *options).error

    others = zip_of({"photo.png": "mine"})
    assert "is not as `carl ladder build` wrote it" in refusal("--out", others)
    assert zipfile.ZipFile(others).namelist() == ["photo.png"]
    assert "ends in .zip" in refusal("--out", own_bot)
    assert "unknown race" in refusal("--race", "orc")
    assert "no program" in refusal("--python", tmp_path / "python")
    assert "no case file" in refusal("--cases", tmp_path / "none.db")
    assert "no class Min" in refusal("--bot", f"{own_bot}:Min:zerg")
    assert "inside" in refusal("--bot", f"{own_bot}:Mine:zerg", "--include", others)
    assert "is CARL's own" in refusal("--bot", f"{own_bot.rename(own_bot.with_name('project-run.py'))}:Mine:zerg")
    assert not (tmp_path / "new.zip").exists()


def test_a_zip_is_replaced_only_while_it_is_as_it_was_built(terran, tmp_path):
    released = (Path(__file__).parents[1] / "released" / "ladder-zip" / "bot.zip").read_bytes()
    for archive in (terran.archive, released):
        (out := tmp_path / "bot.zip").write_bytes(archive)
        check_destination(out)
        with zipfile.ZipFile(out, "a") as edited:
            edited.writestr("by_hand.txt", "mine")
        with pytest.raises(InputError, match="is not as"):
            check_destination(out)


def test_a_later_releases_zip_is_not_replaced(terran, zip_of):
    archive = zipfile.ZipFile(io.BytesIO(terran.archive))
    files = {name: archive.read(name) for name in archive.namelist()}
    later = replace(terran.manifest, format_version=terran.manifest.format_version + 1)
    with pytest.raises(InputError, match="is not as"):
        check_destination(zip_of(files | {"carl-ladder.json": later.text()}))


def test_every_file_that_is_packed_or_left_out_is_named(project, run_carl):
    tables = [f"tables/{number}.csv" for number in range(40)]
    source = "import glob\nclass Mine:\n tables = glob.glob('tables/*.csv')\n key = open('.env')"
    project({"mine.py": source}, empty=" ".join([*tables, ".env", "README.md", "my.npy"]))
    options = ("ladder", "build", "--bot", "mine.py:Mine:zerg", "--no-play")
    told, text = run_carl(*options, "--json").json, run_carl(*options).out
    packed = zipfile.ZipFile("bot.zip").namelist()
    assert (told["packed"], told["files"], told["own_files"]) == (packed, len(packed), sorted(["mine.py", *tables]))
    assert set(packed) <= set(text.replace(",", " ").split())
    assert [(each["file"], each["used_at"]) for each in told["left_out"]] == [
        (".env", "read in mine.py, line 4"),
        ("my.npy", None),
    ]
    assert "my.npy: the code is not seen to read it. To pack it, add --include my.npy" in text
    assert "warning (left out): The zip lacks .env (read in mine.py, line 4), since it is hidden." in text


def test_a_zip_holds_no_path_of_this_machine_and_no_opponents_name(own_bot, tmp_path):
    (own_bot.parent / "x/__pycache__").mkdir()
    (own_bot.parent / "x/__pycache__/mine.cpython-311.pyc").write_text(str(own_bot))
    shutil.copy(Path(__file__).parents[1] / "released" / "ladder-zip" / "cases.db", cases := tmp_path / "cases.db")
    assert b"MyRival" in cases.read_bytes()
    built = build(ExternalBot(Race.Zerg, own_bot, "Mine"), [own_bot.with_name("x")], cases)
    archive = zipfile.ZipFile(io.BytesIO(built.archive))
    assert b"Attack" in archive.read("starting-cases.json")
    for private in ("MyRival", str(tmp_path), str(FRAMEWORK)):
        assert [name for name in archive.namelist() if private.encode() in archive.read(name)] == []


def test_strays_in_carls_own_checkout_stay_behind(project):
    openings = "layers/data/openings"
    strays = ["gamedata/tables/mine.csv", "layers/data/notes.json", f"{openings}/local.toml", "learning/shipped/old.pt"]
    root = project({".gitignore": "local.*\n*.pt"}, empty=" ".join([*strays, f"{openings}/new.toml", "pyproject.toml"]))
    found = dict(own_data(root))
    assert [name for name, reason in found.items() if reason] == strays
    assert found[f"{openings}/new.toml"] is None and found["learning/shipped/win.pt"] is None


def test_a_carl_bot_that_plays_on_without_a_file_fails(project, run_carl, ladder_python):
    source = """
        from carl_sc2.bot.carl_bot import CarlBot

        class Mine(CarlBot):
            async def on_step(self, iteration):
                open("nalp"[::-1] + ".json")
    """
    project({"mine.py": source}, empty="plan.json")
    ran = run_carl("ladder", "build", "--bot", "mine.py:Mine:zerg", "--time-limit", 1, "--python", ladder_python)
    assert ran.status == 1 and "It played on without plan.json" in ran.out and "--include plan.json" in ran.out


def test_a_bot_whose_openings_are_all_for_another_race_is_not_built(run_carl, tmp_path):
    bot = f"{FRAMEWORK / 'examples/own_opening.py'}:TwoBarracks:zerg"
    ran = run_carl("ladder", "build", "--bot", bot, "--out", tmp_path / "bot.zip", "--time-limit", 1)
    assert ran.status == 1 and "FAILED (openings)" in ran.out and not (tmp_path / "bot.zip").exists()


def test_a_zip_gets_every_data_file_that_carl_ships():
    assert [name for name, reason in own_data(FRAMEWORK) if reason] == []
