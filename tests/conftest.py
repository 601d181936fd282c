import os
from pathlib import Path

import pytest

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
