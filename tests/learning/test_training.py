from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch

from carl_sc2.common.errors import InputError
from carl_sc2.dataset.columns import WIN_IN_REPLAYS
from carl_sc2.learning.network import Compact, PiecewiseLinear, Shape
from carl_sc2.learning.paper.networks import Global, Sizes, Spatial
from carl_sc2.learning.paper.train import PAPER_SETTINGS
from carl_sc2.learning.training import loop
from carl_sc2.learning.training import teacher as teaching
from carl_sc2.learning.training.devices import choose_device
from carl_sc2.learning.training.loop import Hyperparameters, TrainingJob, TrainingSetup, fit, log_loss
from carl_sc2.learning.training.sequences import Episode, Sequences, predict
from carl_sc2.learning.training.teacher import Teacher, lambda_return


def remembering(count, seed):
    """Only the first row of a game tells who wins."""
    dice, episodes = np.random.default_rng(seed), []
    for game in range(count):
        rows, won = dice.random((dice.integers(3, 12), 2), np.float32), game % 2
        rows[:, 0], rows[0, 0] = 0.5, won
        episodes.append(Episode(str(game), rows, {"won": np.full(len(rows), won, np.float32)}))
    return Sequences.of(episodes)


@pytest.fixture
def job():
    training = remembering(96, seed=0)
    network = partial(Compact.for_rows, Shape(2, 1, 16, 8, 1), training.features)
    return TrainingJob("toy", network, Hyperparameters(4, 8, 4, 0.02), training, remembering(20, seed=1), log_loss)


def test_the_lanes_visit_each_row_once_and_in_order():
    sequences, seen = remembering(11, seed=0), []
    for chunk in sequences.chunks(iter(range(11)), batch_size=3, steps=4):
        rows = chunk.rows.ravel()[chunk.real].tolist()
        assert all(row in sequences.offsets or row - 1 in seen + rows for row in rows)
        assert set(chunk.rows[0, chunk.fresh]) & set(rows) <= set(sequences.offsets)
        seen += rows
    assert sorted(seen) == list(range(len(sequences.features)))


def test_a_network_learns_to_remember_past_the_truncation(job):
    network, curve = fit(job, TrainingSetup())
    right = (predict(network, job.validation)[:, 0] > 0) == job.validation.targets["won"].bool()
    assert right.all() and curve[-1].validation_loss < 0.1


def test_a_killed_run_resumes_to_the_same_weights(job, tmp_path, monkeypatch):
    def die_in_the_third_epoch(name, done, total):
        if done > 0.6 * total:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        fit(job, TrainingSetup(checkpoints=tmp_path, on_update=die_in_the_third_epoch))
    epochs = []
    resumed, _ = fit(job, TrainingSetup(checkpoints=tmp_path, on_point=lambda name, point: epochs.append(point.epoch)))
    assert epochs == [3, 4]
    assert torch.equal(resumed.encode.weight, fit(job, TrainingSetup())[0].encode.weight)
    assert not torch.equal(resumed.encode.weight, fit(job, TrainingSetup(seed=1))[0].encode.weight)
    with pytest.raises(InputError, match="seed"):
        fit(job, TrainingSetup(checkpoints=tmp_path, seed=1))
    with pytest.raises(InputError, match="games"):
        fit(replace(job, training=remembering(90, seed=0)), TrainingSetup(checkpoints=tmp_path))


def test_the_epoch_with_the_best_validation_loss_is_kept(job):
    contrary = replace(job.validation, targets={"won": 1 - job.validation.targets["won"]})
    network, curve = fit(replace(job, validation=contrary), TrainingSetup())
    losses = [point.validation_loss for point in curve]
    assert min(losses) < losses[-1]
    assert log_loss(predict(network, contrary, fast=True), contrary.targets).item() == pytest.approx(min(losses))


def test_the_papers_networks_and_schedule_are_as_it_gives_them():
    with torch.device("meta"):
        wide, small = Global(Sizes(738, 75)), Spatial(Sizes(738, 1))
    assert (wide.a.out_features, wide.b.out_features, wide.c.hidden_size, wide.d.hidden_size) == (1024, 2048, 2048, 512)
    assert (small.a.out_channels, small.b.out_channels) == (16, 32)
    assert (small.c.out_features, small.d.out_features, small.e.hidden_size) == (128, 512, 128)
    assert (PAPER_SETTINGS.batch_size, PAPER_SETTINGS.steps, PAPER_SETTINGS.weight_decay) == (256, 20, 0)
    assert [PAPER_SETTINGS.rate(update, 10) for update in (0, 9, 10, 20)] == [0.001, 0.001, 0.0005, 0.00025]


def test_a_lesson_leans_from_the_teachers_opinion_to_the_result():
    lesson = lambda_return(np.full(100, 0.3, np.float32), won=True)
    assert (lesson[0], lesson[-1]) == pytest.approx((0.3, 0.951), abs=0.002)


def test_the_teacher_favours_winners_and_gives_a_recording_its_result(games):
    teacher, game = Teacher(games), games[0]
    loser, winner = sorted(game.views, key=lambda view: view.won)
    assert teacher.soft_targets(game, winner).mean() > 0.6
    assert np.allclose(teacher.soft_targets(game, winner) + teacher.soft_targets(game, loser), 1)
    assert not teacher.soft_targets(replace(game, views=(loser,)), loser).any()


def test_no_soft_target_holds_one_races_edge_over_another(games, monkeypatch):
    monkeypatch.setattr(teaching, "_fit", lambda games: np.zeros(len(WIN_IN_REPLAYS), np.float32))
    monkeypatch.setattr(teaching, "EVEN_GAMES", 0)
    game = games[0]
    upset = replace(game, id="upset", views=tuple(replace(view, won=not view.won) for view in game.views))
    played = [game] * 11 + [upset] * 9
    teacher = Teacher(played)
    means = np.mean([teacher.soft_targets(each, each.views[0]) for each in played], axis=0)
    assert means[:-15] == pytest.approx(0.5, abs=0.003)  # Only the last rows, which know the result, keep it.


def test_ramps_cut_an_input_at_its_bin_edges_and_leave_out_what_never_varies():
    rows = torch.column_stack([torch.linspace(0, 1, 101), torch.ones(101), torch.rand(101)])
    cut = PiecewiseLinear.for_rows(rows, [(0, 0.25, 1), (0, 1), ()])(rows)
    assert [len(ramp.unique()) for ramp in cut.T] == [26, 76]
    assert cut.mean(0) == pytest.approx([0, 0], abs=1e-5) and cut.std(0) == pytest.approx([1, 1], abs=0.01)


@pytest.mark.parametrize(("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")])
def test_auto_is_cuda_then_mps_then_the_cpu(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert choose_device("auto").type == chosen
    if not cuda:
        with pytest.raises(InputError, match="no cuda"):
            choose_device("CUDA")
