"""A learning curve: one learner's run of trials on one task."""

from dataclasses import dataclass, field

from ...common.digests import SHORT, text_digest
from ...gamedata.patch_files import LADDER_PATCH
from ...learning.cases.contents import Library
from ..engines.choice import EngineChoice
from ..players import Carl, Computer
from ..scenarios.files import SHIPPED, read_scenario
from ..scenarios.scenario import Scenario
from .learner_file import CustomLearner
from .learners import Learner
from .trial import Trial

TERRITORY = read_scenario(SHIPPED / "territory.toml")
LEVELS = {level: read_scenario(SHIPPED / f"territory-level-{level}.toml") for level in (3, 4)}
PAPER_LABELS = {TERRITORY: "basic", LEVELS[3]: "mirrored", LEVELS[4]: "larger"}
"""What the paper's scenarios are called in results, seeds and the keys of stored curves."""


@dataclass(frozen=True)
class FullGames:
    bot: Carl
    opponent: Computer


@dataclass(frozen=True)
class TransferTask:
    """The paper's task: a map, and what is played on it."""

    engine_choice: EngineChoice
    game: Scenario | FullGames

    @property
    def name(self) -> str:
        label = PAPER_LABELS.get(self.game, self.game.name) if isinstance(self.game, Scenario) else "basic"
        return self.engine_choice.map_name if label == "basic" else f"{self.engine_choice.map_name}, {label}"

    @property
    def is_scored_by_p(self) -> bool:
        return not isinstance(self.game, Scenario) or dict(self.game.score) == dict(TERRITORY.score)

    def seed_for(self, seed: int, run: int, *purpose: object) -> int:
        """The same for every learner and source in a run, so that T and T/S meet the same opponents."""
        return int(text_digest(repr((seed, run, self.name, *purpose)))[:8], 16) >> 1


@dataclass(frozen=True)
class Curve:
    task: TransferTask
    learner: Learner | CustomLearner
    trials: int
    seed: int
    run: int
    source: "Curve | None" = None
    """The curve with whose last library, or learner, this one starts."""
    shuffled: bool = False
    """Whether the source's utilities are dealt out at random, as a control."""

    @property
    def key(self) -> str:
        """What makes two curves the same curve."""
        choice, source = self.task.engine_choice, self.source and self.source.key
        place = repr(choice.installation is None), repr(choice.map_path), _spelling_in_keys(self.task.game)
        played = map(repr, (self.learner, self.trials, self.seed, self.run, source, self.shuffled))
        patch = () if choice.patch is LADDER_PATCH else (choice.patch.source,)
        return text_digest(f"({', '.join((*place, *played, *patch))})")[:SHORT]

    def seed_for(self, *purpose: object) -> int:
        return self.task.seed_for(self.seed, self.run, *purpose)


@dataclass(frozen=True)
class CurveProgress:
    """How far a curve has come."""

    trials: tuple[Trial, ...] = ()
    libraries: tuple[Library, ...] = ()
    """The tactics', and in a full game the options'."""
    engine: str = ""
    errors: int = 0
    """Exceptions that the bot survived."""
    seconds: dict[str, float] = field(default_factory=dict)
    """The time that its steps took in the bot, in python-sc2, and in the engine and the opponent."""
    learner_state: bytes | None = None
    """A custom learner, pickled."""


def _spelling_in_keys(game: Scenario | FullGames) -> str:
    """A key names a stored file, so this text is fixed, whatever the classes are called."""
    if isinstance(game, Scenario):
        label = PAPER_LABELS.get(game)
        return f"<Layout.{label.upper()}: {label!r}>" if label else f"Scenario({game.name!r}, {game.digest})"
    opponent = f"Computer(race={game.opponent.race!r}, difficulty={game.opponent.difficulty!r})"
    return f"FullGames(bot=Carl(race={game.bot.race!r}, name='CARL'), opponent={opponent})"
