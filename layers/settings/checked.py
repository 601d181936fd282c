"""Refuses a setting that would otherwise fail at every step of a game."""

import math
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import ClassVar

from ...common.errors import InputError
from ...common.immutable import Immutable

Names = tuple[str, ...]


@dataclass(frozen=True)
class CheckedSettings(Immutable):
    DIVISORS: ClassVar[tuple[str, ...]] = ()
    """The settings that must be over 0."""

    def __post_init__(self) -> None:
        for field in fields(self):
            if wanted := _lack(getattr(self, field.name), field.type, field.default, field.name in self.DIVISORS):
                raise InputError(f"in {type(self).__name__}, `{field.name}` needs {wanted}")


def _lack(given: object, kind: object, default: object, is_divisor: bool) -> str | None:
    """What the setting needs, unless it is that."""
    if isinstance(kind, type) and issubclass(kind, CheckedSettings):
        return None if isinstance(given, kind) else f"a {kind.__name__}(...)"
    if kind == Names:
        is_names = isinstance(given, tuple | list | set | frozenset) and all(isinstance(one, str) for one in given)
        return None if is_names else "a tuple of names"
    if not _is_shaped_like(given, default):
        return f"numbers such as {default}" if isinstance(default, tuple) else "a number"
    if kind is int and not isinstance(given, Integral):
        return "a whole number"
    return "a number over 0" if is_divisor and isinstance(given, Real) and given <= 0 else None


def _is_shaped_like(given: object, default: object) -> bool:
    """A default is a number, a pair of numbers, or a curve, which has any number of pairs."""
    if not isinstance(default, tuple):
        return isinstance(given, Real) and not math.isnan(given)
    if not isinstance(given, tuple | list) or not given or not (len(given) == 2 or isinstance(default[0], tuple)):
        return False
    return all(_is_shaped_like(part, default[0]) for part in given)
