"""What a bot asks the networks during a game. Any python-sc2 bot can use it: see docs/models.md."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from s2clientprotocol import sc2api_pb2
from scipy.special import expit, softmax

from dataset.catalog import RACES
from dataset.features import features
from dataset.live.observer import Observer
from dataset.record import STAT_LOOPS, Record
from dataset.sample import start_rows
from gamedata.units import Race
from learning.legal import Rules
from learning.weights import WIN, Model, build_name, load_models


class Stream:
    """A network's way through one game. Each row costs the same, however many came before."""

    def __init__(self, model: Model) -> None:
        self.model, self.rows_fed = model, 0
        self._state = model.network.blank_state(1)

    def feed(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        """The logits of these next rows, which it then remembers."""
        logits, self._state = self._run(rows)
        self.rows_fed += len(rows)
        return logits

    def peek(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        """The same, but they leave no trace."""
        return self._run(rows)[0]

    @torch.inference_mode()
    def _run(self, rows: NDArray[np.float32]) -> tuple[NDArray[np.float32], torch.Tensor]:
        """On one thread: a row is too little to share out, and idle threads would spin on the game's cores."""
        threads = torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            logits, state = self.model.network.forward(torch.from_numpy(rows[:, None]), self._state)
        finally:
            torch.set_num_threads(threads)
        return logits.numpy()[:, 0], state


def ranked(model: Model, logits: NDArray[np.float32], allowed: NDArray[np.bool_]) -> list[tuple[str, float]]:
    """The allowed actions, likeliest first, with probabilities that add up to 1."""
    places = np.flatnonzero(allowed)
    places = places[np.argsort(-logits[places], kind="stable")]
    chances = softmax(logits[places]).tolist() if len(places) else []
    return [(model.actions[place], chance) for place, chance in zip(places.tolist(), chances, strict=True)]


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
        self._win, self._win_probability = Stream(self._win_model), 0.5
        self._build: tuple[Stream, Rules] | None = None
        self._advised_loop = -1
        self._next_builds: list[tuple[str, float]] = []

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
        self._has_observed = self._has_observed or observation.observation.game_loop < 2**31

    @property
    def win_probability(self) -> float:
        """It moves with each report of the economy, every 160 loops, and is 0.5 before the first."""
        if record := self._record():
            loops = record.stat_loops[record.stat_loops >= STAT_LOOPS][self._win.rows_fed :]
            if len(loops):
                logits = self._win.feed(features(record, loops, self._win_model.columns))
                self._win_probability = float(expit(logits[-1, 0]))
                self.queries += 1
        return self._win_probability

    def next_builds(self) -> list[tuple[str, float]]:
        """What a strong player would start, if they started something now: of what is legal, likeliest first."""
        record = self._record()
        if record and record.race in self._build_models and record.loops != self._advised_loop:
            self._advised_loop, self._next_builds = record.loops, self._advise(record)
            self.queries += 1
        return list(self._next_builds)

    def _advise(self, record: Record) -> list[tuple[str, float]]:
        model = self._build_models[record.race]
        if self._build is None:
            self._build = Stream(model), Rules(model.actions, model.columns)
        stream, rules = self._build
        loops = np.append(start_rows(record).loops, record.loops)
        rows = features(record, loops[stream.rows_fed :], rules.columns, np.arange(stream.rows_fed, len(loops)))
        starts, now = np.split(rows[:, : len(model.columns)], [-1])
        if len(starts):
            stream.feed(starts)
        return ranked(model, stream.peek(now)[0], rules.allowed(rows[-1:])[0])

    def _record(self) -> Record | None:
        return self._observer.record() if self._observer and self._has_observed else None
