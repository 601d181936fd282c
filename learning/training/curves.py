"""A training curve as a table and as a picture."""

import re
from collections.abc import Sequence
from dataclasses import astuple, fields
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ...common.outputs import Output
from .figures import is_figure, png_of
from .loop import CurvePoint

SIZE_INCHES, DPI = (6, 4), 100
_HEADER = ",".join(field.name for field in fields(CurvePoint))
_TABLE = re.compile(rf"{_HEADER}\n(([-+.0-9a-z]+,){{6}}(True|False)\n)+".encode())


def curve_outputs(stem: Path) -> tuple[Output, Output]:
    """The table and the picture. Those that have no receipt are known by their form, and come together."""
    table = Output(stem.with_suffix(".csv"), "train", lambda path: bool(_TABLE.fullmatch(path.read_bytes())))

    def is_own(path: Path) -> bool:
        return table.path.exists() and is_figure(path, SIZE_INCHES, DPI)

    return table, Output(stem.with_suffix(".png"), "train", is_own)


def write_curve(curve: Sequence[CurvePoint], stem: Path) -> None:
    table, picture = curve_outputs(stem)
    lines = [_HEADER, *(",".join(map(str, astuple(point))) for point in curve)]
    table.write("".join(f"{line}\n" for line in lines).encode())
    figure = Figure(figsize=SIZE_INCHES, layout="constrained")
    axes = figure.subplots()
    epochs = [point.epoch for point in curve]
    axes.plot(epochs, [point.training_loss for point in curve], "o-", label="training")
    axes.plot(epochs, [point.validation_loss for point in curve], "o-", label="validation")
    axes.axvline(max(point.epoch for point in curve if point.kept), color="grey", linestyle=":", label="kept")
    axes.set(title=stem.name, xlabel="epoch", ylabel="loss")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.legend()
    picture.write(png_of(figure, DPI))
