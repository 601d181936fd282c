"""All that a case file holds, as plain values."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from ...common.immutable import Immutable
from .task import Task

Saves = Mapping[str, int]
"""A version vector: by the id of each game or other source of learning, how many of its saves are included."""


@dataclass(frozen=True)
class Case:
    state: tuple[float, ...]
    utilities: tuple[float, ...]
    origin_engine: str
    origin_map: str
    evidence: tuple[float, ...] | None = None
    """For each action. None counts as one outcome each."""
    unmeasured: tuple[int, ...] = ()
    """The features that the bot gained after this case was learned. Their values in `state` mean nothing."""

    @property
    def weights(self) -> tuple[float, ...]:
        return self.evidence or (1.0,) * len(self.utilities)


@dataclass(frozen=True)
class Revision:
    """What one game, or several, added to a library."""

    saves: Saves
    trials: int
    decisions: int
    changes: bytes
    """As `history.packed` gives them. Only a merge needs to unpack them."""


@dataclass(frozen=True)
class Library:
    engine: str
    task: Task
    trials: int
    decisions: int
    cases: tuple[Case, ...]
    saves: Saves | None = field(default=None, compare=False)
    """All that it has learned from. None if that was not recorded."""
    revisions: tuple[Revision, ...] = field(default=(), compare=False)
    """Those that can still be told apart. The rest of `saves` accounts for the rest of the library."""

    def summary(self) -> dict[str, Any]:
        """Its size, where its cases came from, and in how many of them each action has the single best utility."""
        actions = self.task.actions
        tops = ((max(case.utilities), case.utilities) for case in self.cases)
        best = Counter(actions[row.index(top)] for top, row in tops if row.count(top) == 1)
        return {
            "engine": self.engine,
            **{name: value for name, value in asdict(self.task).items() if name != "bot"},
            "trials": self.trials,
            "cases": len(self.cases),
            "best_action": dict(best.most_common()),
            "origins": dict(Counter(f"{case.origin_map} ({case.origin_engine})" for case in self.cases).most_common()),
        }


@dataclass(frozen=True)
class PlayedGame(Immutable):
    engine: str
    map: str
    opponent: str
    matchup: str
    opening: str
    result: str | None
    bot: str = ""
    ids: tuple[str, ...] = field(default=(), compare=False)
    """Its id. A game from files that kept no ids has one for each of those files."""


@dataclass(frozen=True)
class Contents:
    libraries: tuple[Library, ...]
    games: tuple[PlayedGame, ...]
    losses: tuple[str, ...] = field(default=(), compare=False)
    """What could not be read."""

    @property
    def case_count(self) -> int:
        return sum(len(library.cases) for library in self.libraries)

    @property
    def lost(self) -> str:
        return ", ".join(self.losses)
