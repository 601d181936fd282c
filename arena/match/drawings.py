"""A bot's debug drawings, as a recording keeps them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from s2clientprotocol import debug_pb2 as debug

MOST_SHAPES = 5000
"""Some bots draw on every cell of the map."""
MOST_CHARACTERS = 400
WHITE = 0xFFFFFF


def drawing(loop: int, draws: Sequence[debug.DebugDraw]) -> dict[str, Any]:
    """Each shape is its kind, its colour, two points as x and y, and a text. Height is dropped.

    A sphere's second point is its radius and 0. The place of `screen` text is in shares of the screen.
    """
    return {"loop": loop, "shapes": list(islice((shape for draw in draws for shape in _shapes(draw)), MOST_SHAPES))}


def _shapes(draw: debug.DebugDraw) -> Iterator[list[Any]]:
    for text in draw.text:
        kind, place = ("text", text.world_pos) if text.HasField("world_pos") else ("screen", text.virtual_pos)
        said = text.text if isinstance(text.text, str) else text.text.decode(errors="replace")
        yield _shape(kind, text, (place.x, place.y, 0, 0), said[:MOST_CHARACTERS])
    for line in draw.lines:
        yield _shape("line", line, (line.line.p0.x, line.line.p0.y, line.line.p1.x, line.line.p1.y))
    for sphere in draw.spheres:
        yield _shape("sphere", sphere, (sphere.p.x, sphere.p.y, sphere.r, 0))
    for box in draw.boxes:
        yield _shape("box", box, (box.min.x, box.min.y, box.max.x, box.max.y))


def _shape(kind: str, drawn: Any, figures: tuple[float, ...], text: str = "") -> list[Any]:
    red, green, blue = (min(part, 255) for part in (drawn.color.r, drawn.color.g, drawn.color.b))
    colour = red << 16 | green << 8 | blue if drawn.HasField("color") else WHITE
    return [kind, colour, *(round(figure, 3) for figure in figures), text]
