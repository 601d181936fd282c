"""What a bot asks the networks during a game. Any python-sc2 bot can use it: see docs/models.md."""

from collections.abc import Mapping
from pathlib import Path
from typing import cast

import numpy as np
import torch
from numpy.typing import NDArray
from s2clientprotocol import sc2api_pb2
from scipy.special import expit

from ..dataset.catalog import RACES
from ..dataset.features import Follower
from ..dataset.live.observer import Observer
from ..dataset.record import MOST_LOOPS, STAT_LOOPS, Kind, Record
from ..gamedata.units import Race
from .legal import Rules
from .network import Compact, Wiring
from .weights import WIN, Model, build_name, load_models


class Stream:
    """A network's way through one game. Each row costs the same, however many came before."""

    def __init__(self, model: Model) -> None:
        self._wiring, self._state = Wiring(cast(Compact, model.network)), model.network.blank_state(1)

    def feed(self, rows: NDArray[np.float32], *, ask: bool = False) -> NDArray[np.float32]:
        """The logits of these next rows, which it remembers. With `ask`, only the last one's, which it forgets."""
        threads = torch.get_num_threads()
        torch.set_num_threads(1)  # A row is too little to share out, and idle threads would spin on the game's cores.
        try:
            with torch.inference_mode():
                encoded, states = self._wiring.read(torch.from_numpy(rows[:, None]), self._state)
                if not ask:
                    self._state = states[-1]
                    return self._wiring.answer(encoded, states).numpy()[:, 0]
                if len(rows) > 1:
                    self._state = states[-2]
                return self._wiring.answer(encoded[-1], states[-1]).numpy()
        finally:
            torch.set_num_threads(threads)


def ranked(model: Model, logits: NDArray[np.float32], allowed: NDArray[np.bool_]) -> list[tuple[str, float]]:
    """The allowed actions, likeliest first, with probabilities that add up to 1."""
    places = (-logits).argsort(kind="stable")
    places = places[allowed[places]]
    odds = np.exp(logits[places] - logits[places[:1]])
    return list(zip(map(model.actions.__getitem__, places.tolist()), (odds / odds.sum()).tolist(), strict=True))


class WinAdvice:
    """Follows one growing record with a win network."""

    def __init__(self, model: Model, record: Record) -> None:
        self.chance = 0.5
        self._columns, self._stream, self._follower = model.columns, Stream(model), Follower(record, model.columns)
        self._next_loop = STAT_LOOPS

    def update(self, record: Record) -> bool:
        """Whether there was a new report of the economy to move `chance`."""
        if not len(record.stat_loops) or record.stat_loops[-1] < self._next_loop:
            return False
        loops = record.stat_loops[record.stat_loops.searchsorted(np.int32(self._next_loop)) :].astype(np.int64)
        logits = self._stream.feed(self._columns.scaled(self._follower.figures(record, loops)))
        self.chance, self._next_loop = float(expit(logits[-1, 0])), int(loops[-1]) + 1
        return True


class BuildAdvice:
    """Follows one growing record with a build network. As in training, it remembers a row for each start."""

    def __init__(self, model: Model, record: Record) -> None:
        self.next_builds: list[tuple[str, float]] = []
        self._model, self._stream, self._rules = model, Stream(model), Rules(model.actions, model.columns)
        self._follower = Follower(record, self._rules.columns)
        self._loop, self._events_read, self._starts_read = -1, 0, 0

    def update(self, record: Record) -> bool:
        """Whether the record had moved on, and so `next_builds` with it."""
        if record.loops == self._loop:
            return False
        new = record.events[self._events_read :]
        loops = np.concatenate([new["loop"][new["kind"] == Kind.STARTED.value] - 1, [record.loops]], dtype=np.int64)
        starts = np.arange(self._starts_read, self._starts_read + len(loops))
        self._loop, self._events_read, self._starts_read = record.loops, len(record.events), starts[-1]
        rows = self._rules.columns.scaled(self._follower.figures(record, loops, starts))
        logits = self._stream.feed(rows[:, : len(self._model.columns)], ask=True)[0]
        self.next_builds = ranked(self._model, logits, self._rules.allowed(rows[-1]))
        return True


class Advisor:
    """Call `start` for each game and `observe` on every step. The networks run only when they are asked."""

    def __init__(self, win: Model, builds: Mapping[Race, Model]) -> None:
        self._win_model, self._build_models = win, builds
        self._observer: Observer | None = None
        self._forget()

    def _forget(self) -> None:
        self.queries = 0
        """How many answers the networks have computed in this game."""
        self._has_observed = False
        self._win: WinAdvice | None = None
        self._build: BuildAdvice | None = None

    @classmethod
    def load(cls, folder: Path | str | None = None) -> "Advisor":
        """With the shipped networks, or with those that `carl train` wrote to a folder in their place."""
        win, *builds = load_models([WIN, *map(build_name, RACES)], folder)
        return cls(win, dict(zip(RACES, builds, strict=True)))

    def start(self, game_info: sc2api_pb2.ResponseGameInfo, player_id: int | None = None) -> None:
        """Begin a game. The observations name the player too, so `player_id` may be left out."""
        self._observer = Observer(game_info)
        self._forget()

    def observe(self, observation: sc2api_pb2.ResponseObservation) -> None:
        if self._observer is None:
            raise RuntimeError("call Advisor.start(game_info) before Advisor.observe")
        self._observer.observe(observation)
        self._has_observed = self._has_observed or observation.observation.game_loop <= MOST_LOOPS

    @property
    def win_probability(self) -> float:
        """It moves with each report of the economy, every 160 loops, and is 0.5 before the first."""
        if (record := self._record()) is None:
            return 0.5
        self._win = self._win or WinAdvice(self._win_model, record)
        self.queries += self._win.update(record)
        return self._win.chance

    def next_builds(self) -> list[tuple[str, float]]:
        """What a strong player would start, if they started something now: of what is legal, likeliest first."""
        if (record := self._record()) is None or record.race not in self._build_models:
            return []
        self._build = self._build or BuildAdvice(self._build_models[record.race], record)
        self.queries += self._build.update(record)
        return list(self._build.next_builds)

    def _record(self) -> Record | None:
        return self._observer.record() if self._observer and self._has_observed else None
