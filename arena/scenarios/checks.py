"""Checks the values of a scenario, whether they come from Python or from TOML, and says where a mistake is."""

import dataclasses
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import Enum
from numbers import Real
from typing import Any, TypeVar

from ...common.errors import InputError
from ...common.names import choose

T = TypeVar("T")
Key = str | int
Amount = float | tuple[float, float]
"""A number, or the least and the most of one that is drawn from the seed."""


class ScenarioError(InputError):
    """A mistake, with the keys and list indexes that lead to it."""

    def __init__(self, cause: str, path: tuple[Key, ...] = ()) -> None:
        where = "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in path).lstrip(".")
        super().__init__(f"{where}: {cause}" if where else cause)
        self.cause, self.path = cause, path


@contextmanager
def inside(*keys: Key) -> Iterator[None]:
    """An InputError in the block is about what lies under these keys."""
    try:
        yield
    except ScenarioError as error:
        raise ScenarioError(error.cause, (*keys, *error.path)) from None
    except InputError as error:
        raise ScenarioError(str(error), keys) from None


def check_fields(instance: object, **checks: Callable[[Any], object]) -> None:
    """Put each field of a frozen dataclass into the one form that its check returns."""
    for name, check in checks.items():
        with inside(name):
            object.__setattr__(instance, name, check(getattr(instance, name)))


def built(kind: type[T], given: object) -> T:
    """The dataclass itself, or one made from a table of its fields."""
    if isinstance(given, kind):
        return given
    fields = {field.name: field for field in dataclasses.fields(kind) if field.init}  # type: ignore[arg-type]
    if not isinstance(given, Mapping):
        raise InputError(f"{given!r} is not a table; write one with keys from: {', '.join(fields)}")
    values = {}
    for typed, value in given.items():
        with inside(typed):
            if (name := choose("key", str(typed), fields).name) in values:
                raise InputError("it is given twice; keep one")
            values[name] = value
    for name, field in fields.items():
        if name not in values and field.default is field.default_factory is dataclasses.MISSING:
            raise InputError(f"`{name}` is missing; add it")
    return kind(**values)


def is_list(given: object) -> bool:
    return isinstance(given, Sequence) and not isinstance(given, str)


def is_number(given: Any) -> bool:
    """Infinity and NaN are, and fail each check of a range."""
    return isinstance(given, Real) and not isinstance(given, bool)


def is_pair(given: Any) -> bool:
    return is_list(given) and len(given) == 2 and all(map(is_number, given))


def each(given: Any, check: Callable[[Any], T]) -> tuple[T, ...]:
    """One value stands for a list of one."""
    checked = []
    for index, one in enumerate(given if is_list(given) else [given]):
        with inside(*([index] if is_list(given) else [])):
            checked.append(check(one))
    return tuple(checked)


def optional(check: Callable[[Any], T]) -> Callable[[Any], T | None]:
    return lambda given: None if given is None else check(given)


def text(given: object) -> str:
    """python-sc2's ids and races go by their names."""
    if isinstance(given, Enum):
        return given.name
    if not isinstance(given, str):
        raise InputError(f'{given!r} is not a name; write one in "quotes"')
    return given


def flag(given: object) -> bool:
    if not isinstance(given, bool):
        raise InputError(f"{given!r} is neither true nor false; write one of those, without quotes")
    return given


def number(given: Any, least: float, most: float, step: int = 0) -> float:
    """With a step, it must be a whole multiple of that."""
    if not is_number(given) or not least <= given <= most or (step and given % step):
        kind = {0: "a number", 1: "a whole number"}.get(step, f"a multiple of {step}")
        raise InputError(f"{given!r} is not allowed; give {kind} from {least:g} to {most:g}")
    return int(given) if step else float(given)


def amount(given: Any, least: float, most: float, step: int = 0) -> Amount:
    if not is_list(given):
        return number(given, least, most, step)
    ends = [number(end, least, most, step) for end in given]
    if len(ends) != 2 or ends[0] > ends[1]:
        raise InputError(f"{list(given)} is not a range; write [least, most], or one number")
    return ends[0], ends[1]


def draw(given: Amount, chance: random.Random) -> float:
    """A range of whole numbers gives a whole number. A single number takes nothing from `chance`."""
    if not isinstance(given, tuple):
        return given
    least, most = given
    return chance.randint(least, most) if isinstance(least, int) and isinstance(most, int) else chance.uniform(*given)


def largest(given: Amount) -> float:
    return given[1] if isinstance(given, tuple) else given
