"""A merge keeps all evidence and every game, counts shared history once, and changes nothing when repeated."""

import json
import random
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from carl_sc2.ladder.live import data
from carl_sc2.layers.shipped import starting_library
from carl_sc2.learning.cases.adaptive import AdaptiveParameters
from carl_sc2.learning.cases.contents import Case, Contents, Library, PlayedGame, add_contents, read_contents
from carl_sc2.learning.cases.export import export_text, from_export, read_export
from carl_sc2.learning.cases.store import CaseStore
from carl_sc2.learning.cases.task import Task

RELEASED = Path(__file__).parents[2] / "released" / "cases"
TASK = Task("test", "TvT", ("x",), ("left", "right"))
START = Library("sim", TASK, 1, 10, tuple(Case((x,), (1.0, 0.0), "sim", "Map", (2.0, 0.0)) for x in (0.0, 5.0)))
UNCAPPED = AdaptiveParameters(alpha=1e-9)


def play(path, reward, state=0.0, parameters=UNCAPPED, outcomes=1):
    """A won game in which `left` earns the reward."""
    store = CaseStore(path, engine="sim", map_name="Map")
    learner = parameters.learner(store.library(TASK, START))
    for _ in range(outcomes):
        learner.decide([state], allowed=["left"])
        learner.finish(reward)
    store.note_game("TvT", "bio", "victory")
    return store


def merge(source, target):
    """Through an export, and twice, since the second time must change nothing."""
    before = source.read_bytes()
    add_contents([from_export(json.loads(export_text(read_contents(source))), source)], target, lambda task: START)
    once = target.read_bytes()
    add_contents([read_contents(source)], target, lambda task: START)
    assert (source.read_bytes(), target.read_bytes()) == (before, once)


def belief(path, state=0.0):
    """The utility of `left`, its evidence, and the number of games."""
    contents = read_contents(path)
    (case,) = (case for case in contents.libraries[0].cases if case.state == (state,))
    return pytest.approx((case.utilities[0], case.evidence[0], len(contents.games)))


@pytest.fixture
def files(tmp_path):
    return [tmp_path / f"{name}.db" for name in "abc"]


def test_revised_cases_reach_a_file_that_has_only_the_shipped_ones(files):
    trained, new, _ = files
    for reward in (2, 3, 5):
        play(trained, reward)
    play(new, 0, outcomes=0)
    merge(trained, new)
    assert read_contents(new).libraries == read_contents(trained).libraries
    assert belief(new) == (12 / 5, 5, 4)


def test_equal_games_in_two_files_are_two_games(files):
    first, second, _ = files
    for path in (first, second):
        play(path, 4)
    merge(first, second)
    assert belief(second) == (10 / 4, 4, 2)


def test_a_copy_that_was_trained_on_both_sides_shares_its_past_once(files):
    first, copy, _ = files
    play(first, 4)
    shutil.copy(first, copy)
    play(first, 6)
    play(copy, 8)
    merge(first, copy)
    merge(copy, first)
    assert belief(first) == (20 / 5, 5, 3) and read_contents(first) == read_contents(copy)
    assert read_contents(first).libraries[0].decisions == 13


def test_any_order_of_games_copies_and_merges_gives_the_mean_of_the_outcomes_that_a_file_has_heard_of(files):
    chance = random.Random(1)
    heard = {path: set() for path in files}
    for path in files:
        play(path, 0, outcomes=0)
    for _ in range(60):
        source, target = chance.sample(files, 2)
        match chance.choices(("play", "merge", "copy"), (5, 4, 1))[0]:
            case "play":
                play(target, reward := chance.uniform(-3, 3), state := chance.choice((0.0, 9.0)))
                heard[target].add((state, reward))
            case "merge":
                merge(source, target)
                heard[target] |= heard[source]
            case "copy":
                shutil.copy(source, target)
                heard[target] = set(heard[source])
        (library,) = read_contents(target).libraries
        assert library.trials == 1 + len(heard[target])
        for case in library.cases:
            rewards = [1, 1] * (case.state != (9.0,)) + [each for at, each in heard[target] if (at,) == case.state]
            assert (case.utilities[0], case.evidence[0]) == pytest.approx((np.mean(rewards), len(rewards)))


def test_long_runs_at_the_cap_of_evidence_that_agree_do_not_overshoot(files):
    capped = AdaptiveParameters(alpha=0.5)
    for path in files:
        play(path, 3, parameters=capped, outcomes=200)
    for path in files[1:]:
        merge(path, files[0])
    assert read_contents(files[0]).libraries[0].cases[0].utilities[0] == pytest.approx(3, abs=0.03)


