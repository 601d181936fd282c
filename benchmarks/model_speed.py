"""Our networks' speed against the paper's global network, on one thread: python benchmarks/model_speed.py REPLAY

With --run DIR, a folder of `carl train --model paper`, it also reads from the curves how long each took to train.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from carl_sc2.dataset.catalog import ACTIONS
from carl_sc2.dataset.examples import Task, paper_columns
from carl_sc2.dataset.parse import read_replay
from carl_sc2.dataset.record import STAT_LOOPS, PlayerRecord
from carl_sc2.learning.advice import BuildAdvice, WinAdvice
from carl_sc2.learning.evaluation.cells import cells_in
from carl_sc2.learning.inference import Predictor
from carl_sc2.learning.paper.networks import Global, Sizes
from carl_sc2.learning.weights import WIN, build_name, load_model

BUILD_QUERY_LOOPS = 72
"""As often as the bot asks."""
ROUNDS, PAPER_QUERIES = 5, 30


def growing(record: PlayerRecord, step: int) -> Iterator[PlayerRecord]:
    """The record as a live game would have it, every so many loops."""
    for loop in range(step, record.loops, step):
        events, reports = (times.searchsorted(loop, "right") for times in (record.events["loop"], record.stat_loops))
        yield replace(record, loops=loop, events=record.events[:events], stat_loops=record.stat_loops[:reports])


def our_ms(advice: WinAdvice | BuildAdvice, records: list[PlayerRecord]) -> list[float]:
    """A whole query, from the new events to the answer: its mean over the game, and in the first and last quarters."""
    times = [time.process_time()]
    for record in records:
        advice.update(record)
        times.append(time.process_time())
    costs = 1000 * np.diff(times)
    first, *_, last = np.array_split(costs, 4)
    return [costs.mean(), first.mean(), last.mean()]


@torch.inference_mode()
def paper_ms(network: Global) -> float:
    """One step of the network alone, with its features given."""
    row, state = torch.rand(1, 1, network.shape.inputs), network.blank_state(1)
    began = time.process_time()
    for _ in range(PAPER_QUERIES):
        _, state = network(row, state)
    return 1000 * (time.process_time() - began) / PAPER_QUERIES


def compare_queries(record: PlayerRecord, task: Task) -> None:
    kind, name, step = (
        (WinAdvice, WIN, STAT_LOOPS) if task == "win" else (BuildAdvice, build_name(record.race), BUILD_QUERY_LOOPS)
    )
    predictor, records = Predictor(load_model(name)), list(growing(record, step))
    inputs = len(paper_columns(task, record.race, record.enemy_race))
    paper = Global(Sizes(inputs, 1 if task == "win" else len(ACTIONS[record.race]))).eval()
    rounds = [[*our_ms(kind(predictor, record), records), paper_ms(paper)] for _ in range(ROUNDS)]
    ours, early, late, theirs = np.median(rounds, axis=0)
    print(f"{name}: {ours:.3f} ms ({early:.3f} early, {late:.3f} late) against {theirs:.2f} ms, 1/{theirs / ours:.1f}")


def compare_training(folder: Path) -> None:
    curves = {(c.model, c.task, c.side): load_model(c.name, folder).about["curve"] for c in cells_in(folder)}
    for (model, task, side), curve in curves.items():
        if model == "compact" or ("compact", task, side) not in curves:
            continue
        best = min(curve, key=lambda point: point["validation_loss"])
        text = f"{model} {task} {side}: {best['validation_loss']:.3f} in {best['cpu_seconds']:.0f} CPU s"
        reached = [each for each in curves["compact", task, side] if each["validation_loss"] <= best["validation_loss"]]
        ours = f"{reached[0]['validation_loss']:.3f} in {reached[0]['cpu_seconds']:.1f} s" if reached else "never"
        print(f"{text} (epoch {best['epoch']} of {len(curve)}); ours {ours}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("replay", type=Path)
    parser.add_argument("--run", type=Path)
    options = parser.parse_args()
    torch.set_num_threads(1)
    first, second = read_replay(options.replay)[1]
    for record, task in ((first, "win"), (first, "build"), (second, "build")):
        compare_queries(record, task)
    if options.run:
        compare_training(options.run)


if __name__ == "__main__":
    main()
