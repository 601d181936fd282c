"""Users' projects whose modules have the names of CARL's own, from a local game to a game of the zip."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import pytest
from sc2.data import Race

import carl_sc2
from carl_sc2.arena.external.bot_files import locate_bot
from carl_sc2.arena.players import ExternalBot
from carl_sc2.common.startup import FRAMEWORK
from carl_sc2.ladder import modules
from carl_sc2.ladder.build import build
from carl_sc2.ladder.contents import ZipContents

NAMESAKES = ("ladder.py", "dataset.py", "layers.py", "cli.py", "common/names.py", "arena/__init__.py")
BOT = """
import arena, cli, dataset, ladder, layers
from common import names
from {package} import plan
from {library} import {base}

class Mine({base}):
    async def on_step(self, iteration):
        if iteration == 0:
            print("owners", *{{each.OWNER for each in (arena, cli, dataset, ladder, layers, names, plan)}})
        {step}
"""
PLAIN = {"library": "sc2.bot_ai", "base": "BotAI", "step": ""}
ON_CARL = {"library": "carl_sc2", "base": "CarlBot", "step": "await super().on_step(iteration)"}
SHORT_GAME = ("--engine", "sim", "--time-limit", 1)


@pytest.fixture
def template(project):
    def write(file, source, init):
        files = dict.fromkeys((*NAMESAKES, "bot/plan.py"), "OWNER = 'user'")
        return project(files | {file: source, "run.py": "raise SystemExit('a local game')"}, empty=init)

    return write


@pytest.mark.parametrize(
    ("file", "init", "package", "kind"),
    [
        ("bot/main.py", "bot/__init__.py", "bot", ON_CARL),
        ("bot/main.py", "", ".", PLAIN),
        ("bot/bot.py", "", "bot", PLAIN),
    ],
)
def test_a_template_project_plays_packs_and_passes_the_check(
    template, run_carl, ladder_python, monkeypatch, file, init, package, kind
):
    root = template(file, BOT.format(package=package, **kind), init)
    monkeypatch.chdir(FRAMEWORK)  # Where CARL's own `bot` and `common` lie.
    played = run_carl("play", "--bot", f"{root / file}:Mine:terran", *SHORT_GAME)
    assert played.status == 0 and "owners user\n" in played.err
    options = ("--out", root / "bot.zip", "--time-limit", 1, "--python", ladder_python, "--json")
    built = run_carl("ladder", "build", "--bot", f"{root / file}:Mine:terran", *options).json
    assert set(built["own_files"]) == {file, "bot/plan.py", *NAMESAKES, *init.split()}
    assert ["owners user" in game["log"] for game in built["games"]] == [True, True]
    assert all(bool(game["carl"]) == (kind is ON_CARL) for game in built["games"])


IN_RUN_PY = """
from pathlib import Path
from carl_sc2 import CarlBot, MicroSettings, Parts, ReactiveSettings

ROLE = Path(__file__).with_name("role.txt").read_text()

class Mine(CarlBot):
    parts = Parts(reactive_settings=ReactiveSettings(micro=MicroSettings(kite_margin=2)))

    async def on_step(self, iteration):
        await super().on_step(iteration)
        if iteration == 0:
            import helper
            self.roles.take(self.workers.first, helper.ROLE)
        elif iteration == 2:
            print(self.cases.bot, ROLE, len(self.roles.units(ROLE)))

if __name__ == "__main__":
    import numba
    raise SystemExit("a local game")
