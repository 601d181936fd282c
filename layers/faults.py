"""A fault in one behaviour must not end the game."""

import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)


class Faults:
    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        """By the name of the part that failed."""
        self.total = 0

    @contextmanager
    def survive(self, part: str) -> Iterator[None]:
        try:
            yield
        except Exception:
            self.note(part)

    def note(self, part: str) -> None:
        """Count the exception that is being handled. Only a part's first is logged."""
        if not self.counts[part]:
            logger.exception("%s failed. Play goes on, and its further faults are only counted.", part)
        self.counts[part] += 1
        self.total += 1


def name_of(part: object) -> str:
    return getattr(part, "__name__", type(part).__name__)
