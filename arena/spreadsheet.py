"""CSV files that a spreadsheet opens as they are meant."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from gamedata.files import whole_file

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def write_csv(path: Path, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> None:
    table = io.StringIO()
    csv.writer(table).writerows([columns, *(map(_as_text, row) for row in rows)])
    with whole_file(path, "close it if it is open, and run this again: no game is played twice") as file:
        file.write(table.getvalue().encode("utf-8-sig", errors="backslashreplace"))


def _as_text(cell: object) -> object:
    """So that a spreadsheet does not run a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
