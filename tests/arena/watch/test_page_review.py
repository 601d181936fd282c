"""What the page says of a lost game, in headless Chromium."""

import math
import re

import pytest
from playwright.sync_api import expect

from tests.arena.watch.browsing import LAPTOP, PHONE, colour, drawn, go_to, open_tab, pixel, place, plain, rows, terms
from tests.arena.watch.lost_game import FIGHT, LAST_LOOP, record_lost_game
from tests.arena.watch.recordings import MARKUP

LOSSES = "2,125: 10 Roach, 16 Drone, 1 Hatchery"


def lane(tab, title, loop, down):
    """The colour of a lane of the timeline, at a loop and a share of its height."""
    canvas = drawn(tab).locator("#lanes div", has=tab.get_by_text(title, exact=True)).locator("canvas")
    box = canvas.bounding_box()
    return pixel(canvas, {"x": box["width"] * loop / LAST_LOOP, "y": box["height"] * down})


def test_each_thing_that_went_wrong_links_to_its_moment(lost):
    tab = lost()
    assert [plain(item).partition(".")[0] for item in tab.locator("#review li").all_text_contents()] == [
        "0:00Underrated the enemy's army",
        "0:20Supply-blocked",
        "0:50Floated minerals",
        "0:53Raised exceptions",
        "1:37Lost a fight",
    ]
    expect(tab.locator("#review")).to_contain_text("For 25 s at a cap of 36")
    expect(tab.locator("#review")).to_contain_text("until 1:30, and up to 1,500")
    tab.get_by_role("link", name="0:20").click()
    assert terms(tab, "#lanes")["Supply"] == "36/36 blocked"
    tab.locator("#review li", has_text="Lost a fight").locator("a").click()
    expect(tab.locator("#fight h2")).to_have_text("Fight from 1:37 to 1:49")
    tab.wait_for_url("**#1:37.00&tab=fights&zoom=3.5&x=*")


def test_a_fight_has_both_armies_the_true_losses_and_what_the_bot_expected(lost):
    tab = lost("#1:45&tab=fights")
    assert rows(tab, "#fight")[1:] == [
        ["Army", "1,050: 10 Roach, 2 Zergling", "1,550: 29 Marine, 1 Hellbat"],
        ["Lost", LOSSES, "600: 12 Marine"],
    ]
    expect(tab.locator("#fight")).to_contain_text("estimate gave it 71%, where 50% is even: for 1,000 of its own")
    expect(tab.locator("#fight")).to_contain_text("expected 65% of its own and 10% of theirs to be left")
    expect(tab.locator("#fight")).to_contain_text("win probability went from 60% to 10%")
    assert rows(tab, "#fight-list")[1:] == [["1:37", "12 s", "2,125", "600", "71%"]]
    assert terms(tab, "#lanes")["Fights: lost"] == "2,125 600"
    own, other, none = (
        lane(tab, "Fights: lost", loop, down) for loop, down in ((FIGHT, 0.9), (FIGHT, 0.4), (999, 0.9))
    )
    assert (own[2] > own[0], other[0] > other[2], none) == (True, True, [0, 0, 0])


def test_the_economy_and_what_is_being_made_are_in_view_on_a_laptop(lost):
    tab = lost("#1:00")
    lanes = terms(tab, "#lanes")
    assert [lanes[title] for title in ("Workers", "Income", "Bank")] == ["16 10", "600 1,200", "1,500 0"]
    assert lane(tab, "Supply", 700, 0.7)[0] > 200 and lane(tab, "Supply", 1500, 0.7) == [0, 0, 0]
    assert lane(tab, "Bank", 1500, 0.05) != lane(tab, "Bank", 700, 0.05)
    assert plain(tab.text_content(".making")) == "Making: 2 Zergling, 1 Grooved Spines"
    assert plain(tab.text_content(".army")) == "Mine: 10 Roach, 2 Zergling"
    for part in ("#standing", "#timeline", "#board", "#tabs", "#key"):
        expect(tab.locator(part)).to_be_in_viewport(ratio=1)
    for cell, said in (((12, 29), "Morph Zergling 40%"), ((3, 19), "Research Grooved Spines 25%")):
        tab.hover("#board", position=place(tab, *cell))
        expect(tab.locator("#tip")).to_contain_text(said)


