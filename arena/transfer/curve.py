"""A learning curve: one learner's run of trials on one field."""

import hashlib
from dataclasses import dataclass, field

from ...learning.cases.contents import Library
from ..engines.choice import EngineChoice
from ..players import Carl, Computer
from .learners import Learner
from .scenario import Layout
from .trial import Trial


@dataclass(frozen=True)
class FullGames:
    bot: Carl
    opponent: Computer


@dataclass(frozen=True)
class Field:
    """The paper's task: a map, and what is played on it."""

    venue: EngineChoice
    game: Layout | FullGames

    @property
    def name(self) -> str:
        is_varied = self.game in (Layout.MIRRORED, Layout.LARGER)
        return f"{self.venue.map_name}, {self.game}" if is_varied else self.venue.map_name


@dataclass(frozen=True)
class Curve:
    field: Field
    learner: Learner
    trials: int
    seed: int
    run: int
    source: "Curve | None" = None
    """The curve with whose last library this one starts."""
    shuffled: bool = False
    """Whether the source's utilities are dealt out at random, as a control."""

    @property
    def key(self) -> str:
        """What makes two curves the same curve."""
        engine = self.field.venue.installation is None
        played = (engine, self.field.venue.map_path, self.field.game, self.learner, self.trials, self.seed, self.run)
        return _digest(*played, self.source and self.source.key, self.shuffled).hex()[:16]

    def seed_for(self, *purpose: object) -> int:
        """The same for every learner and source in a run, so that T and T/S meet the same opponents."""
        return int.from_bytes(_digest(self.seed, self.run, self.field.name, *purpose)[:4]) >> 1


@dataclass(frozen=True)
class Progress:
    """How far a curve has come."""

    trials: tuple[Trial, ...] = ()
    library: Library | None = None
    engine: str = ""
    errors: int = 0
    """Exceptions that the bot survived."""
    seconds: dict[str, float] = field(default_factory=dict)
    """The time that its steps took in the bot, in python-sc2, and in the engine and the opponent."""


def _digest(*values: object) -> bytes:
    return hashlib.sha256(repr(values).encode()).digest()
