"""What CARL, or a bot built on it, is given before a game."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ...learning.cases.store import CaseStore


@dataclass(frozen=True)
class MatchContext:
    """Plain values, since it may go to another process."""

    cases: str | None
    engine: str
    map_name: str
    opponent: str
    seed: int

    def open_cases(self) -> "CaseStore":
        from ...learning.cases.store import CaseStore  # A bot that is not built on CARL need not load SQLAlchemy.

        path = Path(self.cases) if self.cases else None
        return CaseStore(path, engine=self.engine, map_name=self.map_name, opponent=self.opponent)
