"""Many branched games, in parallel and resumably."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

from sc2.data import Race

from ...bot.agent import Agent
from ...bot.carl_bot import CarlBot
from ...common.bot_loading import load_bot_class
from ...common.digests import file_digest, short_digest
from ...common.engines import SIMULATOR
from ...common.errors import InputError
from ...common.executor import Pool
from ...common.journal import ANOTHER_FOLDER, appending_journal, make_journal_folder
from ...common.names import choose
from ...gamedata import units
from ...layers.decision_points import TACTIC
from ...layers.strategic.early_attack import EARLY_ATTACK
from ...layers.strategic.openings import openings_for
from ...layers.tactical.learner import OUR_TACTICS
from ...learning.advice import Advisor
from ...learning.cases.store import CaseStore
from ..built_in import make_agent
from ..external.bot_files import locate_bot
from ..local_game import AgentPlayer, LocalGame
from ..players import Carl, ExternalBot, read_bot, read_race
from ..practice.drawing import RACES
from .branching import branched
from .moments import BranchedGame, read_games

OTHER_RACE_SHARE = 0.3
NO_BOT = "Only its `parts` play here, so `view.bot` and `scene.bot` are None"


@cache
def bot_class(bot: ExternalBot | None) -> type[CarlBot]:
    if bot is None:
        return CarlBot
    if not bot.path.exists():
        raise InputError(f"there is no {bot.path}; give the file of your bot")
    kind: type[Any] = load_bot_class(*locate_bot(bot.path), bot.class_name) if bot.class_name else object
    if not issubclass(kind, CarlBot) or kind.parts.commander:
        raise InputError(f"{bot.name} has no cases to train; give a subclass of CarlBot with no `commander`")
    return kind


def read_decisions(typed: Sequence[str], bot: ExternalBot | None) -> tuple[str, ...]:
    """By default the options, and the tactics if the bot has any of its own. Among CARL's a branch gains nothing."""
    parts = bot_class(bot).parts
    options = (EARLY_ATTACK, *(() if parts.choose_operation else parts.enabled_operations()))
    if typed:
        return tuple(choose("decision", name, {known: known for known in (TACTIC, *options)}) for name in typed)
    return options if dict(parts.tactics) == OUR_TACTICS else (TACTIC, *options)


@dataclass(frozen=True)
class Training:
    bot: ExternalBot | None
    """None for CARL."""
    races: Sequence[Race]
    decisions: Sequence[str]
    maps: Sequence[str]
    patch: str | None = None

    @classmethod
    def typed(
        cls, bot: str | None, races: Sequence[str], decisions: Sequence[str], maps: Sequence[str], patch: str | None
    ) -> Self:
        """From the command line. With no race named, the bot plays each."""
        own = read_bot(bot, Race.Random) if bot else None
        named = [own.race] if own and own.race != Race.Random else list(map(read_race, races))
        played = [race for race in RACES if not named or race in named or Race.Random in named]
        for race in played:
            openings_for(units.Race[race.name.upper()], bot_class(own).parts.openings)
        return cls(own, played, read_decisions(decisions, own), maps, patch)

    @property
    def library_name(self) -> str:
        return bot_class(self.bot).class_library_name()

    @property
    def setup(self) -> str:
        code = file_digest(self.bot.path) if self.bot else ""
        races, maps = (race.name for race in self.races), (Path(each).name for each in self.maps)
        return short_digest((code, *races, *sorted(self.decisions), *maps, self.patch or ""))

    def play(self, seed: int) -> BranchedGame:
        """The bot meets itself, and both sides are branched. For a race that it does not play, CARL stands in."""
        dice, race = random.Random(f"opponent {seed}"), self.races[seed % len(self.races)]
        other = dice.choice([each for each in RACES if each != race]) if dice.random() < OTHER_RACE_SHARE else race
        second = self._agent(seed + 1) if other in self.races else make_agent(Carl(other), seed + 1)
        players = AgentPlayer(race, self._agent(seed)), AgentPlayer(other, second)
        game = LocalGame(dice.choice(self.maps), *players, seed, patch=self.patch)
        trained = (1, 2) if other in self.races else (1,)
        moments = tuple(branched(game, trained, self.decisions, seed))
        if any(game.agents[player].report.errors for player in trained):
            raise InputError(f"the bot raised errors in the game of seed {seed}; mend what the log shows. {NO_BOT}")
        return BranchedGame(seed, self.library_name, self.setup, game.simulation.game.map.name, moments)

    def _agent(self, seed: int) -> Agent:
        """It starts from the shipped cases, so that a game is the same on any worker and in any run."""
        parts, cases = bot_class(self.bot).parts, CaseStore(engine=SIMULATOR)
        return Agent(parts, cases=cases, advisor=Advisor.load(), seed=seed, library_name=self.library_name)


def practise_branches(path: Path, seeds: range, training: Training, pool: Pool) -> Iterator[int]:
    """Adds to the file the games of those seeds that it lacks. Yields how many of the seeds are done."""
    make_journal_folder(path.parent)
    played = read_games(path) if path.exists() else []
    if other := next((game for game in played if game.bot != training.library_name), None):
        raise InputError(f"{path} holds the branches of {other.bot or 'CARL'}; {ANOTHER_FOLDER}")
    if any(game.setup != training.setup for game in played):
        raise InputError(f"{path} was played with other code, races, decisions, maps or patch; {ANOTHER_FOLDER}")
    waiting = sorted(set(seeds) - {game.seed for game in played})
    with appending_journal(path) as file:
        for done, game in enumerate(pool.map(training.play, waiting), len(seeds) - len(waiting) + 1):
            file.write(game.line())
            yield done
