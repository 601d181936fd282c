"""A learning curve: one learner's run of trials on one task."""

from dataclasses import dataclass, field

from ...common.digests import SHORT, text_digest
from ...learning.cases.contents import Library
from ..engines.choice import EngineChoice
from ..players import Carl, Computer
from .learners import Learner
from .scenario import ScenarioVariant
from .trial import Trial


@dataclass(frozen=True)
class FullGames:
    bot: Carl
    opponent: Computer


@dataclass(frozen=True)
class TransferTask:
    """The paper's task: a map, and what is played on it."""

    engine_choice: EngineChoice
    game: ScenarioVariant | FullGames

    @property
    def name(self) -> str:
        is_varied = self.game in (ScenarioVariant.MIRRORED, ScenarioVariant.LARGER)
        return f"{self.engine_choice.map_name}, {self.game}" if is_varied else self.engine_choice.map_name


@dataclass(frozen=True)
class Curve:
    task: TransferTask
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
        choice, source = self.task.engine_choice, self.source and self.source.key
        place = repr(choice.installation is None), repr(choice.map_path), _spelling_in_keys(self.task.game)
        played = map(repr, (self.learner, self.trials, self.seed, self.run, source, self.shuffled))
        return text_digest(f"({', '.join((*place, *played))})")[:SHORT]

    def seed_for(self, *purpose: object) -> int:
        """The same for every learner and source in a run, so that T and T/S meet the same opponents."""
        return int(text_digest(repr((self.seed, self.run, self.task.name, *purpose)))[:8], 16) >> 1


@dataclass(frozen=True)
class CurveProgress:
    """How far a curve has come."""

    trials: tuple[Trial, ...] = ()
    library: Library | None = None
    engine: str = ""
    errors: int = 0
    """Exceptions that the bot survived."""
    seconds: dict[str, float] = field(default_factory=dict)
    """The time that its steps took in the bot, in python-sc2, and in the engine and the opponent."""


def _spelling_in_keys(game: ScenarioVariant | FullGames) -> str:
    """A key names a stored file, so this text is fixed, whatever the classes are called."""
    if isinstance(game, ScenarioVariant):
        return f"<Layout.{game.name}: {game.value!r}>"
    opponent = f"Computer(race={game.opponent.race!r}, difficulty={game.opponent.difficulty!r})"
    return f"FullGames(bot=Carl(race={game.bot.race!r}, name='CARL'), opponent={opponent})"
