"""Where structures may be placed, and where creep lies and spreads."""

from s2clientprotocol import error_pb2, query_pb2

from ...layers.geometry import Point, towards
from .readings import AREA, CELL_ROW, Cells, Reading, Readings
from .testbed import OURS, THEIRS, Testbed, cells_near

REACH = 18
"""From a town hall: past its resources, its creep and its sight, and to the cliffs of most bases."""
CORNER, CENTRE = 0j, 0.5 + 0.5j
"""Of a cell. A structure with an even side stands on a corner."""
TUMOUR_DISTANCE = 9
SPREADING_LOOPS = (480, 960, 1920)
"""From the order. The tumour takes 240 to grow."""


def placement(bed: Testbed) -> Readings:
    for name, side, ability, offset in (
        ("a supply depot", OURS, "TERRANBUILD_SUPPLYDEPOT", CORNER),
        ("a command center", OURS, "TERRANBUILD_COMMANDCENTER", CENTRE),
        ("a spawning pool", THEIRS, "ZERGBUILD_SPAWNINGPOOL", CENTRE),
    ):
        yield Reading(f"cells at home that take {name}", _allowed(bed, side, ability, offset), AREA)


def creep(bed: Testbed) -> Readings:
    home = bed.halls[THEIRS].pos
    shown = _creep(bed)
    yield Reading("cells with creep at the start", shown, AREA)
    # Away from the minerals, where every base has room.
    fields = [unit for unit in bed.seen[THEIRS].raw_data.units if unit.mineral_contents]
    line = sum(complex(unit.pos.x, unit.pos.y) for unit in fields) / len(fields)
    (queen,) = bed.spawn((THEIRS, "Queen", towards(home, line, -4.5)))
    bed.give_energy(queen)
    yield Reading("cells that take a tumour, asked with no unit", _allowed(bed, THEIRS, "BUILD_CREEPTUMOR_QUEEN"), AREA)
    allowed = _allowed(bed, THEIRS, "BUILD_CREEPTUMOR_QUEEN", placer=queen)
    yield Reading("cells that take a tumour, asked for a queen", allowed, AREA)
    yield Reading("cells that show creep and take no tumour", tuple(sorted({*shown} - {*allowed})), AREA)
    site = towards(home, line, -TUMOUR_DISTANCE)
    start = bed.loop
    answer = bed.try_order("BUILD_CREEPTUMOR_QUEEN", queen, complex(site.real // 1, site.imag // 1) + CENTRE)
    yield Reading("a queen's order to lay one is answered", answer)
    for loops in SPREADING_LOOPS:
        bed.wait(start + loops - bed.loop)
        yield Reading(f"cells with creep {loops} loops later", _creep(bed), AREA)


def _creep(bed: Testbed) -> Cells:
    return cells_near(bed.seen[THEIRS].raw_data.map_state.creep, 1, bed.halls[THEIRS].pos, REACH)


def _allowed(bed: Testbed, side: int, ability: str, offset: Point = CENTRE, placer: int | None = None) -> Cells:
    home = bed.halls[side].pos
    span = range(-REACH, REACH + 1)
    corners = (complex(home.real // 1 + x, home.imag // 1 + y) for y in span for x in span)
    cells = [cell for cell in corners if abs(cell - home) <= REACH and min(cell.real, cell.imag) >= 0]
    request = query_pb2.RequestQuery(ignore_resource_requirements=True)
    for point in (cell + offset for cell in cells):
        place = {"x": point.real, "y": point.imag}
        request.placements.add(ability_id=bed.catalogue.ability_ids[ability], target_pos=place, placing_unit_tag=placer)
    answers = zip(cells, bed.link.query(side, request).placements, strict=True)
    return tuple(
        int(cell.imag * CELL_ROW + cell.real) for cell, answer in answers if answer.result == error_pb2.Success
    )
