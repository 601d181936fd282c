"""Finds lurkers by their spines. The game does not list an undetected lurker, even while it fires."""

from collections.abc import Iterable

from s2clientprotocol import raw_pb2

from ..gamedata.buffs import EFFECTS
from ..layers.geometry import Point, towards

SPINES = EFFECTS["LurkerMP"].id
LONGEST_LINE = 13
LINE_WIDTH = 0.7
"""A lurker this near to the line of some spines is taken to have sent them."""


def spine_lines(effects: Iterable[raw_pb2.Effect]) -> list[tuple[Point, Point]]:
    """For each attack of an enemy lurker, where it began and its direction. The direction of a single spine is 0."""
    lines = []
    for effect in effects:
        if effect.effect_id == SPINES and effect.alliance != raw_pb2.Self and effect.pos:
            first, last = (complex(at.x, at.y) for at in (effect.pos[0], effect.pos[-1]))
            direction = towards(0j, last - first, 1)
            lines.append((first - direction, direction))  # The first spine comes up a cell from the lurker.
    return lines


def is_source(lurker: Point, start: Point, direction: Point) -> bool:
    """Whether the line leads back to that place. Its first spines may be hidden by the fog."""
    if not direction:
        return abs(lurker - start) < LONGEST_LINE
    offset = (start - lurker) / direction
    return abs(offset.imag) < LINE_WIDTH and -LINE_WIDTH < offset.real < LONGEST_LINE
