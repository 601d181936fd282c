"""Records declared once, for three readers.

A record is a ctypes structure, so Python reads `unit.x` as a plain float. NumPy derives a structured type from it,
which gives columns (`table["x"]`), and numba compiles against that type, so a kernel reads the same `unit.x`.
"""

import ctypes
import inspect
import typing
from typing import Annotated, Any, Protocol, TypeVar, overload

import numpy as np

R = TypeVar("R", bound="Record")
Item = TypeVar("Item")

SCALARS = {bool: ctypes.c_bool, int: ctypes.c_int32, float: ctypes.c_double}

Byte = Annotated[int, ctypes.c_uint8]
Short = Annotated[int, ctypes.c_int16]
Long = Annotated[int, ctypes.c_int64]


class Record(ctypes.Structure):
    """Base of the records. Assigning one to a field copies it."""

    __slots__ = ()
    __hash__ = object.__hash__

    @property
    def data(self) -> "Record":
        """Where numba looks for a record's bytes."""
        return self


class Array(Protocol[Item]):
    """A field of fixed shape. A kernel indexes a grid as `[y, x]`; Python uses the NumPy view of it."""

    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...

    @overload
    def __getitem__(self, index: int | tuple[int, ...]) -> Item: ...

    def __setitem__(self, index: Any, item: Item) -> None: ...


def dtype_of(kind: Any) -> np.dtype:
    """The NumPy type of a record or of one of its fields."""
    if issubclass(kind, Record):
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
