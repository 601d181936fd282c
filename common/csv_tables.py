"""Reads a CSV file of figures into typed rows."""

import csv
import dataclasses
import enum
import typing
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from .errors import InputError

Row = TypeVar("Row")

FLAGS = {"yes": True, "no": False}


def read_table(path: Path, row_type: type[Row]) -> tuple[Row, ...]:
    """One dataclass for each line. An empty cell takes the field's default, and a list is written with spaces."""
    parsers = {field.name: _parser(field.type) for field in dataclasses.fields(row_type)}  # type: ignore[arg-type]
    with path.open(newline="", encoding="utf-8-sig") as file:
        lines = csv.DictReader(file)
        try:
            return tuple(
                row_type(**{column: parsers[column](cell) for column, cell in line.items() if cell}) for line in lines
            )
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"{path}, line {lines.line_num}: {error}; correct that row") from error


def grouped(rows: Iterable[Row], keys: Callable[[Row], Iterable[str]]) -> dict[str, tuple[Row, ...]]:
    """The rows under each of their keys, in the table's order."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        for key in keys(row):
            groups.setdefault(key, []).append(row)
    return {key: tuple(group) for key, group in groups.items()}


def _parser(kind: Any) -> Callable[[str], Any]:
    if collection := typing.get_origin(kind):
        item = _parser(typing.get_args(kind)[0])
        return lambda cell: collection(map(item, cell.split()))
    if kind is bool:
        return FLAGS.__getitem__
    if issubclass(kind, enum.IntEnum):
        return lambda cell: kind[cell.upper()]
    return kind
