"""The paper's own 13 planes, from the API's feature layers. Only the game route has them."""

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .planes import SIDE

UNIT_TYPE_IDS = 2048
SCREEN = {"height_map": 255, "visibility_map": 3, "creep": 1, "power": 1, "player_relative": 4}
SCREEN |= {"unit_type": UNIT_TYPE_IDS, "unit_density": 16, "unit_density_aa": 255}
MINIMAP = {"height_map": 255, "visibility_map": 3, "creep": 1, "player_relative": 4, "unit_type": UNIT_TYPE_IDS}
"""Each layer by its name in the protocol, with the value that becomes 1."""
PLANES = (*(f"screen_{name}" for name in SCREEN), *(f"minimap_{name}" for name in MINIMAP))

_FULL = np.array([*SCREEN.values(), *MINIMAP.values()], np.float32)[:, None, None]


def pack_frame(layers: Sequence[NDArray[np.integer] | None]) -> bytes:
    """zlib of 13x64x64 little-endian 16-bit values. A layer that the game did not send is zero."""
    frame = np.zeros((len(PLANES), SIDE, SIDE), "<u2")
    for plane, layer in zip(frame, layers, strict=True):
        if layer is not None:
            plane[:] = layer[:: len(layer) // SIDE, :: len(layer) // SIDE]
    return zlib.compress(frame.tobytes(), 1)


def unpack_frames(frames: Sequence[bytes]) -> NDArray[np.float32]:
    """[row, plane, y, x] in [0, 1]."""
    values = np.frombuffer(b"".join(map(zlib.decompress, frames)), "<u2").reshape(-1, len(PLANES), SIDE, SIDE)
    return np.minimum(values / _FULL, 1, dtype=np.float32)
