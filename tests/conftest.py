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


@pytest.fixture(scope="module")
def browser():
    """Headless Chromium, which CI must have. While it is open, this thread cannot play a game: both need its loop."""
    from benchmarks.watch_page import CHROMIUM, chromium

    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs chromium on the PATH")
    with chromium() as running:
        yield running


@pytest.fixture
def visit(browser):
    """Opens a page. The test fails if the page reports an error, opens a dialog or loads anything else."""
    faults = []
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.on("weberror", lambda fault: faults.append(fault.error))
    context.on("console", lambda line: faults.append(line.text) if line.type == "error" else None)
    context.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    context.on("request", lambda request: None if request.is_navigation_request() else faults.append(request.url))

    def open_page(file, ending=""):
        tab = context.new_page()
        tab.goto(file.as_uri() + ending)
        return tab

    yield open_page
    context.close()
    assert not faults
