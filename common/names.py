"""Names and paths as people type them."""

import difflib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

from .errors import InputError

T = TypeVar("T")

MOST_CHOICES_LISTED = 12


def fold(name: str) -> str:
    """The name without case, spaces or punctuation, so that `Very Hard` equals `veryhard`."""
    return "".join(filter(str.isalnum, name.casefold()))


def choose(kind: str, typed: str, choices: Mapping[str, T]) -> T:
    """The choice that `typed` names, or an InputError that gives the nearest ones."""
    names = {fold(name): name for name in choices}
    if fold(typed) in names:
        return choices[names[fold(typed)]]
    if len(names) <= MOST_CHOICES_LISTED:
        raise InputError(f"unknown {kind} {typed!r}; choose from: {', '.join(choices)}")
    nearest = difflib.get_close_matches(fold(typed), names, n=3, cutoff=0)
    raise InputError(f"unknown {kind} {typed!r}; the nearest are: {', '.join(names[name] for name in nearest)}")


def expanded(path: Path | str) -> Path:
    """With `~` as a shell reads it: `~name` stays as it is where there is no such user, and Path.expanduser raises."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
