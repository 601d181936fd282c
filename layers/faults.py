"""A fault in one behaviour must not end the game."""

import logging
from collections import Counter

logger = logging.getLogger(__name__)


class Faults:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        """By the name of the part that failed."""
        self.total = 0

    def survive(self, part: str) -> "_Survival":
        """A block in which an exception is noted, and goes no further."""
        return _Survival(self, part)

    def note(self, part: str) -> None:
        """Count the exception that is being handled. Only a part's first is logged."""
        if not self.counts[part]:
            logger.exception("%s failed. Play goes on, and its further faults are only counted.", part)
        self.counts[part] += 1
        self.total += 1


class _Survival:
    """`contextlib.contextmanager` costs four times as much, and there are a dozen of these in a step."""

    __slots__ = ("_faults", "_part")

    def __init__(self, faults: Faults, part: str) -> None:
        self._faults, self._part = faults, part

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        if isinstance(error, Exception):
            self._faults.note(self._part)
            return True
        return False


def name_of(part: object) -> str:
    return getattr(part, "__name__", type(part).__name__)
