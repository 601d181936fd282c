"""What lets `copy.deepcopy` and pickle work on a game, and keeps them quick."""

import copy
import copyreg
import functools
from collections.abc import Mapping
from typing import Any, ClassVar, Self


class Copyable:
    """A copy leaves out each `cached_property`, and works it out again when it is first used.

    Keep every NumPy view of the world in one: a copied view would be an array of its own, which no kernel writes to.
    """

    shallow: ClassVar[tuple[str, ...]] = ()
    """The attributes whose items never change. `deepcopy` would take microseconds over each item."""

    def __getstate__(self) -> dict[str, Any]:
        derived = _cached_properties(type(self))  # type: ignore[arg-type]
        return {name: value for name, value in vars(self).items() if name not in derived}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        for name, value in self.__getstate__().items():
            if name in self.shallow and id(value) not in memo:
                memo[id(value)] = copy.copy(value)
            setattr(twin, name, copy.deepcopy(value, memo))
        return twin


def share_rows(table: Mapping[Any, Any]) -> None:
    """Make a copied or unpickled row of this table the table's own row, so that `is` still compares rows."""
    row_type = type(next(iter(table.values())))
    keys = {id(row): key for key, row in table.items()}
    _TABLES[row_type] = table
    copyreg.pickle(row_type, lambda row: (_row, (row_type, keys[id(row)])) if id(row) in keys else row.__reduce_ex__(2))


_TABLES: dict[type, Mapping[Any, Any]] = {}


def _row(row_type: type, key: Any) -> Any:
    return _TABLES[row_type][key]


@functools.cache
def _cached_properties(cls: type) -> frozenset[str]:
    return frozenset(name for name in dir(cls) if isinstance(getattr(cls, name), functools.cached_property))
