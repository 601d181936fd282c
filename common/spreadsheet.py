"""The tables of a results folder: CSV that a spreadsheet opens as it is meant, and the summary."""

import contextlib
import csv
import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from .outputs import Output, Recogniser

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
IF_OPEN = "close it if it is open, and run this again: no game is played twice"


def csv_bytes(columns: Sequence[str], rows: Iterable[Iterable[object]] = ()) -> bytes:
    table = io.StringIO()
    csv.writer(table).writerows([columns, *(map(_as_text, row) for row in rows)])
    return table.getvalue().encode("utf-8-sig", errors="backslashreplace")


def csv_output(path: Path, command: str, columns: Sequence[str], journal: str) -> Output:
    """Without a receipt, a table is known by its shape and by the journal beside it."""

    def recognises(file: Path) -> bool:
        with contextlib.suppress(ValueError, csv.Error):
            data = file.read_bytes()
            _, *rows = csv.reader(io.StringIO(data.decode("utf-8-sig"), newline=""))
            is_shaped = data.startswith(csv_bytes(columns)) and all(len(row) == len(columns) for row in rows)
            return is_shaped and file.with_name(journal).exists()
        return False

    return Output(path, command, recognises)


def has_keys(*keys: str, optional: Iterable[str] = ()) -> Recogniser:
    """For a JSON object with these and no others."""

    def recognises(path: Path) -> bool:
        with contextlib.suppress(OSError, ValueError, AttributeError):
            return bool(json.loads(path.read_bytes()).keys() - set(optional) == set(keys))
        return False

    return recognises


def _as_text(cell: object) -> object:
    """So that a spreadsheet does not run a name as a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
