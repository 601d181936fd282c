"""Trains networks under the paper's protocol."""

from collections.abc import Callable, Sequence
from functools import partial

from learning.network import Compact, Network, Shape
from learning.paper.networks import Ends, Global, Spatial
from learning.paper.protocol import Cell
from learning.training.loop import Job, Regimen, log_loss
from learning.training.run import Run

PAPER_REGIMEN = Regimen(epochs=10, lanes=256, steps=20, learning_rate=0.001, halving=True)
"""Section 4.4. The number of epochs is that of its published code."""

COMPACT_SHAPES = {
    "win": partial(Shape, width=32, memory=16, blocks=1, dropout=0.3),
    "build": partial(Shape, width=128, memory=64, blocks=1),
}
COMPACT_REGIMENS = {
    "win": Regimen(epochs=2, lanes=128, steps=32, learning_rate=0.001, weight_decay=0.1),
    "build": Regimen(epochs=4, lanes=128, steps=8, learning_rate=0.005, weight_decay=0.1),
}


def train_cells(run: Run, cells: Sequence[Cell]) -> None:
    run.claim([cell.name for cell in cells])
    for cell in cells:
        training, validation = (cell.sequences(run.dataset, split) for split in ("train", "validation"))
        inputs, outputs = training.features.shape[1], cell.outputs(run.dataset) if training else 0
        network: Callable[[], Network]
        if cell.model == "compact":
            network = partial(Compact.for_rows, COMPACT_SHAPES[cell.task](inputs, outputs), training.features)
        else:
            network = partial(Global if cell.model == "global" else Spatial, Ends(inputs, outputs))
        regimen = COMPACT_REGIMENS[cell.task] if cell.model == "compact" else PAPER_REGIMEN
        run.train(Job(cell.name, network, regimen, training, validation, log_loss))
