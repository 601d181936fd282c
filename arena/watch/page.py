"""One HTML file with its style, its script and a game. static/unpack.js reads what `pack` writes.

No name or line of chat is ever part of the markup: all of the game is in one base64 block.
"""

import base64
import gzip
import json
import re
import struct
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...common.digests import bytes_digest, text_digest

STATIC = Path(__file__).with_name("static")
SCRIPTS = (
    *("unpack", "text", "sight", "game", "address"),
    *("camera", "ground", "board", "overlay", "lanes", "timeline"),
    *("standing", "review", "decision", "unit", "enemy", "panels"),
    *("heading", "controls", "keys", "player"),
)
"""The parts of one script, each after those that it uses."""
ALIGNMENT = 8
MOST_PAGE_BYTES = 64 << 20
UNSEALED_DIGEST = "130e41a904cc29d6ddd66592b22987cf266af57099153c68bd2e9f64dd2b1eaa"
"""Of a page from before pages had seals, without its game."""


def page(page_data: Mapping[str, Any]) -> bytes:
    style = _read("page.css")
    script = "\n".join(_read(f"{name}.js") for name in SCRIPTS)
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    game = base64.b64encode(pack(page_data)).decode()
    return Template(_read("page.html")).substitute(policy=policy, style=style, script=script, game=game).encode()


def is_unsealed_page(path: Path) -> bool:
    """Whether it is such a page, as it was written."""
    with path.open("rb") as file:
        frame = re.sub(rb'(?<=type="application/octet-stream">)[A-Za-z0-9+/=]*', b"", file.read(MOST_PAGE_BYTES))
    return bytes_digest(frame) == UNSEALED_DIGEST


def pack(page_data: Mapping[str, Any]) -> bytes:
    """A gzip of: the length of the JSON, the JSON, and the arrays, to each of which the JSON says the way.

    An array is kept as the difference of each row from the one before, which is mostly zero and so takes no room.
    """
    arrays = bytearray()

    def set_aside(array: NDArray) -> dict[str, Any]:
        whole = array.astype(np.min_scalar_type(int(array.max(initial=0))).newbyteorder("<"))
        whole[1:] -= whole[:-1].copy()
        place = {"arrayAt": len(arrays), "bytes": whole.itemsize, "shape": whole.shape}
        arrays.extend(whole.tobytes() + bytes(-whole.nbytes % ALIGNMENT))
        return place

    text = json.dumps(page_data, default=set_aside, separators=(",", ":"), allow_nan=False).encode()
    text += b" " * (-len(text) % ALIGNMENT)
    return gzip.compress(struct.pack("<Q", len(text)) + text + arrays, 6, mtime=0)


def _read(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(bytes.fromhex(text_digest(source))).decode()}'"
