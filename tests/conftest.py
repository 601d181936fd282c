import json
import os
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

from carl_sc2.cli.main import main

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI has all that the tests need, so there a skip fails. Other systems than Linux skip what they cannot do."""
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") and sys.platform == "linux":
        report.outcome, report.longrepr = "failed", f"CI may skip nothing. {report.longrepr[2]}"
    return report


def pytest_terminal_summary(terminalreporter):
    """Each skipped test by its name, under its reason."""
    reasons = {}
    for report in terminalreporter.stats.get("skipped", ()):
        reasons.setdefault(report.longrepr[2].removeprefix("Skipped: "), []).append(report.nodeid.partition("[")[0])
    for reason, names in reasons.items():
        terminalreporter.section(f"{len(names)} skipped: {reason}")
        terminalreporter.line("\n".join(sorted(set(names))))


@pytest.fixture(scope="session")
def shared():
    """The folder of real captures and replays beside the checkout. CI must have it."""
    if not SHARED.is_dir():
        pytest.skip("needs the real data in ../shared")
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
        pytest.skip("needs chromium on the PATH")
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
