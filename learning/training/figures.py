"""A figure as a PNG file."""

import io
import struct
from pathlib import Path

from matplotlib.figure import Figure

from ...common.outputs import PNG_START

_HEAD_BYTES = 128


def png_of(figure: Figure, dpi: int) -> bytes:
    figure.savefig(contents := io.BytesIO(), format="png", dpi=dpi)
    return contents.getvalue()


def is_figure(path: Path, inches: tuple[float, float], dpi: int) -> bool:
    """Whether it is a PNG of this very size, straight from Matplotlib."""
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    size = struct.pack(">II", *(round(side * dpi) for side in inches))
    return head.startswith(PNG_START) and b"IHDR" + size in head and b"Software\0Matplotlib" in head