def test_a_unit_shows_its_role_operation_order_cargo_and_behaviour(lost):
    tab = lost("#0:12")
    tab.click("#board", position=place(tab, 14, 24))
    expect(tab.locator("#unit h2")).to_have_text("Overlord (Ventral Sacs)")
    assert terms(tab, "#unit") == {
        "State": "100/100 health and shields",
        "Place": "(22, 32)",
        "Order": "Move at (30, 12)",
        "Cargo": "2 Zergling",
        "Role": "operation",
        "Tactic": "Explore, chosen at 0:10",
        "Operation": "overlord drop, under way: phase 2 of 4, unload",
        "Mission": "unload at (30, 12)",
        "Behaviour": "carry",
    }
    go_to(tab, "1:00")
    later = terms(tab, "#unit")
    assert (later["Role"], later["Behaviour"], "Operation" in later) == (MARKUP, "dodge", False)
    tab.select_option("#pick", label=tab.locator("#pick option", has_text="Zergling").first.text_content())
    assert terms(tab, "#unit")["State"] == "inside its Overlord (Ventral Sacs)"
    open_tab(tab, "Operations")
    assert terms(tab, "#operations")[MARKUP] == "not on offer: it has no target"
    assert tab.locator("img").count() == 0


def test_the_belief_stands_beside_the_truth_and_what_the_bot_missed_looks_different(lost):
    tab = lost("#1:00&tab=enemy&sight=2")
    assert terms(tab, "#belief-curves") == {"army value": "100 1,100", "workers": "14 10", "": ""}
    assert rows(tab, "#belief")[1:] == [["Marine", "0", "20"], ["Hellbat", "2", "1"]]
    expect(tab.locator("#belief")).to_contain_text(MARKUP)
    ours, theirs, unseen = colour(tab, 14, 27.5), colour(tab, 28, 12), colour(tab, 24, 7.5)
    assert theirs[0] - theirs[2] > 30 > ours[0] - ours[2]
    expect(tab.locator("#key-unseen")).to_be_visible()
    go_to(tab, "1:38")
    assert colour(tab, 13, 19.5) == [255, 138, 71] != unseen


def test_debug_drawings_stand_until_the_next_and_can_be_hidden(lost):
    def is_drawn():
        edge = [colour(tab, 23, 28 + offset / 20) for offset in (-1, 0, 1)]
        return any(green > red + 80 for red, green, _ in edge)

    tab, shown = lost(), []
    for time in ("0:04", "0:06", "0:51", "0:49"):
        go_to(tab, time)
        shown.append(is_drawn())
    tab.keyboard.press("g")
    assert [*shown, is_drawn()] == [False, True, False, True, False]


def test_twelve_cases_can_all_be_read_and_their_weights_give_the_figure(lost):
    tab, overflow = lost("#0:20"), "(box) => box.scrollWidth - box.clientWidth"
    for screen in ({"width": 1024, "height": 768}, {"width": 1920, "height": 1080}, LAPTOP):
        tab.set_viewport_size(screen)
        assert [box.evaluate(overflow) for box in drawn(tab).locator(".wide, #panels, html").all()] == [0] * 4
    _, *cases, total = [row[1] for row in rows(tab, "#weights")]
    products = [math.prod(map(float, re.findall(r"[-\d.]+", term))) / 100 for term in cases]
    assert (len(cases), cases[-1][:5], total) == (13, "40.0%", "-1.60") and sum(products) == pytest.approx(-1.6)
    assert rows(tab, "#cases")[-1] == ["evidence: Conquer", "", "", *["49"] * 12]
    tab.click("#terms summary")
    assert {"Prior", "Cases", "Weight", "Evidence", "Doubt", "Distance", "Reward"} <= terms(tab, "#terms").keys()

    tab.set_viewport_size(PHONE)
    tab.locator(".wide", has=tab.locator("#cases")).focus()
    for _ in range(8):
        tab.keyboard.press("ArrowRight")
    for cell in ("th:first-child", "th:last-child"):
        expect(tab.locator(f"#cases thead {cell}")).to_be_in_viewport(ratio=0.9)
    assert tab.input_value("#clock") == "0:20"


def test_a_recording_of_one_sight_that_was_cut_off_in_the_fight_tells_what_it_can(watch, tmp_path):
    data = record_lost_game(tmp_path / "game", both=False).read_bytes()
    (tmp_path / "game").write_bytes(data[: len(data) * 88 // 100])
    tab = watch(tmp_path / "game", "#9:00&tab=fights&sight=2")
    expect(tab.locator("#about")).to_contain_text(re.compile("cut off at 1:4[1-8]"))
    lost = rows(tab, "#fight")[2]
    assert "10 Roach" in lost[1] and "Hatchery" not in lost[1] and "Marine" in lost[2]
    expect(tab.locator("#fight")).to_contain_text("Only the enemies that the bot saw are counted")
    open_tab(tab, "Enemy")
    assert rows(tab, "#belief")[1:] == [["Hellbat", "2", "unknown"]]
    assert "Underrated" not in tab.text_content("#review") and tab.locator(".making").count() == 1
