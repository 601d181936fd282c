"""A training curve as a table and as a picture."""

from collections.abc import Sequence
from dataclasses import astuple, fields
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from gamedata.files import whole_file
from learning.training.loop import Point


def write_curve(curve: Sequence[Point], stem: Path) -> None:
    lines = [[field.name for field in fields(Point)], *map(astuple, curve)]
    with whole_file(stem.with_suffix(".csv")) as file:
        file.write("".join(",".join(map(str, line)) + "\n" for line in lines).encode())
    figure = Figure(figsize=(6, 4), layout="constrained")
    axes = figure.subplots()
    epochs = [point.epoch for point in curve]
    axes.plot(epochs, [point.training_loss for point in curve], "o-", label="training")
    axes.plot(epochs, [point.validation_loss for point in curve], "o-", label="validation")
    axes.axvline(max(point.epoch for point in curve if point.kept), color="grey", linestyle=":", label="kept")
    axes.set(title=stem.name, xlabel="epoch", ylabel="loss")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend()
    with whole_file(stem.with_suffix(".png")) as file:
        figure.savefig(file, format="png")
