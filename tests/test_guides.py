"""Follows each guide as it is written, but with short games."""

import re
import runpy
import shlex
import sys
from pathlib import Path

import pytest

from tests.dataset.made_up import write_replays
from tests.ladder.test_upload import site  # noqa: F401

GUIDES = Path(__file__).parents[1] / "docs/guides"


class Guide:
    """Saves a guide's files, which are the blocks that begin with their name, and runs its commands in this process."""

    def __init__(self, name, run_carl, capfd):
        self.text = (GUIDES / f"{name}.md").read_text(encoding="utf-8")
        self.run_carl, self.capfd = run_carl, capfd

    def blocks(self, language):
        return re.findall(f"(?s)```{language}\n(.*?)```", self.text)

    def save_files(self):
        for block in self.blocks("python") + self.blocks("toml"):
            file = Path(block.splitlines()[0].removeprefix("# "))
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(block, encoding="utf-8")

    def run(self, start, *further, instead=None):
        """What the one command that begins so prints. `instead` replaces words of it."""
        (line,) = (line for line in "".join(self.blocks("sh")).splitlines() if line.startswith(start))
        program, *arguments = ((instead or {}).get(word, word) for word in shlex.split(line, comments=True))
        if program == "carl":
            ran = self.run_carl(*arguments, *further)
            assert ran.status == 0, ran.err
            return ran.json if "--json" in further else ran.out
        self.capfd.readouterr()
        names = runpy.run_path(arguments[0], run_name="__main__")
        if program == "pytest":
            (test,) = (value for name, value in names.items() if name.startswith("test_"))
            test()
        return self.capfd.readouterr().out


@pytest.fixture
def guide(request, run_carl, capfd, tmp_path, monkeypatch):
    """The guide that the test is named after, in an empty folder."""
    (folder := tmp_path / "reader").mkdir()
    monkeypatch.chdir(folder)
    return Guide(request.node.name.removeprefix("test_guide_").replace("_", "-"), run_carl, capfd)


def test_every_guide_has_a_test():
    tested = {name.removeprefix("test_guide_").replace("_", "-") for name in globals() if "test_guide_" in name}
    assert {page.stem for page in GUIDES.glob("*.md")} == tested


def test_guide_first_bot(guide, monkeypatch):
    guide.run("carl new")
    monkeypatch.chdir("my-bot")
    guide.save_files()
    Path("ten.toml").write_text('map = "any"\nseconds = 3\ndistance = 60\nours.Marine = 10\ntheirs.Drone = 1')
    assert guide.run("carl play", "--scenario", "ten.toml", "--seed", 1, "--json")["tactics"]["Raid"] >= 1
    assert guide.run("carl watch", "--json")["decisions"] >= 1


def test_guide_from_python_sc2(guide):
    guide.save_files()
    assert set(guide.run("python").splitlines()) == set(guide.blocks("text")[0].splitlines())


def test_guide_drop(guide):
    guide.save_files()
    assert guide.run("python") == guide.blocks("text")[0]
    assert guide.run("carl watch", "--json")["game_loops"] > 0


def test_guide_testing(guide, monkeypatch):
    guide.save_files()
    monkeypatch.syspath_prepend(Path.cwd())
    guide.run("pytest")
    bots = sys.modules["bots"]
    bots.Kites = bots.Stands
    with pytest.raises(AssertionError):
        guide.run("pytest")
    del sys.modules["bots"]
    assert guide.run("carl compare", "--games", 1, "--workers", 1, "--json")["difference"] < 0


def test_guide_other_bots(guide):
    Path("rival/examples").mkdir(parents=True)
    rush = "from sc2.bot_ai import BotAI\nclass WorkerRushBot(BotAI):\n    async def on_step(self, i): print('Charge')"
    Path("rival/examples/worker_rush.py").write_text(rush)
    played = guide.run("carl play", "--time-limit", 1, "--json", instead={"venvs/rival": sys.executable})
    assert "Charge" in Path(played["opponent_log"]).read_text(encoding="utf-8")


def test_guide_transfer(guide):
    guide.save_files()
    told = guide.run("carl transfer", "--trials", 1, "--runs", 1, "--workers", 1, "--json")
    assert [each["against"] for each in told["comparisons"]] == ["paper"] and Path("both/curves.pdf").is_file()


def test_guide_environments(guide):
    guide.save_files()
    assert re.fullmatch(r"Score: \d+\.\d of 11\n", guide.run("python tactics.py"))
    assert guide.run("python battle.py") == "Won: False\n"


def test_guide_own_model(guide, monkeypatch):
    monkeypatch.setattr("carl_sc2.learning.evaluation.measures.DRAWS", 50)
    guide.save_files()
    Path("replays").mkdir()
    write_replays(Path("replays"), 24)
    guide.run("carl dataset build", "--workers", 1)
    guide.run("carl dataset export")
    guide.run("python")
    assert "minus shipped" in guide.run("carl evaluate") and Path("plots/calibration.png").is_file()


def test_guide_ladder(guide, site):  # noqa: F811
    guide.run_carl("new", ".")
    assert "bot/main.py" in guide.run("carl ladder build", "--no-play", "--json")["packed"]
    site.most_bytes = 50 << 20
    guide.run("carl ladder upload", "--site", f"http://127.0.0.1:{site.server_port}", "--no-play", instead={"123": "7"})
    assert site.archive == Path("bot.zip").read_bytes()


def test_guide_contributing(guide):
    guide.save_files()
    guide.run("pytest")
