"""The page, in headless Chromium."""

import subprocess
import sys

import numpy as np
import pytest
from playwright.sync_api import expect
from s2clientprotocol import sc2api_pb2 as api

from benchmarks.live_against_replay import messages
from carl_sc2.dataset.recording import EntryKind, Recording, RecordingWriter
from carl_sc2.gamedata.clock import clock
from tests.arena.watch.browsing import colour, drawn, go_to, open_tab, place, plain, rows, terms
from tests.arena.watch.recordings import MARKUP, TANK, decision, record

BOT_BLUE, OPPONENT_ORANGE = [88, 169, 255], [255, 138, 71]
TRAIN_MARINE = 560


def test_a_typed_time_shows_why_the_squad_retreated(watch):
    tab = watch()
    expect(tab.locator("#review")).to_contain_text("What went wrong")
    go_to(tab, "0:10")
    expect(tab.locator("#account h2")).to_have_text("Retreat at 0:10")
    expect(tab.locator("#account")).to_contain_text(
        "The prior outweighed the cases. Against Attack, Retreat stood at +1.00"
    )
    expect(tab.locator("#account")).to_contain_text("1 Siege Tank. Since Attack at 0:05: reward \N{MINUS SIGN}0.40")
    assert [" ".join(row[1:4]) for row in rows(tab, "#choice")[1:]] == [
        "0.00 +0.25 +0.25",
        "+1.00 -0.50 +0.50",
        "-∞ 0.00 -∞",
    ]
    assert rows(tab, "#cases")[:2] == [["Feature", "Was", "Now", "1"], ["local_odds", ".80", ".31", ".43"]]
    assert rows(tab, "#weights")[1] == ["1: #17", "+0.25", "-0.50", "0.00"]
    expect(tab.locator("#account")).to_contain_text("This recording lacks the weights")
    assert ["evidence: Attack", "", "", "2.5"] in rows(tab, "#cases")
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
    assert shown == [[True, False, True, False], [False, True, False, True], [True, True, True, False]]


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
    open_tab(tab, "Chat")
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
        marines += sum(one.unit_type == 48 for unit in seen.raw_data.units for one in unit.passengers)
        expect(tab.locator("#standing p").first).to_contain_text(f"{marines} Marine")
        own = [unit for unit in seen.raw_data.units if unit.alliance == 1]
        begun = sum(each.ability_id == TRAIN_MARINE and each.progress > 0 for unit in own for each in unit.orders)
        assert begun and f"{begun} Marine" in plain(tab.text_content(".making"))
        assert terms(tab, "#lanes")["Workers"] == str(seen.player_common.food_workers)
    open_tab(tab, "Unit")
    tab.select_option("#pick", label=tab.locator("#pick option", has_text="SCV").first.text_content())
    assert terms(tab, "#unit")["Order"].startswith(("Gather", "Return"))
    expect(tab.locator("#unit")).to_contain_text("This recording has no roles or behaviours")

    # The observations are 14 seconds apart, and nearly all deaths fell between them.
    open_tab(tab, "Fights")
    score = observations[-1].observation.score.score_details
    lost = sum(value for costs in (score.lost_minerals, score.lost_vespene) for _, value in costs.ListFields())
    fights = rows(tab, "#fight-list")[1:]
    assert sum(int(fight[2].replace(",", "")) for fight in fights) == pytest.approx(lost, rel=0.1)
    assert {fight[3] for fight in fights} == {"unknown"} and "Took losses" in tab.text_content("#review")


def mean_utility(made):
    """Of all tactics, by nearness and evidence."""
    pairs = [(case, tactic) for case in made["cases"] for tactic in made["utilities"]]
    weights = [case["share"] * case["evidence"][tactic] for case, tactic in pairs]
    return np.average([case["utilities"][tactic] for case, tactic in pairs], weights=weights) if any(weights) else 0


def test_the_page_of_a_game_of_carls_shows_the_cases_that_made_each_choice(watch, tmp_path):
    game = ["play", "--engine", "sim", "--seed", "1", "--time-limit", "200", "--record", tmp_path / "game"]
    subprocess.run([sys.executable, "-m", "carl_sc2", *game], check=True, capture_output=True)
    with (tmp_path / "game").open("rb") as stream:
        decisions = [made for frame in Recording(stream).frames() for made in frame.decisions]
    assert len(decisions) > 3
    for made in decisions:
        scores = [made[term] for term in ("utilities", "curiosity", "prior")]
        sums = {tactic: sum(term.get(tactic, 0) for term in scores) for tactic in made["utilities"]}
        assert made["explored"] or sums[made["tactic"]] == max(sums.values())
        tried = [
            case["utilities"][tactic] for case in made["cases"] for tactic in sums if case["evidence"][tactic]
        ] or [0]
        for tactic, utility in made["utilities"].items():
            weighed = [(case["weights"][tactic], case["utilities"][tactic]) for case in made["cases"]]
            doubt = 1 - sum(weight for weight, _ in weighed)
            assert sum(weight * each for weight, each in weighed) + doubt * mean_utility(made) == pytest.approx(utility)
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
    open_tab(tab, "Unit")
    tab.select_option("#pick", label=tab.locator("#pick [label$=squad] option").first.text_content())
    assert {"Role", "Tactic", "Mission", "Behaviour"} <= terms(tab, "#unit").keys()