"""


def test_a_bot_in_the_projects_own_run_py_plays_from_the_zip_under_its_own_name(project, run_carl, ladder_python):
    project({"run.py": IN_RUN_PY, "helper.py": "from run import ROLE", "role.txt": "lookout"})
    options = ("--out", "bot.zip", "--time-limit", 2, "--python", ladder_python, "--json")
    built = run_carl("ladder", "build", "--bot", "run.py:Mine:terran", *options).json
    assert set(built["own_files"]) == {"project-run.py", "helper.py", "role.txt"}
    assert ["run.py:Mine lookout 1" in game["log"] for game in built["games"]] == [True, True]


@pytest.mark.parametrize("file", ["run.py", "mine.py"])
def test_the_imports_of_a_projects_own_run_py_are_checked(project, run_carl, file):
    project({"run.py": "import numba\nclass Mine: pass", "mine.py": "from run import Mine"})
    ran = run_carl("ladder", "build", "--bot", f"{file}:Mine:zerg", "--no-play")
    assert ran.status == 1 and "project-run.py, line 1, imports numba" in ran.out


def test_a_zip_plays_with_the_carl_that_it_carries(template, run_carl):
    root = template("bot/main.py", BOT.format(package=".", **PLAIN), "")
    with zipfile.ZipFile(io.BytesIO(build(ExternalBot(Race.Zerg, root / "bot/main.py", "Mine")).archive)) as archive:
        archive.extractall("../unpacked")
    with Path("../unpacked/carl_sc2/__init__.py").open("a") as file:
        file.write("print('its own copy')\n")
    zipped = shutil.make_archive("edited", "zip", "../unpacked")
    played = run_carl("play", "--bot", f"{zipped}:zerg", "--opponent", "bot/main.py:Mine:terran", *SHORT_GAME, "--json")
    assert "its own copy" in played.err and "owners user" in played.err
    assert (played.json["result"], played.json["crashed"], played.json["opponent_crashed"]) == ("tie", False, False)


def test_every_name_that_carl_exports_for_a_bot_is_packed(project):
    project({"mine.py": f"from carl_sc2 import {', '.join(carl_sc2.__all__)}"})
    packed = ZipContents(Path("mine.py").resolve()).paths
    import_folders = {getattr(getattr(carl_sc2, name), "__module__", "") for name in carl_sc2.__all__}
    files = {f"{home.replace('.', '/')}.py" for home in import_folders if home.startswith("carl_sc2.")}
    assert {file for file in files if file not in packed} == {file for file in files if "/arena/" in file} != files


@pytest.mark.parametrize(
    ("source", "packed"),
    [
        ("from carl_sc2 import First", {"first"}),
        ("from carl_sc2 import Host", set()),
        ("import carl_sc2 as carl", {"first", "second"}),
        ("import carl_sc2.first", {"first", "second"}),
    ],
)
def test_a_lazily_exported_name_brings_its_module_unless_that_is_the_arenas(project, monkeypatch, source, packed):
    exports = """
        if TYPE_CHECKING:
            from .arena import Host
            from .first import First
            from .second import Second as Second
        def __getattr__(name): ...
    """
    files = " ".join(f"../carl/{name}.py" for name in ("arena/__init__", "first", "second", "ladder/run"))
    root = project({"mine.py": source, "../carl/__init__.py": exports}, empty=files)
    monkeypatch.setattr(modules, "FRAMEWORK", root.parent / "carl")
    found = set(ZipContents(root / "mine.py").paths)
    assert {name for name in ("first", "second", "arena/__init__") if f"carl_sc2/{name}.py" in found} == packed


def test_a_bot_in_a_checkout_of_carl_has_that_folder_as_its_project_and_packs_none_of_it_twice(project):
    carls = "__init__.py MANIFEST.in bot/carl_bot.py layers/data/cases.json build/site/carl_sc2/layers/data/cases.json"
    root = project({"mine.py": "import bot.carl_bot"}, empty=carls)
    chosen = ZipContents(root / "mine.py")
    assert (chosen.bot_file, list(chosen.own), chosen.left_out) == ("mine.py", ["mine.py"], {})
    assert locate_bot(FRAMEWORK / "layers" / "mine.py") == (FRAMEWORK, "carl_sc2/layers/mine.py")
    assert sorted(ZipContents(FRAMEWORK / "examples/own_opening.py").own) == ["own_opening.py", "two_barracks.toml"]


@pytest.mark.parametrize("others", [{}, {"bot/__init__.py": ""}, {"bot/carl_bot.py": "from ..layers import parts"}])
def test_an_import_without_the_prefix_is_told_the_upgrade_step(project, run_carl, others):
    project({"mine.py": "from bot.carl_bot import CarlBot\nclass Mine(CarlBot): pass", **others})
    assert "carl_sc2.bot" in run_carl("play", "--bot", "mine.py:Mine:zerg", *SHORT_GAME).error


def test_an_import_without_the_prefix_fails_the_build(project, run_carl):
    project({"mine.py": "from bot.carl_bot import CarlBot\nclass Mine(CarlBot): pass"})
    ran = run_carl("ladder", "build", "--bot", "mine.py:Mine:zerg", "--no-play", "--json")
    (failure,) = json.loads(ran.out)["failures"]
    assert ran.status == 1 and "carl_sc2.bot" in failure["remedy"]
