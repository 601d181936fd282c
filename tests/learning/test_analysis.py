from dataclasses import replace
from html.parser import HTMLParser

import numpy as np
import pytest

from carl_sc2.dataset.parse import read_replay
from carl_sc2.dataset.record import Kind
from carl_sc2.learning.analysis.page import page
from carl_sc2.learning.analysis.review import review, swings
from tests.dataset.made_up import made_up_replay


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= set(dict(attributes))

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def replay(folder):
    return read_replay(folder / "PvT.SC2Replay")


def test_a_real_games_curve_ends_with_its_winner(shared, tmp_path, run_carl):
    out = tmp_path / "game.html"
    result = run_carl("analyze", shared / "observations/ladder-game/game.SC2Replay", "--out", out, "--json").json
    assert result["win_probability"][-1][1] > 0.9 and result["turning_points"]
    assert any(side["workers"] > 0 for point in result["turning_points"] for side in point["growth"])


def test_the_page_names_the_players_and_their_builds_and_loads_nothing(folder, tmp_path, run_carl):
    out = tmp_path / "new" / "game.html"
    result = run_carl("analyze", folder / "PvT.SC2Replay", "--out", out, "--json").json
    shown = Page(out.read_text(encoding="utf-8"))
    assert "polyline" in shown.tags and not {"src", "href"} & shown.attributes
    assert all(name in shown.text for name in [*result["players"], "Supply Depot", "army value"])


def test_swapping_the_players_mirrors_the_review(replay):
    summary, records = replay
    one, other = review(summary, records), review(replace(summary, players=summary.players[::-1]), records[::-1])
    assert np.allclose(one.chances + other.chances, 1, atol=1e-5)
    assert one.sides[0].steps == other.sides[1].steps
    assert len(one.sides[0].steps) == len(records[0].of_kind(Kind.STARTED))


def test_names_stay_text(replay):
    summary, records = replay
    name = '</title><script>$x$ & "저그" {0}'
    summary = replace(summary, map_name=name, players=tuple(replace(each, name=name) for each in summary.players))
    shown = Page(page(review(summary, records)))
    assert "script" not in shown.tags and shown.text.count(name) >= 8


def test_a_game_that_is_left_at_once_has_a_page(replay):
    summary, records = replay
    records = [replace(record, loops=30, events=record.events[record.events["loop"] < 0]) for record in records]
    assert "never moved" in page(review(replace(summary, loops=30), records))


def test_turning_points_are_the_quick_swings_and_not_the_drift():
    chances = np.concatenate([np.linspace(0.5, 0.7, 50), [0.5, 0.3], np.full(20, 0.3), [0.6, 0.6]])
    assert swings(chances) == [(49, 51), (71, 72)]


def test_bad_input_is_refused_and_no_replay_is_written_over(tmp_path, run_carl):
    replay = tmp_path / "game.SC2Replay"
    replay.write_bytes(data := made_up_replay("PvT"))
    assert "game.SC2Replay exists" in run_carl("analyze", replay, "--out", replay).error
    assert replay.read_bytes() == data
    replay.write_bytes(data[:2000])
    assert "cannot use" in run_carl("analyze", replay, "--out", tmp_path / "page.html").error
    assert "missing.SC2Replay" in run_carl("analyze", tmp_path / "missing.SC2Replay").error
