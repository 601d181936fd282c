import json
from dataclasses import replace

import pytest

from carl_sc2.arena.errors import EngineError
from carl_sc2.arena.transfer.journal import CurveJournal, file_name
from carl_sc2.arena.transfer.running import Runner
from carl_sc2.common.errors import InputError
from carl_sc2.learning.cases.export import read_export
from tests.arena.transfer.stand_ins import Faulty, play


def run(experiment, workers=1, journal=None, player=play, **options):
    runner = Runner(experiment.all_curves(), journal, player, **options)
    runner.run(workers)
    return runner


@pytest.fixture(scope="module")
def clean():
    """The progress of an experiment in which nothing goes wrong."""
    kept = {}
    return lambda experiment: kept.get("progress") or kept.setdefault("progress", run(experiment).progress)


def curve_named(experiment, name):
    return experiment.curves(experiment.pairs[0])[name][0]


def test_a_transfer_starts_from_the_sources_last_cases_and_leaves_them_alone(experiment, clean):
    progress = clean(experiment)
    source, alone, transfer = (progress[curve_named(experiment, name)] for name in ("S", "T", "T/S"))
    assert [each.trials[0].seconds - 100 for each in (source, alone, transfer)] == [0, 0, 2]
    assert [case.origin_map for case in transfer.libraries[0].cases] == ["=Map"] * 2 + ["=Map, mirrored"] * 2
    assert len(source.libraries[0].cases) == 2
    assert [trial.measures for trial in alone.trials] == [trial.measures for trial in transfer.trials]


@pytest.mark.parametrize("fault", ["error", "crash", "hang"])
def test_a_game_that_fails_once_changes_no_number(experiment, clean, tmp_path, fault):
    def timeout(batch):
        return 0.5 if fault == "hang" and batch.curve.source and batch.numbers.start and not tally.exists() else 300

    tally = tmp_path / "tally"
    runner = run(experiment, 1 + (fault == "crash"), player=Faulty(fault, 1, tally), timeout=timeout)
    assert runner.progress == clean(experiment)
    assert len(tally.read_text()) == 2


def test_a_game_that_always_kills_its_worker_gets_another_seed_and_no_other_game_does(experiment, clean, tmp_path):
    progress = run(experiment, player=Faulty("crash", 2, tmp_path / "tally")).progress
    changed = [curve for curve in progress if progress[curve] != clean(experiment)[curve]]
    assert changed == [curve_named(experiment, "T/S")]
    assert len(progress[changed[0]].trials) == 30


def test_a_run_that_stops_goes_on_from_its_last_game(experiment, clean, tmp_path):
    with pytest.raises(EngineError, match=r"run 1 on =Map, mirrored, from trial 21, failed 4 times: .*went away"):
        run(experiment, journal=CurveJournal(tmp_path), player=Faulty("error", 9, tmp_path / "tally"))
    resumed = run(experiment, journal=CurveJournal(tmp_path))
    assert resumed.progress == clean(experiment)
    assert resumed.trials_played == 10 + 90


def test_a_curves_file_is_an_export_of_its_cases_and_a_bad_one_is_refused_untouched(experiment, clean, tmp_path):
    curve, journal = curve_named(experiment, "S"), CurveJournal(tmp_path)
    journal.write(curve, progress := clean(experiment)[curve])
    path = tmp_path / file_name(curve)
    assert read_export(path).libraries == progress.libraries
    assert not journal.read(replace(curve, seed=1)).trials
    kept = json.loads(path.read_text())
    newer, of_other_code = (kept | {"curve": kept["curve"] | change} for change in ({"version": 3}, {"edition": "0"}))
    for text, message in (("{", "delete it"), (json.dumps(newer), "upgrade"), (json.dumps(of_other_code), "changed")):
        path.write_text(text)
        with pytest.raises(InputError, match=message):
            journal.read(curve)
        assert path.read_text() == text
