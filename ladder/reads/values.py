"""What an expression may be. A value is a set of possibilities, and an empty one is not known."""

import itertools
import posixpath
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass

Value = frozenset[Hashable]
NOTHING: Value = frozenset()
MOST_POSSIBILITIES = 512

# A path is text with forward slashes. Private characters stand for what is not plain text.
UNKNOWN = "\ue000"
"""A part that is computed as the bot plays."""
STAR = "\ue001"
EVERY_FOLDER = STAR * 2
WILDCARDS = {"*": STAR, "?": "\ue002", "[": "\ue003"}
"""Those of a pattern that the bot itself lists a folder with."""
ABOVE = "/\ue004"
TOP = ABOVE * 8
"""The top of the zip, wherever that is unpacked, with room for the folders above it."""


@dataclass(frozen=True)
class Dotted:
    """A module, or a name from a library."""

    name: str


@dataclass(frozen=True)
class Items:
    """A list, tuple, set or generator."""

    values: tuple[Value, ...]
    ordered: bool = False
    """Whether each is known by its place."""


@dataclass(frozen=True)
class DictValue:
    """A dict."""

    rows: tuple[tuple[Value, Value], ...]


def one(possibility: Hashable) -> Value:
    return frozenset([possibility])


def either(values: Iterable[Value]) -> Value:
    joined = NOTHING.union(*values)
    return joined if len(joined) <= MOST_POSSIBILITIES else NOTHING


def many(value: Value) -> Value:
    """A collection of such values."""
    return one(Items((value,))) if value else NOTHING


def row(*values: Value) -> Value:
    return one(Items(values, ordered=True)) if any(values) else NOTHING


def texts(value: Value) -> list[str]:
    return [each for each in value if isinstance(each, str)]


def combined(function: Callable[..., str], *values: Value) -> Value:
    """The function's result for each choice among the texts."""
    choices = list(
        itertools.islice(itertools.product(*(texts(each) or [UNKNOWN] for each in values)), MOST_POSSIBILITIES + 1)
    )
    if len(choices) > MOST_POSSIBILITIES:
        choices = [tuple(known[0] if len(known := texts(each)) == 1 else UNKNOWN for each in values)]
    results = (function(*choice) for choice in choices)
    return frozenset(text for text in results if len(text) < 1000 and (not text or text.strip(UNKNOWN)))


def joined(*values: Value) -> Value:
    return combined(posixpath.join, *values)


def spliced(*values: Value) -> Value:
    return combined(lambda *parts: "".join(parts), *values)


def printed(value: Value) -> Value:
    """As text. Where it may be something else, that is not known."""
    return frozenset(str(each) if isinstance(each, str | int) else UNKNOWN for each in value)


def elements(value: Value) -> Value:
    """What a loop over it gives."""
    found = [item for each in value if isinstance(each, Items) for item in each.values]
    return either(found + [key for each in value if isinstance(each, DictValue) for key, _ in each.rows])


def item(value: Value, index: Value) -> Value:
    """`value[index]`. An index that is not known may be any."""
    found: list[Value] = []
    is_known = bool(index) and all(isinstance(each, str | int) and UNKNOWN not in str(each) for each in index)
    for each in value:
        if isinstance(each, DictValue):
            found += [held for key, held in each.rows if not (is_known and key) or key & index]
        elif isinstance(each, Items):
            places = enumerate(each.values)
            found += [
                held for at, held in places if not (is_known and each.ordered) or index & {at, at - len(each.values)}
            ]
    return either(found)
