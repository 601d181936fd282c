"""The page, in headless Chromium."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect
from s2clientprotocol import sc2api_pb2 as api

from benchmarks.live_against_replay import messages
from carl_sc2.dataset.recording import EntryKind, Recording, RecordingWriter
from carl_sc2.gamedata.clock import clock
from tests.arena.watch.recordings import MARKUP, TANK, decision, record

BOT_BLUE, OPPONENT_ORANGE = [88, 169, 255], [255, 138, 71]


@pytest.fixture
def watch(run_carl, visit, tmp_path):
    def open_page(recording=None, ending=""):
        out = tmp_path / "page.html"
        assert run_carl("watch", recording or record(tmp_path / "game.carlrec"), "--out", out).status == 0
        tab = visit(out, ending)
        tab.wait_for_selector("#standing table")
        return tab

    return open_page


def drawn(tab):
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return tab


def place(tab, x, y):
    """The pixel of the canvas at which a cell of the small map lies."""
    box = tab.locator("#board").bounding_box()
    scale = (min(box["width"], box["height"]) - 12) / 32
    return {"x": box["width"] / 2 + (x - 16) * scale, "y": box["height"] / 2 - (y - 16) * scale}


def colour(tab, x, y):
    read = "(board, { x, y }) => [...board.getContext('2d').getImageData(x, y, 1, 1).data.slice(0, 3)]"
    return drawn(tab).locator("#board").evaluate(read, place(tab, x, y))


def rows(tab, table):
    return (
        drawn(tab)
        .locator(f"{table} tr")
        .evaluate_all("(rows) => rows.map((r) => [...r.cells].map((c) => c.textContent))")
    )


def go_to(tab, time):
    tab.fill("#clock", time)
    tab.press("#clock", "Enter")


def test_a_typed_time_shows_why_the_squad_retreated(watch):
    tab = watch()
    expect(tab.locator("#account h2")).to_have_text("No decision")
    go_to(tab, "0:10")
    expect(tab.locator("#account h2")).to_have_text("Retreat at 0:10")
    expect(tab.locator("#account")).to_contain_text(
        "The prior outweighed the cases. Against Attack, Retreat stood at +1.00"
    )
    expect(tab.locator("#account")).to_contain_text("1 Siege Tank. Since Attack at 0:05: reward \N{MINUS SIGN}0.40")
    assert [" ".join(row[1:4]).replace("\N{MINUS SIGN}", "-") for row in rows(tab, "#choice")[1:]] == [
        "0.00 +0.25 +0.25",
        "+1.00 -0.50 +0.50",
        "-∞ 0.00 -∞",
    ]
    assert rows(tab, "#cases")[:2] == [["Feature", "Before", "Now", "#17"], ["local_odds", "0.80", "0.31", "0.43"]]
    assert ["Attack", "+0.25", "+0.25", "+0.25"] in rows(tab, "#cases")
    assert ["evidence for Attack", "", "", "2.5"] in rows(tab, "#cases")
    assert tab.locator("#lanes dd").all_text_contents()[:3] == ["defend", "Retreat", "30%"]


def test_a_choice_that_curiosity_made_is_put_down_to_it(watch, tmp_path):
    made = decision(112, "Retreat", 0.8, prior={}, curiosity={"Retreat": 0.8})
    tab = watch(record(tmp_path / "curious", decisions=[made]), "#0:05")
    expect(tab.locator(".why")).to_contain_text("Curiosity chose Retreat")
    head, _, retreat, _ = rows(tab, "#choice")
    assert (head[3:5], retreat[3:5]) == (["Curiosity", "Sum"], ["+0.80", "+0.30"])


def test_each_side_has_its_own_fog_and_units(watch):
    tab, shown = watch(), []
    for view in tab.locator("#views button").all():
        view.click()
        lit = [sum(colour(tab, *cell)) > 1.5 * sum(colour(tab, 28, 28)) for cell in ((12, 18), (18, 12))]
        shown.append([*lit, colour(tab, 4, 23.35) == BOT_BLUE, colour(tab, 24, 5.6) == OPPONENT_ORANGE])
    assert shown == [[True, False, True, False], [False, True, False, True], [True] * 4]


def test_scrubbing_moves_the_units_and_a_pointer_names_them(watch):
    tab = watch()
    tab.locator("#scrub").click(position={"x": tab.locator("#scrub").bounding_box()["width"] - 1, "y": 30})
    expect(tab.locator("#clock")).to_have_value("0:20")
    assert (colour(tab, 12, 23.35), colour(tab, 4, 23.35) == BOT_BLUE) == (BOT_BLUE, False)
    assert [row[1] for row in rows(tab, "#standing")] == ["Minerals", "1448", "2448"]
    tab.hover("#board", position=place(tab, 12, 24))
    expect(tab.locator("#tip")).to_have_text("Siege Tank, 100/175 health and shields")


def test_it_plays_pauses_and_stops_at_the_end(watch):
    tab = watch()
    tab.select_option("#speed", "1")
    tab.click("#play")
    expect(tab.locator("#scrub")).not_to_have_value("0")
    tab.keyboard.press("Space")
    paused = drawn(tab).input_value("#scrub")
    tab.wait_for_timeout(200)
    assert (tab.input_value("#scrub"), tab.text_content("#play")) == (paused, "Play")
    tab.select_option("#speed", "16")
    tab.click("#play")
    expect(tab.locator("#scrub")).to_have_value("448", timeout=30_000)
    expect(tab.locator("#play")).to_have_text("Play")


def test_stepping_reaches_each_squads_decision_and_the_address_keeps_the_moment(watch, tmp_path):
    aside = decision(112, "Retreat", 0.1, tags=[TANK + 1], squad={"x": 9, "y": 9, "main": False})
    made = [decision(112, "Attack", 0.8), aside, decision(224, "Attack", 0.7), decision(340, "Retreat", 0.3)]
    tab, titles = watch(record(tmp_path / "squads", decisions=made)), []
    for key in ["ArrowDown"] * 3 + ["ArrowUp"] * 2 + ["Shift+ArrowDown"]:
        tab.keyboard.press(key)
        titles.append(drawn(tab).text_content("#account h2"))
    first = ["Attack at 0:05", "Retreat at 0:05"]
    assert titles == [*first, "Attack at 0:10", *first[::-1], "Retreat at 0:15"]
    tab.wait_for_url("**#0:15.17")
    tab.reload()
    expect(tab.locator("#scrub")).to_have_value("340")


def test_names_and_chat_stay_text(watch):
    tab = watch(ending="#0:05")
    assert tab.locator("img").count() == 0
    assert tab.title() == f"{MARKUP} v Rival on {MARKUP}"
    for part in ("#players", "#about", "#views", "#lanes", "#tactics", "#choice", "#cases", "#standing"):
        expect(tab.locator(part)).to_contain_text(MARKUP)
    assert tab.locator("#chat li").all_text_contents() == [f"0:04Rival: {MARKUP}", f"0:04{MARKUP}: gg\ufffd"]


def test_the_real_computers_sight_is_said_to_be_unknown(watch, tmp_path):
    tab = watch(record(tmp_path / "real", engine="sc2", both=False))
    expect(tab.locator("#one-side")).to_contain_text("StarCraft II does not tell what its computer player sees")
    assert [view.is_enabled() for view in tab.locator("#views button").all()] == [True, False, False]
    tab.keyboard.press("v")
    assert rows(tab, "#standing")[2] == ["Rival", "not in this recording"]


def test_a_real_game_plays_back(watch, shared, tmp_path):
    folder = shared / "observations/ladder-game"
    info = api.ResponseGameInfo.FromString(next(messages(folder / "game_info.pb.gz")))
    observations = [api.ResponseObservation.FromString(data) for data in messages(folder / "observations.pb.gz")]
    with RecordingWriter(tmp_path / "real", {"engine": "sc2"}, info) as writer:
        for seen in [*observations, api.ResponseObservation(observation={"game_loop": 2**32 - 1})]:
            writer.write(EntryKind.OBSERVATION, api.Response(observation=seen).SerializeToString())
    tab = watch(tmp_path / "real")
    end = clock(observations[-1].observation.game_loop)
    expect(tab.locator("#about")).to_have_text(f"Ultralove AIE, in StarCraft II: the recording was cut off at {end}")
    assert tab.text_content("#players").count("(Terran)") == 2
    for seen in (observations[30].observation, observations[20].observation):
        tab.fill("#scrub", str(seen.game_loop))
        marines = sum((unit.unit_type, unit.alliance) == (48, 1) for unit in seen.raw_data.units)
        assert rows(tab, "#standing")[1][1] == str(seen.player_common.minerals)
        expect(tab.locator("#standing p").first).to_contain_text(f"{marines} Marine")


def test_the_page_of_a_game_of_carls_shows_the_cases_that_made_each_choice(watch, tmp_path):
    game = ["play", "--engine", "sim", "--seed", "1", "--time-limit", "200", "--record", tmp_path / "game"]
    subprocess.run([sys.executable, "-m", "carl_sc2", *game], check=True, capture_output=True)
    with (tmp_path / "game").open("rb") as stream:
        decisions = [made for frame in Recording(stream).frames() for made in frame.decisions]
    assert len(decisions) > 3
    for made in decisions:
        terms = [made[term] for term in ("utilities", "curiosity", "prior")]
        sums = {tactic: sum(term.get(tactic, 0) for term in terms) for tactic in made["utilities"]}
        assert made["explored"] or sums[made["tactic"]] == max(sums.values())
        tried = [
            case["utilities"][tactic] for case in made["cases"] for tactic in sums if case["evidence"][tactic]
        ] or [0]
        assert all(min(tried) - 1e-9 <= utility <= max(tried) + 1e-9 for utility in made["utilities"].values())
    tab, made = watch(tmp_path / "game"), decisions[2]
    for _ in range(3):
        tab.click("#decision-after")
    expect(tab.locator("#account h2")).to_have_text(f"{made['tactic']} at {clock(made['loop'])}")
    shown = {row[0]: row[2:] for row in rows(tab, "#cases")}
    assert len(made["features"]) > 3 and made["cases"]
    for name, value in made["features"].items():
        figures = [value, *(case["state"][name] for case in made["cases"])]
        assert list(map(float, shown[name])) == pytest.approx(figures, abs=0.0051)
