import itertools

import pytest

from carl_sc2.arena.compare.comparison import FEWEST_PAIRS, MOST_LEFT_OUT, Comparison
from carl_sc2.arena.compare.measures import SCORE, VALUE, WINS


def game(result="victory", **keys):
    row = {"bot": "Mine", "engine": "sim", "result": result, "errors": 0, "crash": None, "opponent_crashed": False}
    return row | {"value_killed": 0, "value_lost": 0, **keys}


def answer(comparison, *pairs, most=300):
    for pair in itertools.islice(itertools.cycle(pairs), most):
        comparison.add(*pair)
        if comparison.should_stop():
            break
    return comparison.as_json()


def test_it_stops_as_soon_as_one_bot_is_clearly_better_and_a_tie_is_not_a_win():
    summary = answer(Comparison(WINS), (game("tie"), game("victory")))
    assert [summary[key] for key in ("verdict", "difference", "pairs", "games")] == ["b_better", -1, 8, 16]
    assert summary["interval"][1] < 0 and summary["p_value"] <= 0.05


def test_it_stops_only_after_whole_rounds_so_that_the_first_maps_do_not_decide():
    favours_a, favours_b = [(game(), game("defeat"))] * 10, [(game("defeat"), game())] * 10
    summary = answer(Comparison(WINS, round_pairs=20), *favours_a, *favours_b, most=60)
    assert (summary["verdict"], summary["difference"], summary["pairs"]) == ("undecided", 0, 60)


def test_it_gives_up_when_any_difference_is_too_small_to_matter():
    pair = game(game_loops=1), game(game_loops=2)
    usual, wide = answer(Comparison(WINS), pair), answer(Comparison(WINS, margin=0.2), pair)
    assert usual["verdict"] == wide["verdict"] == "equivalent"
    assert wide["pairs"] < usual["pairs"] < 300 and -0.05 <= usual["interval"][0] < 0 < usual["interval"][1] <= 0.05


@pytest.mark.parametrize("measure", [WINS, VALUE, SCORE])
def test_identical_games_end_it_early_unless_the_margin_is_zero(measure):
    pair = game(score=0), game(score=0)
    summary = answer(Comparison(measure), pair)
    assert [summary[key] for key in ("verdict", "difference", "p_value", "pairs")] == ["identical", 0, 1, FEWEST_PAIRS]
    assert answer(Comparison(measure, margin=0), pair, most=50)["pairs"] == 50


def test_value_is_what_was_killed_less_what_was_lost():
    summary = answer(
        Comparison(VALUE), (game(value_killed=900, value_lost=200), game(value_killed=1000, value_lost=800))
    )
    assert [summary[key] for key in ("verdict", "difference", "pairs")] == ["a_better", 500, 8]
    assert (summary["a"]["mean"], summary["b"]["mean"]) == (700, 200)


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (game(None), "no_result"),
        (game(opponent_crashed=True), "opponent_crashed"),
        (game(opponent_frozen=True), "opponent_frozen"),
    ],
)
def test_a_game_that_the_bot_did_not_earn_is_no_evidence(bad, cause):
    summary = answer(Comparison(WINS), (bad, game("defeat")))
    assert [summary[key] for key in ("verdict", "difference", "p_value", "pairs")] == ["undecided", None, 1, 0]
    assert summary["left_out"] == {cause: MOST_LEFT_OUT}


def test_a_bots_own_crash_is_a_defeat_and_spoils_its_other_figures():
    pair = game("defeat", crash="it raised", crashed=True), game()
    by_wins, by_value = answer(Comparison(WINS), pair), answer(Comparison(VALUE), pair)
    assert (by_wins["verdict"], by_wins["failures"]) == ("b_better", by_wins["pairs"])
    assert by_value["left_out"] == {"crashed": MOST_LEFT_OUT}
