"""Reads the ids and some columns of numbers from a Parquet or CSV file, as pandas, R or a spreadsheet saves it."""

import csv
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq
from numpy.typing import NDArray

from ...common.errors import InputError
from ...common.names import fold
from ...dataset.row_ids import ROW_ID, ROW_ID_FORM

PARQUET_START = b"PAR1"
DELIMITERS = ",;\t| "
HEAD_BYTES = 1 << 20
"""The header and the first row lie within these, even in a whole export with predictions added."""
NAMES_SHOWN = 3
LONGEST_NAME_SHOWN = 60


@dataclass(frozen=True)
class PredictionTable:
    ids: pa.ChunkedArray
    columns: dict[str, NDArray[np.float64]]
    """An empty cell is NaN."""
    other_columns: list[str]


def first_few(names: Sequence[str]) -> str:
    shown = ", ".join(" ".join(name.split())[:LONGEST_NAME_SHOWN] or "(empty)" for name in names[:NAMES_SHOWN])
    return shown if len(names) <= NAMES_SHOWN else f"{shown} and {len(names) - NAMES_SHOWN:,} more"


def read_prediction_table(path: Path, wanted: Collection[str]) -> PredictionTable:
    """Those of the wanted columns that it has, in any order and letter case. Only blank lines are passed over."""
    try:
        with pa.input_stream(path) as file:
            head = file.read(HEAD_BYTES)
        reader = _ParquetReader(path) if head.startswith(PARQUET_START) else _CsvReader(path, head)
        places = _places(path, reader.header, [ROW_ID, *wanted])
        batches = [_converted(path, dict(zip(places, cells, strict=True))) for cells in reader.read(places.values())]
    except FileNotFoundError as error:
        raise InputError(f"{path} does not exist; give --predictions a CSV or Parquet file") from error
    except (OSError, ValueError, csv.Error, pa.ArrowException) as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"cannot read {path}: {cause}; save it again as one CSV or Parquet file") from error
    ids = pa.chunked_array([ids for ids, _ in batches], pa.string())
    if not len(ids):
        raise _no_rows(path)
    # Each batch lets go of a column as it is joined, since a file of builds has two hundred.
    columns = {name: np.concatenate([some.pop(name) for _, some in batches]) for name in places if name != ROW_ID}
    return PredictionTable(ids, columns, [name for at, name in enumerate(reader.header) if at not in places.values()])


class _ParquetReader:
    def __init__(self, path: Path) -> None:
        self._path, self.header = path, pq.read_schema(path).names

    def read(self, places: Iterable[int]) -> Iterator[list[pa.Array]]:
        names = [self.header[at] for at in places]
        with pq.ParquetFile(self._path) as file:
            for batch in file.iter_batches(columns=names):
                yield [batch[name] for name in names]


class _CsvReader:
    """The header is the first line with a cell `row_id`, and the delimiter is the one that sets that cell apart."""

    def __init__(self, path: Path, head: bytes) -> None:
        lines = [line.decode("utf-8-sig", errors="replace") for line in head.splitlines()]
        if not lines or "\0" in lines[0]:
            raise InputError(f"{path} is empty, or is neither Parquet nor UTF-8 text; save it as CSV UTF-8")
        headers = (
            (number + 1, delimiter, cells)
            for number, line in enumerate(lines)
            if fold(ROW_ID) in fold(line)
            for delimiter in DELIMITERS
            if fold(ROW_ID) in map(fold, cells := next(csv.reader([line], delimiter=delimiter)))
        )
        self._path = path
        self._skipped, self._delimiter, self.header = next(headers, (1, ",", []))
        first = next(filter(None, csv.reader(lines[self._skipped :], delimiter=self._delimiter)), [])
        if self.header and not first:
            raise _no_rows(path)
        if len(first) == len(self.header) + 1:
            # R's write.table gives its row names no heading. Other programs end each row with a delimiter.
            beside = dict(zip(map(fold, self.header), first[1:], strict=True))
            is_shifted = ROW_ID_FORM.fullmatch(beside.get(fold(ROW_ID), ""))
            self.header = ["", *self.header] if is_shifted else self.header if first[-1] else [*self.header, ""]

    def read(self, places: Iterable[int]) -> Iterator[list[pa.Array]]:
        names, types = list(map(str, range(len(self.header)))), dict.fromkeys(map(str, places), pa.string())
        with pyarrow.csv.open_csv(
            self._path,
            pyarrow.csv.ReadOptions(skip_rows=self._skipped, column_names=names, use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=self._delimiter, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(include_columns=list(types), column_types=types, strings_can_be_null=True),
        ) as batches:
            for batch in batches:
                yield batch.columns


def _no_rows(path: Path) -> InputError:
    return InputError(f"{path} has a header and no rows; write a row for each exported row")


def _places(path: Path, header: Sequence[str], wanted: Iterable[str]) -> dict[str, int]:
    names, places = {fold(name): name for name in wanted}, {}
    for at, heading in enumerate(header):
        if name := names.get(fold(heading)):
            if name in places:
                raise InputError(f"{path} has the column {name} twice; keep one")
            places[name] = at
    if ROW_ID not in places:
        raise InputError(f"{path} has no column {ROW_ID}; copy it from carl dataset export, without --rows paper")
    return places


def _converted(path: Path, cells: dict[str, pa.Array]) -> tuple[pa.Array, dict[str, NDArray[np.float64]]]:
    ids = pc.utf8_lower(pc.utf8_trim_whitespace(cells.pop(ROW_ID).cast(pa.string()).fill_null("")))
    columns = {name: _numbers(path, name, values, ids) for name, values in cells.items()}
    is_blank = pc.equal(ids, "").to_numpy(zero_copy_only=False)
    for values in columns.values():
        is_blank &= np.isnan(values)
    return ids.filter(~is_blank), {name: values[~is_blank] for name, values in columns.items()}


def _numbers(path: Path, name: str, cells: pa.Array, ids: pa.Array) -> NDArray[np.float64]:
    try:
        return np.asarray(cells.cast(pa.float64()).to_numpy(zero_copy_only=False))
    except pa.ArrowNotImplementedError as error:
        raise InputError(f"{path}: {name} holds {cells.type}; write one number in each cell") from error
    except pa.ArrowInvalid:
        texts = cells.to_pylist()
    # Cell by cell is far slower, so it is kept for decimal commas, percentages, padding and mistakes.
    numbers = np.empty(len(texts))
    for at, cell in enumerate(texts):
        text = str(cell or "").strip().replace(",", ".")
        try:
            numbers[at] = float(text[:-1]) / 100 if text.endswith("%") else float(text or "nan")
        except ValueError:
            row = first_few([ids[at].as_py()])
            raise InputError(f"{path}: {name} of {row} is {cell!r:.40}; write a number from 0 to 1") from None
    return numbers
