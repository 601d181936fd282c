import pytest
import torch

from carl_sc2.dataset.build import Settings, build
from carl_sc2.dataset.parse import parse_replay
from tests.dataset.replays import KEPT, mixed


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """The networks here are tiny, and other test processes want the cores."""
    torch.set_num_threads(1)


@pytest.fixture(scope="session")
def games(shared):
    """A PvT, a PvZ, a ZvT and a TvT."""
    return [parse_replay(mixed(shared, name).read_bytes(), name) for name in KEPT]


@pytest.fixture(scope="session")
def small_dataset(shared, tmp_path_factory):
    """About 20 games of the corpus. Tests must not change it."""
    out = tmp_path_factory.mktemp("small")
    build(sorted((shared / "replays" / "corpus").glob("*.SC2Replay"))[:24], out, Settings(), workers=1)
    return out
