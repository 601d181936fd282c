"""Records declared once, for three readers.

A record is a ctypes structure, so Python reads `unit.x` as a plain float. NumPy derives a structured type from it,
which gives columns (`table["x"]`), and numba compiles against that type, so a kernel reads the same `unit.x`.
"""

import copy
import ctypes
import functools
import inspect
import mmap
import typing
from collections.abc import Iterable
from typing import Annotated, Any, Protocol, Self, TypeVar, overload

import numpy as np
from numpy.typing import NDArray

R = TypeVar("R", bound="MemoryRecord")
Item = TypeVar("Item")

SCALARS = {bool: ctypes.c_bool, int: ctypes.c_int32, float: ctypes.c_double}

Byte = Annotated[int, ctypes.c_uint8]
Short = Annotated[int, ctypes.c_int16]
Long = Annotated[int, ctypes.c_int64]

Span = tuple[int, int]
"""Bytes of a record: the first, and the one after the last."""


class MemoryRecord(ctypes.Structure):
    """Base of the records. Assigning one to a field copies it.

    A deep copy or a pickle of a record that lies inside another is the same place in the copy of that other.
    """

    __slots__ = ()
    __hash__ = object.__hash__

    @property
    def data(self) -> "MemoryRecord":
        """Where numba looks for a record's bytes."""
        return self

    @classmethod
    def allocate(cls) -> Self:
        """One that is all zeros. Pages of it that stay unused take no memory."""
        # NumPy would clear huge pages, 1 ms each.
        return cls.from_buffer(mmap.mmap(-1, ctypes.sizeof(cls), access=mmap.ACCESS_COPY))

    def as_bytes(self) -> NDArray[np.uint8]:
        """A view of its memory."""
        return np.frombuffer(self, np.uint8)  # type: ignore[call-overload]

    def unused_spans(self) -> Iterable[Span]:
        """The bytes that a copy may leave at zero."""
        return ()

    def __deepcopy__(self, memo: dict[int, Any]) -> Any:
        if self._b_base_ is not None:
            holder, name, index = self._place()
            return _part(copy.deepcopy(holder, memo), name, index)
        return _restore(type(self), self._used_bytes())

    def __reduce__(self) -> tuple[Any, ...]:
        if self._b_base_ is not None:
            return _part, self._place()
        return _restore, (type(self), [(start, bytes(data)) for start, data in self._used_bytes()])

    def _place(self) -> tuple[Any, str, int | None]:
        """The record that holds this one, the field, and the index if that field is an array."""
        holder: Any = self._b_base_
        if isinstance(holder, MemoryRecord):
            return holder, _field_names(type(holder))[ctypes.addressof(self) - ctypes.addressof(holder)], None
        array, holder = holder, holder._b_base_
        start = ctypes.addressof(array)
        name = _field_names(holder.__class__)[start - ctypes.addressof(holder)]
        return holder, name, (ctypes.addressof(self) - start) // ctypes.sizeof(self)

    def _used_bytes(self) -> list[tuple[int, memoryview]]:
        memory, used, start = self.as_bytes().data, [], 0
        for gap_start, gap_end in [*sorted(self.unused_spans()), (len(memory), len(memory))]:
            if start < gap_start:
                used.append((start, memory[start:gap_start]))
            start = max(start, gap_end)
        return used


def span_of(cls: type[MemoryRecord], name: str, first: int = 0, end: int | None = None) -> Span:
    """The bytes of an array field's items, from `first` up to `end` or to the last."""
    array: Any = next(field[1] for field in cls._fields_ if field[0] == name)
    offset, size = getattr(cls, name).offset, ctypes.sizeof(array._type_)
    return offset + first * size, offset + (array._length_ if end is None else end) * size


def _part(holder: MemoryRecord, name: str, index: int | None) -> MemoryRecord:
    return getattr(holder, name) if index is None else getattr(holder, name)[index]


def _restore(cls: type[R], used: Iterable[tuple[int, bytes | memoryview]]) -> R:
    restored = cls.allocate()
    memory = restored.as_bytes().data
    for start, data in used:
        memory[start : start + len(data)] = data
    return restored


@functools.cache
def _field_names(cls: type[MemoryRecord]) -> dict[int, str]:
    """By offset."""
    return {getattr(cls, name).offset: name for name, *_ in cls._fields_}


class Array(Protocol[Item]):
    """A field of fixed shape. A kernel indexes a grid as `[y, x]`; Python uses the NumPy view of it."""

    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...

    @overload
    def __getitem__(self, index: int | tuple[int, ...]) -> Item: ...

    def __setitem__(self, index: Any, item: Item) -> None: ...


def dtype_of(kind: Any) -> np.dtype:
    """The NumPy type of a record or of one of its fields."""
    if issubclass(kind, MemoryRecord):
        names, kinds = zip(*kind._fields_, strict=True)
        offsets = [getattr(kind, name).offset for name in names]
        layout = {"names": names, "formats": list(map(dtype_of, kinds)), "offsets": offsets}
        return np.dtype({**layout, "itemsize": ctypes.sizeof(kind)}, align=True)  # type: ignore[call-overload]
    shape = []
    while issubclass(kind, ctypes.Array):
        shape.append(kind._length_)
        kind = kind._type_
    return np.dtype((dtype_of(kind), tuple(shape))) if shape else np.dtype(kind)


def record(cls: type[R]) -> type[R]:
    """Lays out a class's annotated fields. `Annotated[Array[Item], 2, 3]` is an array of that shape."""
    cls._fields_ = [(name, _layout(kind)) for name, kind in inspect.get_annotations(cls).items()]
    return cls


def _layout(kind: Any) -> Any:
    if typing.get_origin(kind) is not Annotated:
        return SCALARS.get(kind, kind)
    declared, *details = typing.get_args(kind)
    if not isinstance(details[0], int):
        return details[0]
    layout = _layout(typing.get_args(declared)[0])
    for size in reversed(details):
        layout *= size
    return layout
