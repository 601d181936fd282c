import shutil

import pytest

from carl_sc2.dataset.build import Settings, build
from carl_sc2.dataset.parse import parse_replay
from tests.dataset.replays import KEPT, mixed


@pytest.fixture(scope="session")
def replay(shared):
    """The bytes of a real PvT."""
    return mixed(shared, KEPT[0]).read_bytes()


@pytest.fixture(scope="session")
def games(shared):
    return [parse_replay(mixed(shared, name).read_bytes(), name) for name in KEPT]


@pytest.fixture
def folder(shared, tmp_path):
    """A folder of four replays that pass the filter."""
    (tmp_path / "replays").mkdir()
    for name in KEPT:
        shutil.copy(mixed(shared, name), tmp_path / "replays")
    return tmp_path / "replays"


@pytest.fixture(scope="session")
def mixed_dataset(shared, tmp_path_factory):
    """Built from replays/mixed. Tests must not change it."""
    out = tmp_path_factory.mktemp("mixed")
    build([shared / "replays" / "mixed"], out, Settings(), workers=1)
    return out
