"""The buffer that an observation is encoded into, and who it is for."""

from typing import Annotated

from .codes import MAX_UNITS
from .record import Array, Byte, Long, MemoryRecord, Span, record, span_of

LONGEST_UNIT_BYTES = 2048
"""More than a full transport with a full queue of orders takes."""


@record
class Page(MemoryRecord):
    __slots__ = ()

    player: int
    through_fog: bool
    show_cloaked: bool
    show_burrowed: bool
    reveals_as_snapshots: bool
    """An attacker in the fog is a `Snapshot`, as from 5.0.4. The ladder's build lists it as `Visible`."""
    in_order: bool
    """Units are listed by slot, and not in a new order each time. For a replay, which then packs to half the size."""
    start_slot: int
    stride: int
    """With `in_order`, the kernel leaves here how it would have gone through the slots."""
    only_neutrals: bool
    camera_x: float
    camera_y: float
    screen_half_width: float
    screen_half_height: float
    origin_x: float
    """What is taken off every position, for a client that crops to the playable area."""
    origin_y: float
    selected: Annotated[Array[Long], MAX_UNITS]
    """By slot: the tag of the unit, if it is selected."""
    output: Annotated[Array[Byte], MAX_UNITS * LONGEST_UNIT_BYTES]

    def unused_spans(self) -> list[Span]:
        return [span_of(Page, "output")]
