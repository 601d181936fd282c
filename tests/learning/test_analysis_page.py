"""The page of `carl analyze`, in headless Chromium."""

from dataclasses import replace

from carl_sc2.dataset.parse import read_replay
from carl_sc2.learning.analysis.page import page
from carl_sc2.learning.analysis.review import review
from tests.arena.watch.recordings import MARKUP


def test_names_stay_text_the_filters_work_and_a_phone_needs_no_scrolling_sideways(folder, visit, tmp_path):
    summary, records = read_replay(folder / "PvT.SC2Replay")
    summary = replace(summary, map_name=MARKUP, players=tuple(replace(each, name=MARKUP) for each in summary.players))
    reviewed = review(summary, records)
    steps = reviewed.sides[0].steps
    steps[::2] = [replace(step, chance=0.9) for step in steps[::2]]  # Nearly all of a made-up game is surprising.
    (tmp_path / "page.html").write_text(page(reviewed), encoding="utf-8")
    tab = visit(tmp_path / "page.html")
    assert tab.title() == f"{MARKUP} v {MARKUP}"
    assert set(tab.locator("bdi").all_text_contents()) == {MARKUP}
    assert tab.locator("img, script").count() == 0

    starts = tab.locator(".orders tbody tr:visible")
    without_workers = starts.count()
    tab.check("#workers")
    with_workers = starts.count()
    tab.check("#surprises")
    assert 0 < starts.count() < without_workers < with_workers

    tab.set_viewport_size({"width": 400, "height": 800})
    assert tab.evaluate("document.documentElement.scrollWidth") == 400
