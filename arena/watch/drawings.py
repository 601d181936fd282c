"""A bot's debug drawings over time. If there are too many for a page, they are kept further apart."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...dataset.recording import SIGHT_LOOPS
from .tracks import STEPS_PER_CELL, Numbering

SHAPES = ("line", "box", "sphere", "text", "screen")
MOST_BYTES = 3 << 20
"""Before compression. With the base64 of the page, drawings so add 4 MB at most."""
SHAPE_BYTES = 16
MOST_STEPS = 2**16 - 1
STEPS_PER_SCREEN = 1000


class Drawing(NamedTuple):
    loop: int
    shapes: list[list[Any]]
    size: int


class Drawings:
    def __init__(self, origin: tuple[int, int]) -> None:
        self._origin = origin
        self._spacing_loops = SIGHT_LOOPS
        self._kept: dict[int, Drawing] = {}
        """The last of each period of `_spacing_loops`."""
        self._size = 0

    def add(self, told: Mapping[str, Any]) -> None:
        shapes = told["shapes"]
        self._keep(Drawing(int(told["loop"]), shapes, sum(SHAPE_BYTES + len(shape[-1].encode()) for shape in shapes)))
        while self._size > MOST_BYTES and len(self._kept) > 1:
            earlier, self._kept, self._size = self._kept, {}, 0
            self._spacing_loops *= 2
            for drawing in earlier.values():
                self._keep(drawing)

    def page_data(self) -> dict[str, Any]:
        """`starts` has the first shape of each drawing, and then the end."""
        drawings, texts = self._kept.values(), Numbering[str]()
        shapes = [shape for drawing in drawings for shape in drawing.shapes]
        kinds = np.array([SHAPES.index(shape[0]) for shape in shapes], int)
        points = self._points(kinds, np.array([shape[2:6] for shape in shapes], float).reshape(-1, 4))
        return {
            "shapeNames": SHAPES,
            "stepsPerScreen": STEPS_PER_SCREEN,
            "thinnedToLoops": self._spacing_loops if self._spacing_loops > SIGHT_LOOPS else None,
            "loops": np.array([drawing.loop for drawing in drawings], np.uint32),
            "starts": np.cumsum([0, *(len(drawing.shapes) for drawing in drawings)]),
            "shape": kinds,
            "colour": np.array([shape[1] & 0xFFFFFF for shape in shapes], int),
            "text": np.array([texts[shape[-1]] for shape in shapes], int),
            "texts": list(texts),
            **dict(zip(("x", "y", "otherX", "otherY"), points.T, strict=True)),
        }

    def _keep(self, drawing: Drawing) -> None:
        period = drawing.loop // self._spacing_loops
        self._size += drawing.size - (self._kept[period].size if period in self._kept else 0)
        self._kept[period] = drawing

    def _points(self, kinds: NDArray, figures: NDArray) -> NDArray:
        steps = (figures - self._origin * 2) * STEPS_PER_CELL
        is_sphere, is_on_screen = kinds == SHAPES.index("sphere"), kinds == SHAPES.index("screen")
        steps[is_sphere, 2] = figures[is_sphere, 2] * STEPS_PER_CELL
        steps[is_on_screen] = figures[is_on_screen] * STEPS_PER_SCREEN
        return np.nan_to_num(steps).clip(0, MOST_STEPS).round().astype(np.uint16)