def test_a_copy_from_the_middle_of_a_game_gains_the_rest_of_it_and_its_result(files):
    path, copy, _ = files
    store = CaseStore(path, engine="sim", map_name="Map")
    learner = UNCAPPED.learner(store.library(TASK, START))
    for reward, result in ((4, None), (6, "victory")):
        learner.decide([0.0], allowed=["left"])
        learner.finish(reward)
        store.note_game("TvT", "bio", result)
        if result is None:
            shutil.copy(path, copy)
    play(copy, 8)
    merge(path, copy)
    assert belief(copy) == (20 / 5, 5, 2) and [game.result for game in read_contents(copy).games] == ["victory"] * 2


def test_cases_that_parallel_games_kept_for_one_state_stay_apart(files):
    path, copy, _ = files
    stores = [play(path, 0, outcomes=0) for _ in range(2)]
    for store, reward in zip(stores, (2, 4), strict=True):
        learner = UNCAPPED.learner(store.library(TASK))
        learner.decide([9.0], allowed=["left"])
        learner.finish(reward)
        store.save()
        if reward == 2:
            shutil.copy(path, copy)
    play(copy, 6, state=9.0)
    merge(path, copy)
    cases = read_contents(copy).libraries[0].cases[2:]
    assert [(case.utilities[0], case.evidence[0]) for case in cases] == [(4, 2), (4, 1)]


def test_a_ladder_file_counts_once_though_it_dropped_its_revisions_between_two_downloads(files, monkeypatch):
    ladder, own, _ = files
    play(own, 8)
    for rewards in ((2, 3), (4, 5)):
        for reward in rewards:
            play(ladder, reward)
        held = read_contents(ladder)
        data.replace_contents(ladder, replace(held, libraries=(replace(held.libraries[0], revisions=()),)))
        merge(ladder, own)
    assert belief(own) == (24 / 7, 7, 5)


def released(name):
    return read_contents(RELEASED / name) if name.endswith(".db") else read_export(RELEASED / name)


def gained(contents):
    """The evidence beyond the shipped cases', and the number of games."""
    (library,) = contents.libraries
    shipped = starting_library(library.task)
    evidence = [sum(sum(case.evidence) for case in each.cases) for each in (library, shipped)]
    return np.array([evidence[0] - evidence[1], len(contents.games)])


def merged_into(path, first, *names):
    shutil.copy(RELEASED / first, path)
    for name in names:
        add_contents([released(name)], path, starting_library)
    once = path.read_bytes()
    add_contents([released(name) for name in (first, *names)], path, starting_library)
    assert path.read_bytes() == once
    return read_contents(path)


@pytest.mark.parametrize(
    ("names", "counted"),
    [
        (["one_game.db", "one_game.db"], ["one_game.db"]),
        (["one_game.db", "other_game.db"], ["one_game.db", "other_game.db"]),
        (["one_game.db", "two_games.json"], ["two_games.json"]),
        (["other_game.db", "one_game.db", "two_games.json"], ["other_game.db", "two_games.json"]),
        (["other_game.db", "two_games.json", "one_game.db"], ["other_game.db", "two_games.json"]),
    ],
)
def test_files_of_the_release_count_what_they_share_once(files, names, counted):
    expected = sum(gained(released(name)) for name in counted)
    assert gained(merged_into(files[0], *names)) == pytest.approx(expected, abs=0.5)


def test_a_fork_of_the_release_keeps_every_game_and_about_the_evidence_of_both_sides(files):
    past, *sides = (gained(released(name)) for name in ("one_game.db", "two_games.json", "forked.json"))
    evidence, games = gained(merged_into(files[0], "one_game.db", "two_games.json", "forked.json"))
    assert (evidence, games) == (pytest.approx((sum(sides) - past)[0], rel=0.1), 3)


@pytest.mark.parametrize("common", [1, 20])
def test_an_untraced_fork_that_met_no_new_state_is_not_taken_for_an_earlier_copy(files, common):
    def side(reward, openings):
        """Each game gave one outcome at a state of its own making, and the common ones gave 1."""
        games = tuple(
            PlayedGame("sim", "Map", "Computer", "TvT", each, "victory") for each in ["bio"] * common + openings
        )
        case = Case((1 / 3,), ((common + reward * len(openings)) / len(games), 0.0), "sim", "Map", (len(games), 0.0))
        return Contents((Library("sim", TASK, len(games), len(games), (case,)),), games)

    add_contents([side(4, ["mech"]), side(4, ["air", "air"])], files[0])
    utility, evidence, games = belief(files[0], 1 / 3).expected
    assert (evidence, games) == (pytest.approx(common + 3), common + 3)
    assert utility == pytest.approx((common + 12) / (common + 3), rel=0.15)
    assert read_contents(files[0]).libraries[0].trials == common + 3


def test_equal_games_of_untraced_files_that_share_no_learning_are_all_kept(files):
    win = PlayedGame("sim", "Map", "Computer", "TvT", "bio", "victory")
    for count, utility in ((3, 1.0), (1, -1.0)):
        library = replace(START, cases=(Case((0.0,), (utility, 0.0), "sim", "Map", (count, 0.0)),))
        add_contents([Contents((library,), (win,) * count)], files[0])
    assert belief(files[0]) == (0.5, 4, 4)
