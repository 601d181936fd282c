import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest

from carl.main import main

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real captures and replays beside the checkout. CI must have it."""
    if not SHARED.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the real data in ../shared")
    return SHARED


@pytest.fixture(autouse=True)
def carl_home(tmp_path, monkeypatch):
    """Keeps each test away from the user's own maps, cases and game."""
    monkeypatch.setenv("CARL_HOME", str(tmp_path / "carl-home"))
    monkeypatch.delenv("SC2PATH", raising=False)
    return tmp_path / "carl-home"


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def error(self):
        """The one line with which bad input is refused."""
        assert (self.status, self.err.count("\n")) == (2, 1), self.err
        return self.err


@pytest.fixture
def run_carl(capfd):
    """Runs the command line in this process."""

    def run(*arguments):
        capfd.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Ran(stop.value.code, *capfd.readouterr())

    return run
