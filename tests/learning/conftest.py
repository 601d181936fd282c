import pytest
import torch

from tests.dataset.conftest import folder, games, many_replays, real_games, small_dataset  # noqa: F401


@pytest.fixture(autouse=True, scope="session")
def one_thread():
    """The networks here are tiny, and other test processes want the cores."""
    torch.set_num_threads(1)
