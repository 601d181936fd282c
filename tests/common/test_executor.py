import os
import socket

import pytest

from carl_sc2.common import executor
from carl_sc2.common.errors import InputError
from carl_sc2.common.executor import open_pool


@pytest.mark.parametrize("workers", [1, 2])
def test_outcomes_keep_their_order_and_tasks_are_drawn_lazily(workers):
    tasks = iter(range(0, -1000, -1))
    with open_pool(workers) as pool:
        outcomes = pool.map(abs, tasks)
        assert [next(outcomes) for _ in range(10)] == list(range(10))
        assert next(tasks) > -20
        assert (pool.executor.submit(os.getpid).result() == os.getpid()) == (workers == 1)
        with pytest.raises(ValueError, match="invalid literal"):
            list(pool.map(int, ["1", "x"]))


def test_no_more_processes_start_than_there_are_tasks():
    with open_pool(64, tasks=1) as pool:
        assert pool.executor.submit(os.getpid).result() == os.getpid()


def test_bad_workers_or_a_silent_scheduler_are_bad_input(monkeypatch):
    with pytest.raises(InputError, match="1 or more"), open_pool(0):
        pass
    monkeypatch.setattr(executor, "CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with (
            pytest.raises(InputError, match="no Dask scheduler"),
            open_pool(None, f"127.0.0.1:{ours.getsockname()[1]}"),
        ):
            pass


def test_a_worker_that_dies_is_named_in_one_line():
    with pytest.raises(InputError, match="fewer --workers"), open_pool(2) as pool:
        list(pool.map(os._exit, [9]))
