"""Our networks' speed against the paper's global network, on one thread: python benchmarks/model_speed.py REPLAY

With --run DIR, a folder of `carl train --model paper`, it also reads from the curves how long each took to train.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import torch

from dataset.catalog import ACTIONS
from dataset.examples import paper_columns
from dataset.features import features
from dataset.parse import read_replay
from dataset.record import Record
from learning.advice import Stream
from learning.evaluation.cells import cells_in
from learning.paper.networks import Ends, Global
from learning.weights import WIN, Model, build_name, load_model

SECONDS = 0.3
ROUNDS = 3


def cpu_ms(call: Callable[[], object]) -> float:
    call()
    calls, began = 0, time.process_time()
    while time.process_time() < began + SECONDS:
        call()
        calls += 1
    return 1000 * (time.process_time() - began) / calls


def query_ms(model: Model, record: Record) -> tuple[float, float]:
    """One new row in the middle of the game: the network alone, and with the row's features."""
    stream, row = Stream(model), partial(features, record, [record.loops // 2], model.columns)
    return cpu_ms(partial(stream.feed, row())), cpu_ms(lambda: stream.feed(row()))


def compare_queries(record: Record) -> None:
    for task, name, outputs in (("win", WIN, 1), ("build", build_name(record.race), len(ACTIONS[record.race]))):
        columns = paper_columns(task, record.race, record.enemy_race)
        models = load_model(name), Model(Global(Ends(len(columns), outputs)).eval(), columns)
        ours, theirs = np.median([[query_ms(model, record) for model in models] for _ in range(ROUNDS)], axis=0)
        for title, our_ms, their_ms in zip(("network", "with features"), ours, theirs, strict=True):
            print(f"{task}, {title}: {our_ms:.3f} ms against {their_ms:.2f} ms, 1/{their_ms / our_ms:.0f}")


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
    compare_queries(read_replay(options.replay)[1][0])
    if options.run:
        compare_training(options.run)


if __name__ == "__main__":
    main()
