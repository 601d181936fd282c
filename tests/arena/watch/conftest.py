import pytest

from carl_sc2.arena.watch.game import read_game
from carl_sc2.arena.watch.page import page
from tests.arena.watch.browsing import LAPTOP
from tests.arena.watch.lost_game import record_lost_game
from tests.arena.watch.recordings import record


@pytest.fixture
def watch(run_carl, visit, tmp_path):
    """Opens the page of a recording."""

    def open_page(recording=None, ending=""):
        out = tmp_path / "page.html"
        assert run_carl("watch", recording or record(tmp_path / "game.carlrec"), "--out", out).status == 0
        tab = visit(out, ending)
        tab.wait_for_selector("#standing table")
        return tab

    return open_page


@pytest.fixture(scope="session")
def lost_page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lost")
    (folder / "page.html").write_bytes(page(read_game(record_lost_game(folder / "game")).page_data))
    return folder / "page.html"


@pytest.fixture
def lost(visit, lost_page):
    """Opens the page of the made-up lost game."""

    def open_page(ending="", screen=LAPTOP):
        tab = visit(lost_page, ending)
        tab.set_viewport_size(screen)
        tab.wait_for_selector("#standing table")
        return tab

    return open_page
