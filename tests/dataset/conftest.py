import pytest

from carl_sc2.dataset.build import Settings, build
from carl_sc2.dataset.parse import parse_replay
from tests.dataset.made_up import MATCHUPS, made_up_replay, write_replays
from tests.dataset.replays import KEPT, mixed
from tests.simulator.maps.conftest import capture_file  # noqa: F401


@pytest.fixture(scope="session")
def replay():
    """The bytes of a made-up PvT."""
    return made_up_replay("PvT")


@pytest.fixture(scope="session")
def games():
    """Those of `folder`."""
    return [parse_replay(made_up_replay(matchup), matchup) for matchup in MATCHUPS]


@pytest.fixture
def folder(tmp_path):
    """A folder of four made-up replays that pass the filter."""
    return write_replays(tmp_path / "replays")


@pytest.fixture(scope="session")
def many_replays(tmp_path_factory):
    """Those of `folder`, and 20 more. Tests must not change it."""
    return write_replays(tmp_path_factory.mktemp("many"), 24)


@pytest.fixture(scope="session")
def small_dataset(many_replays, tmp_path_factory):
    """Tests must not change it."""
    build([many_replays], out := tmp_path_factory.mktemp("small"), Settings(), workers=1)
    return out


@pytest.fixture(scope="session")
def real_games(shared):
    """A PvT, a PvZ, a ZvT and a TvT."""
    return [parse_replay(mixed(shared, name).read_bytes(), name) for name in KEPT]


@pytest.fixture(scope="session")
def mixed_dataset(shared, tmp_path_factory):
    """Built from replays/mixed. Tests must not change it."""
    out = tmp_path_factory.mktemp("mixed")
    build([shared / "replays" / "mixed"], out, Settings(), workers=1)
    return out
