"""The page of `carl analyze`, in headless Chromium."""

import re
from dataclasses import replace

import pytest

from carl_sc2.dataset.parse import read_replay
from carl_sc2.gamedata.clock import LOOPS_PER_SECOND
from carl_sc2.learning.analysis.page import page
from carl_sc2.learning.analysis.review import review
from tests.arena.watch.browsing import LAPTOP, PHONE, plain
from tests.arena.watch.recordings import MARKUP

LEAST_CONTRAST = """(parts) => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
    .map((part) => (part <= 10.3 ? part / 3294.6 : ((part / 255 + 0.055) / 1.055) ** 2.4))
    .reduce((sum, part, at) => sum + part * [0.2126, 0.7152, 0.0722][at], 0.05);
  return Math.min(...parts.map((part) => {
    const back = getComputedStyle(part.closest(".surprise, body")).backgroundColor;
    const ratio = light(getComputedStyle(part).color) / light(back);
    return Math.max(ratio, 1 / ratio) * getComputedStyle(part).opacity;
  }));
}"""


@pytest.fixture(scope="module")
def real(shared):
    """A Zerg player loses 21 drones to hellions, and cancels four hatcheries."""
    return review(*read_replay(next((shared / "replays/intact").glob("82fe5a037a0a*"))))


@pytest.fixture
def show(visit, tmp_path):
    def open_page(reviewed, screen=LAPTOP):
        (tmp_path / "page.html").write_text(page(reviewed), encoding="utf-8")
        tab = visit(tmp_path / "page.html")
        tab.set_viewport_size(screen)
        return tab

    return open_page


def test_names_stay_text_and_a_phone_needs_no_scrolling_sideways(folder, show):
    summary, records = read_replay(folder / "PvT.SC2Replay")
    summary = replace(summary, map_name=MARKUP, players=tuple(replace(each, name=MARKUP) for each in summary.players))
    tab = show(review(summary, records), PHONE)
    assert tab.title() == f"{MARKUP} v {MARKUP}"
    assert set(tab.locator("bdi").all_text_contents()) == {MARKUP}
    assert tab.locator("img, script").count() == 0
    assert tab.evaluate("document.documentElement.scrollWidth") == 390


def test_a_phone_can_read_the_chart_and_what_happened_at_each_turning_point(real, show):
    many = dict.fromkeys(["HellionTank", "Marine", "Marauder", "Medivac", "Ghost", "Thor", "Raven", "LurkerMP"], 2)
    added = replace(real.turning_points[-1], losses=[many, {}], upgrades=[["zerglingmovementspeed"], ["ShieldWall"]])
    tab = show(replace(real, turning_points=[*real.turning_points, added]), PHONE)
    said = plain(tab.text_content(".turns"))
    assert re.search(r"2 Hellbat, .* 2 Raven, 2 Lurker\. Finished Metabolic Boost\..*Finished Combat Shield", said)
    assert "21 Drone" in said and "Finished Stimpack" in said and not re.search("more|[Uu]pgrades", said)
    assert min(part.bounding_box()["width"] for part in tab.locator(".turns p").all()) > 300
    labels = tab.locator("svg text").evaluate_all("(all) => all.map((text) => text.getBoundingClientRect().toJSON())")
    assert all(label["height"] >= 13 and label["left"] >= 0 and label["right"] <= 390 for label in labels)
    for scheme in ("light", "dark"):
        tab.emulate_media(color_scheme=scheme)
        assert tab.locator(".key li, bdi, .note, .when, .turns p").evaluate_all(LEAST_CONTRAST) >= 4.5


def test_build_orders_are_grouped_level_in_time_and_filtered_by_keyboard(real, show):
    def starts(selector):
        lines = map(plain, tab.locator(f"{selector}:visible .started").all_text_contents())
        return sum(int(re.search(r"\N{MULTIPLICATION SIGN}(\d+)|$", line)[1] or 1) for line in lines)

    tab, steps = show(real), [step for side in real.sides for step in side.steps]
    assert starts("table li") == sum(not step.is_worker for step in steps) > 1.7 * tab.locator("td li:visible").count()
    assert starts("table li:has-text('Hatchery'):has-text('(cancelled)')") == 4
    assert "Combat Shield" in tab.text_content("table") and "ShieldWall" not in tab.content()
    times = tab.locator("tbody tr").evaluate_all(
        "(rows) => rows.map((row) => row.textContent.match(/\\d(?=:\\d\\d)/g))"
    )
    assert [set(row) for row in times] == [{str(n)} for n in range(int(real.summary.loops / LOOPS_PER_SECOND / 60) + 1)]
    tab.evaluate("scrollTo(0, 9999)")
    assert tab.locator("thead th").first.bounding_box()["y"] == pytest.approx(0, abs=1)

    shown = []
    for _ in range(3):
        tab.keyboard.press("Tab")
        tab.keyboard.press("Space")
        shown.append(tab.locator("td li:visible").count())
    assert shown[1] == tab.locator("td li:has-text('network:')").count() and shown[0] > shown[1] > shown[2] > 0
