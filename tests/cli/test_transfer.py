import csv
import math
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from distributed import LocalCluster

from carl_sc2.simulator.maps.builtin import DEFAULT_MAP, LADDER_STYLE
from carl_sc2.simulator.maps.catalog import find_map, save_map

SMALL = ("transfer", "--trials", 2, "--runs", 2, "--json")
TIMINGS = ("trials_per_second", "time_shares")


def numbers(results):
    return {key: value for key, value in results.items() if key not in TIMINGS}


def test_one_worker_a_cluster_and_a_resumed_run_give_the_same_numbers(run_carl, tmp_path):
    level = (*SMALL, "--level", 3, "--learner", "Paper")
    alone = run_carl(*level, "--workers", 1, "--out", tmp_path / "out").json
    assert (alone["engine"], alone["learner"], alone["errors"], alone["failed_games"]) == ("sim", "paper", 0, 0)
    assert {"jump_start", "asymptotic_gain", "overall_gain", "p_value"} <= alone.keys()
    assert alone["trials_per_second"] > 0
    assert alone["time_shares"].keys() == {"bot", "python_sc2", "engine"}
    assert {path.name for path in (tmp_path / "out").iterdir()} == {
        ".carl-outputs.jsonl",
        "curves",
        "curves.pdf",
        "curves.png",
        "curves.svg",
        "summary.json",
        "trials.csv",
    }
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        assert numbers(run_carl(*level, "--scheduler", cluster.scheduler_address).json) == numbers(alone)
    min((tmp_path / "out/curves").iterdir()).unlink()
    resumed = run_carl(*level, "--out", tmp_path / "out")
    assert numbers(resumed.json) == numbers(alone) and "Trial 2 of 2" in resumed.err


def test_full_games_on_two_maps_leave_cases_that_can_be_imported(run_carl, tmp_path):
    other = next(name for name in sorted(LADDER_STYLE) if name != DEFAULT_MAP)
    maps = ("--source", DEFAULT_MAP, "--target", other)
    ran = run_carl(
        "transfer", *maps, "--full-games", "--difficulty", "easy", "--trials", 1, "--runs", 1, "--out", tmp_path
    )
    assert ran.status == 0 and f"{DEFAULT_MAP} to {other}" in ran.out
    assert run_carl("cases", "import", *(tmp_path / "curves").iterdir()).status == 0
    tactics, *options = run_carl("cases", "show", "--json").json["libraries"]
    assert set(tactics["origins"]) == {f"{DEFAULT_MAP} (sim)", f"{other} (sim)"}
    assert any(option["actions"] == ["Pass", "Take"] for option in options)


def test_two_learners_are_compared_and_only_the_one_that_changed_is_played_again(run_carl, tmp_path):
    mine = Path(shutil.copy(Path(__file__).parents[2] / "examples/linear_q.py", tmp_path))
    mine.write_text(f"{mine.read_text()}print('loaded')")
    fights = ("--scenario", "marines-vs-zerglings", "--target-scenario", "stalkers-vs-roaches", "--workers", 1)
    command = (*SMALL, *fights, "--learner", f"{mine}:LinearQ", "--learner", "paper", "--out", tmp_path / "out")
    results = run_carl(*command).json
    ours, paper = results["learners"]
    assert results["pairs"] == ours["pairs"] and ours["overall_gain"] != 0 and paper["learner"] == "paper"
    assert ours["pairs"][0]["target"] == "Flat128, stalkers-vs-roaches"
    rows = list(csv.DictReader((tmp_path / "out/trials.csv").read_text("utf-8-sig").splitlines()))
    leads = [float(row["P"]) * (-1 if row["learner"] == "paper" else 1) for row in rows if row["curve"] == "T/S"]
    assert results["comparisons"][0]["difference"] == pytest.approx(sum(leads) / 4, abs=1e-3)

    mine.write_text(mine.read_text().replace("gamma = 0.9", "gamma = 0.8"))
    again = run_carl(*(word for word in command if word != "--json"))
    assert "Trial 12 of 12" in again.err and "paired by run" in again.out


def test_a_learner_of_ones_own_plays_full_games_and_its_error_stops_the_command(run_carl, tmp_path):
    example = (Path(__file__).parents[2] / "examples/linear_q.py").read_text()
    (mine := tmp_path / "mine.py").write_text(example.replace("self.trials += 1", "assert not done, 'the end'"))
    games = ("--source", DEFAULT_MAP, "--target", DEFAULT_MAP, "--full-games", "--workers", 1)
    assert "(AssertionError: the end)" in run_carl(*SMALL, *games, "--learner", f"{mine}:LinearQ").error


def test_a_map_with_too_few_bases_is_refused_in_one_line_before_any_trial(run_carl, tmp_path):
    whole = find_map(DEFAULT_MAP)
    mains = [each for each in whole.neutrals if any(math.dist((each.x, each.y), at) < 12 for at in whole.starts)]
    bare = save_map(replace(whole, neutrals=tuple(mains)), "Bare", tmp_path)
    assert "has 0 bases" in run_carl("transfer", "--level", 4, "--map", bare, "--workers", 1).error


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "--level 3 or 4"),
        (("--source", DEFAULT_MAP), "--level 3 or 4"),
        (("--level", 3, "--source", DEFAULT_MAP, "--target", DEFAULT_MAP), "in one way"),
        (("--source", DEFAULT_MAP, "--target", DEFAULT_MAP.lower()), f"are both {DEFAULT_MAP}"),
        (("--level", 5), "--level"),
        (("--level", 3, "--full-games"), "territory scenario"),
        (("--level", 3, "--race", "zerg"), "add --full-games"),
        (("--source", DEFAULT_MAP, "--target", DEFAULT_MAP, "--full-games", "--race", "random"), "one library"),
        (("--level", 3, "--learner", "papre"), "paper"),
        (("--level", 3, "--learner", "paper", "--learner", "Paper"), "named twice"),
        (("--level", 3, "--learner", "nowhere.py:Q"), "no file 'nowhere.py'"),
        (("--level", 3, "--learner", Path(__file__).parents[2] / "examples/linear_q.py"), "linear_q.py:LinearQ"),
        (("--level", 3, "--scenario", "territory"), "in one way"),
        (("--scenario", "territory", "--full-games"), "no scenario"),
        (("--target-scenario", "teritory"), "territory-level-3"),
        (("--level", 3, "--map", "Nowhere"), "Nowhere"),
        (("--level", 3, "--workers", 0), "1 or more"),
        (("--level", 3, "--trials", 10**9), "lower --trials"),
        (("--level", 3, "--engine", "sc2"), "not found"),
    ],
)
def test_bad_usage_is_refused_in_one_line(run_carl, arguments, message):
    assert message in run_carl("transfer", *arguments).error
