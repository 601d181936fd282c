"""What the user is told of a bot that does not start."""

import pytest

from carl_sc2.arena.external.interpreter import Interpreter
from carl_sc2.arena.external.remedies import BotSetup, remedies

PYTHON = Interpreter("python", (3, 11, 7), ".cpython-311-x86_64-linux-gnu.so")
FAILS_AT_START = """
from sc2.bot_ai import BotAI


class Mine(BotAI):
    async def on_start(self):
        import cython_extensions_of_another_bot

    async def on_end(self, result):
        self.never_set
"""
LEAVES_AFTER_AN_ERROR = """
import asyncio
import traceback

from sc2.bot_ai import BotAI


class Mine(BotAI):
    async def on_step(self, iteration):
        try:
            1 / (2 - iteration)
        except ZeroDivisionError:
            traceback.print_exc()
            await asyncio.sleep(0.1)
            await self.client.leave()
            raise SystemExit
"""


@pytest.mark.parametrize(
    ("error", "files", "advice"),
    [
        ("ModuleNotFoundError: No module named 'yaml'", {}, "python -m pip install PyYAML"),
        ("ModuleNotFoundError: No module named 'sc2'", {}, "pip install burnysc2"),
        ("ModuleNotFoundError: No module named 'rare'", {"requirements.txt": "rare"}, "pip install -r"),
        ("ModuleNotFoundError: No module named 'rare'", {".venv/pyvenv.cfg": ""}, "a venv of its own"),
        ("ModuleNotFoundError: No module named 'ares'", {".gitmodules": "path = ares-sc2"}, "git submodule update"),
        ("ModuleNotFoundError: No module named 'imp'", {}, "an older one"),
        ("SyntaxError: invalid syntax", {"pyproject.toml": 'requires-python = ">=3.12"'}, "asks for Python >=3.12"),
        ("ImportError: cannot import name 'override' from 'typing' (typing.py)", {}, "The ladder's is 3.12"),
        ("AttributeError: module 'itertools' has no attribute 'batched'", {}, "The ladder's is 3.12"),
        ("ImportError: cannot import name 'Old' from 'sc2.protocol'", {}, "another version of python-sc2"),
        ("ImportError: a.so: undefined symbol: PyType_GetDict", {}, "A compiled module"),
        ("ImportError: cannot import name 'c' from 'a'", {"a/c.cpython-312-x86_64-linux-gnu.so": ""}, "Python 3.12"),
        ("ModuleNotFoundError: No module named 'a.c'", {"a/c.cp311-win_amd64.pyd": ""}, "other systems (win_amd64)"),
        ("ModuleNotFoundError: No module named 'a.c'", {"a/c.pyx": ""}, "not compiled"),
    ],
)
def test_the_remedy_fits_the_error(write, tmp_path, error, files, advice):
    for name, text in files.items():
        write(name, text)
    assert advice in " ".join(remedies(error, [error], BotSetup(tmp_path, PYTHON, "--python")))


def test_no_remedy_is_made_up(tmp_path):
    setup = BotSetup(tmp_path, PYTHON, "--python")
    assert not remedies("KeyError: 'race'", [], setup)
    assert "pip install" not in " ".join(remedies("ModuleNotFoundError: No module named 'rare'", [], setup))


@pytest.mark.parametrize("command", ["play", "arena"])
def test_a_failed_start_shows_the_whole_error_once_with_its_remedy_and_its_log(run_carl, write, command):
    for depth in range(30):
        write(f"mine/part{depth}.py", f"import part{depth + 1}")
    folder = write("mine/run.py", "import part0").parent
    ran = run_carl(command, "--opponent", f"{folder}:zerg", *(("--workers", 1) if command == "arena" else ()))
    assert ran.status == 2 and ran.err.count("import part0") == 1
    assert "No module named 'part30'" in ran.err and "--opponent-python" in ran.err and ".log" in ran.err


def test_an_error_in_on_start_is_shown_and_not_the_one_that_follows_from_it(run_carl, write):
    ran = run_carl("play", "--opponent", f"{write('mine.py', FAILS_AT_START)}:Mine:zerg", "--json")
    assert "No module named" in ran.json["opponent_crash"]
    assert "in on_start" in ran.err and "--opponent-python" in ran.err


def test_leaving_after_an_exception_is_a_crash(run_carl, write):
    ran = run_carl("play", "--opponent", f"{write('mine.py', LEAVES_AFTER_AN_ERROR)}:Mine:zerg", "--json")
    assert "ZeroDivisionError" in ran.json["opponent_crash"]
