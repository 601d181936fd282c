"""What a check finds."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    rule: str
    problem: str
    remedy: str
    fatal: bool = True
    """Whether it fails the check. If not, it is a warning."""


def warning(rule: str, problem: str, remedy: str) -> Finding:
    return Finding(rule, problem, remedy, fatal=False)


def some(names: list[str], most: int = 3) -> str:
    """The first few names, and a count of the rest."""
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
