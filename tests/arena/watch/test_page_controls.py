"""The page by keyboard, by touch and by its address, in headless Chromium."""

import re
from urllib.parse import parse_qsl

from playwright.sync_api import expect

from tests.arena.watch.browsing import PHONE, drawn, go_to, open_tab, place, terms


def address(tab):
    """Once the page has had the time to write it."""
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 400)))")
    time, _, rest = tab.evaluate("location.hash").partition("&")
    return {"time": time} | dict(parse_qsl(rest))


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)
    return drawn(tab)


def test_a_copied_address_gives_the_same_view_and_is_fresh_while_the_game_plays(lost):
    tab = lost("#0:11")
    tab.locator("#squads button").last.click()
    press(tab, "v", "v", "+", "+", "d", "w")
    copied = address(tab)
    twin = drawn(lost(tab.evaluate("location.hash")))
    expect(twin.locator("#account h2")).to_have_text("Explore at 0:10")
    assert twin.text_content("#views [aria-pressed=true]") == "Both" and copied["zoom"] == "2.25"
    assert address(twin) == copied and float(copied["x"]) > 16 < float(copied["y"])
    twin.select_option("#speed", "0.5")
    twin.click("#play")
    twin.wait_for_url(re.compile(r"#0:1[2-9]"))
    assert twin.text_content("#play") == "Pause"
    twin.goto(twin.url.partition("#")[0] + "#soon&tab=none&zoom=NaN&sight=7&decision=99&unit=-3")
    expect(twin.locator("#review")).to_be_visible()


def test_the_keyboard_alone_works_every_control(lost):
    tab, reached = lost("#0:11"), []
    for _ in range(32):
        reached.append(press(tab, "Tab").evaluate("document.activeElement.id || document.activeElement.textContent"))
    assert {"Both", "follow", "drawings", "board", "clock", "speed", "scrub", "Fights", "panels"} <= set(reached)

    tab.focus("#zoom-in")
    press(tab, "Space")
    tab.focus("#board")
    press(tab, "ArrowLeft", "ArrowUp", "Enter")
    view = address(tab)
    assert (view["time"], view["zoom"], view["tab"], tab.text_content("#play")) == ("#0:11.02", "1.5", "unit", "Play")
    assert float(view["x"]) < 16 < float(view["y"]) and tab.text_content("#unit h2") == "Roach"

    open_tab(tab, "Decision")
    tab.locator("#squads button").last.focus()
    assert press(tab, "Space").text_content("#account h2") == "Explore at 0:10"
    expect(tab.locator("#squads button").last).to_be_focused()
    tab.focus("#clock")
    assert press(tab, "Space").input_value("#clock") == "0:11"
    tab.focus("#speed")
    press(tab, "ArrowDown", "ArrowRight")
    assert (tab.input_value("#speed"), tab.input_value("#clock")) == ("8", "0:12")
    assert {"F", "V", "W A S D"} <= terms(press(tab, "?"), "#help").keys()
    expect(tab.locator("#help")).to_be_visible()
    assert tab.locator("nav kbd:visible").all_text_contents() == ["V", "F", "G"]


def test_a_mistyped_time_gets_a_hint_and_a_button_with_nowhere_to_go_is_disabled(lost):
    tab = lost("#0:11")
    for typed in ("830", "soon"):
        go_to(tab, typed)
        expect(tab.locator("#hint")).to_have_text("Write minutes and seconds, such as 6:10, up to 2:00.")
        assert drawn(tab).input_value("#scrub") == "247"
    tab.click("#decision-after")
    expect(tab.locator("#hint")).to_be_hidden()
    buttons = drawn(tab).locator("[aria-label=Decisions] button").all()
    assert [button.is_enabled() for button in buttons] == [True, True, False, False]


def test_a_phone_reaches_everything_and_can_tap_pinch_and_swipe(lost):
    def touch(*path):
        """Each step of the path has a pixel for each finger."""
        for at, fingers in enumerate([*path, []]):
            kind = "touchStart" if not at else "touchMove" if fingers else "touchEnd"
            points = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(fingers)]
            tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
            drawn(tab)

    tab = lost("#0:11", PHONE)
    tools = tab.context.new_cdp_session(tab)
    tools.send("Emulation.setTouchEmulationEnabled", {"enabled": True, "maxTouchPoints": 2})
    for title in ("Review", "Fights", "Decision", "Unit", "Operations", "Enemy", "Keys"):
        open_tab(tab, title)
        assert drawn(tab).evaluate("document.documentElement.scrollWidth") == 390
    assert [terms(tab, "#lanes")[title] for title in ("Strategy", "Win probability")] == ["grow", "60%"]
    assert tab.locator("#lanes dd:visible").count() >= 8 and tab.is_visible("#key")

    tab.evaluate("scrollTo(0, 0)")
    top, near = tab.locator("#board").bounding_box()["y"], place(tab, 12.5, 29.5)
    touch([(near["x"], top + near["y"])])
    expect(tab.locator("#tip")).to_contain_text("Egg")
    touch(*([(195 - gap, top + 200), (195 + gap, top + 200)] for gap in (40, 60, 80)))
    assert 1.9 < float(address(tab)["zoom"]) < 2.1
    tab.click("#zoom-fit")
    for part in ("#scrub", "#board"):
        tab.evaluate("scrollTo(0, 0)")
        start = drawn(tab).locator(part).bounding_box()["y"] + 150
        touch(*([(300, start - up)] for up in (0, 30, 60, 90, 90)))
        assert tab.evaluate("scrollY") > 30
    view = address(tab)
    assert ("zoom" in view, view["time"]) == (False, "#0:11.02")
