"""What a bot asks the networks during a game. Any python-sc2 bot can use it: see docs/models.md."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from s2clientprotocol import sc2api_pb2
from scipy.special import expit

from ..common.immutable import Immutable
from ..dataset.catalog import NUMBER, RACES
from ..dataset.features import Follower
from ..dataset.live.observer import Observer
from ..dataset.record import MOST_LOOPS, STAT_LOOPS, Kind, PlayerRecord
from ..gamedata.units import Race
from .enemy import EnemyForecast
from .fights.model import FightModel
from .inference import Predictor, Vector


class WinAdvice:
    """Follows one growing record with a win network."""

    def __init__(self, predictor: Predictor, record: PlayerRecord) -> None:
        self.chance = 0.5
        self._logits: Vector | None = None
        self._predictor, self._state = predictor, predictor.blank_state
        self._follower = Follower(record, predictor.columns)
        self._next_loop = STAT_LOOPS

    def update(self, record: PlayerRecord) -> bool:
        """Whether there was a new report of the economy to move `chance`."""
        if not len(record.stat_loops) or record.stat_loops[-1] < self._next_loop:
            return False
        loops = record.stat_loops[record.stat_loops.searchsorted(np.int32(self._next_loop)) :].astype(np.int64)
        figures = self._follower.figures(record, loops)
        self._figures = figures[-1]
        for row in self._predictor.columns.scaled(figures):
            encoded, self._state = self._predictor.read(row, self._state)
        self._logits = self._predictor.logits(encoded, self._state)
        self.chance = float(expit(self._logits[0]))
        self._next_loop = int(loops[-1]) + 1
        return True

    def forecast(self, enemy_race: Race) -> EnemyForecast | None:
        if self._logits is None:
            return None
        names = self._predictor.columns.names
        counts = ((names[at].partition("known_")[2], float(self._figures[at])) for at in self._figures.nonzero()[0])
        return self._predictor.forecasts.read(
            self._logits, enemy_race, {name: n for name, n in counts if name in NUMBER}
        )


class BuildAdvice:
    """Follows one growing record with a build network. As in training, it remembers a row for each start."""

    def __init__(self, predictor: Predictor, record: PlayerRecord) -> None:
        self.next_builds: list[tuple[str, float]] = []
        self._predictor, self._state = predictor, predictor.blank_state
        self._follower = Follower(record, predictor.mask.columns)
        self._loop, self._events_read, self._starts_read = -1, 0, 0

    def update(self, record: PlayerRecord) -> bool:
        """Whether the record had moved on, and so `next_builds` with it."""
        if record.loops == self._loop:
            return False
        predictor, new = self._predictor, record.events[self._events_read :]
        loops = np.concatenate([new["loop"][new["kind"] == Kind.STARTED.value] - 1, [record.loops]], dtype=np.int64)
        starts = np.arange(self._starts_read, self._starts_read + len(loops))
        self._loop, self._events_read, self._starts_read = record.loops, len(record.events), int(starts[-1])
        *started, now = predictor.mask.columns.scaled(self._follower.figures(record, loops, starts))
        for row in started:
            _, self._state = predictor.read(row, self._state)
        logits = predictor.logits(*predictor.read(now, self._state))
        self.next_builds = predictor.ranked(logits, predictor.mask.allowed(now))
        return True


@dataclass(frozen=True)
class Models(Immutable):
    win: Predictor
    builds: Mapping[Race, Predictor]
    enemy: Predictor | None = None
    """A win network that estimates the enemy. It is `win` itself, if that was trained to."""
    fights: FightModel | None = None
    preferences: Mapping[str, float] = field(default_factory=dict)


class Advisor:
    """Call `start` for each game and `observe` on every step. The networks run only when they are asked.

    `copy.deepcopy` and pickle work at any time. A deep copy shares the networks.
    """

    def __init__(self, models: Models) -> None:
        self._models = models
        self.fights = models.fights
        """The fight model."""
        self.preferences = models.preferences
        """For each unit, the log of a factor on its share of the army."""
        self._observer: Observer | None = None
        self._forget()

    def _forget(self) -> None:
        self.queries = 0
        """How many answers the networks have computed in this game."""
        self._has_observed = False
        self._win: WinAdvice | None = None
        self._enemy: WinAdvice | None = None
        self._build: BuildAdvice | None = None

    @classmethod
    def load(cls, folder: Path | str | None = None) -> "Advisor":
        """With the shipped networks, or with those that `carl train` wrote to a folder in their place."""
        from .loading import advisors_models, shipped_models  # Only reading the files needs torch.

        return cls(advisors_models(folder) if folder else shipped_models())

    def start(
        self,
        game_info: sc2api_pb2.ResponseGameInfo,
        player_id: int | None = None,
        data: sc2api_pb2.ResponseData | None = None,
    ) -> None:
        """Begin a game. The observations name the player too, so `player_id` may be left out.

        With the game's `data`, it follows a patch or a map that has other ids than the ladder's.
        """
        self._observer = Observer(game_info, data=data)
        self._forget()

    def observe(self, observation: sc2api_pb2.ResponseObservation) -> None:
        """Take in an observation. Call it in every step."""
        if self._observer is None:
            raise RuntimeError("call Advisor.start(game_info) before Advisor.observe")
        self._observer.observe(observation)
        self._has_observed = self._has_observed or observation.observation.game_loop <= MOST_LOOPS

    @property
    def win_probability(self) -> float:
        """It moves with each report of the economy, every 160 loops, and is 0.5 before the first."""
        if (record := self._record()) is None:
            return 0.5
        self._win = self._win or WinAdvice(self._models.win, record)
        self.queries += self._win.update(record)
        return self._win.chance

    def enemy(self) -> EnemyForecast | None:
        """What the enemy has that we have not seen, and what it will make. None until we know its race."""
        record, network = self._record(), self._models.enemy
        if record is None or network is None or record.enemy_race not in RACES:
            return None
        if network is self._models.win:
            self._enemy = self._win = self._win or WinAdvice(network, record)
        self._enemy = self._enemy or WinAdvice(network, record)
        self.queries += self._enemy.update(record)
        return self._enemy.forecast(record.enemy_race)

    def next_builds(self) -> list[tuple[str, float]]:
        """What a strong player would start, if they started something now: of what is legal, likeliest first."""
        if (record := self._record()) is None or record.race not in self._models.builds:
            return []
        self._build = self._build or BuildAdvice(self._models.builds[record.race], record)
        self.queries += self._build.update(record)
        return list(self._build.next_builds)

    def _record(self) -> PlayerRecord | None:
        return self._observer.record() if self._observer and self._has_observed else None
