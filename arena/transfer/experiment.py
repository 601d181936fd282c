"""The paper's protocol: which curves an experiment needs."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from ...common.errors import InputError
from ..engines.choice import EngineChoice, check_one_engine
from ..scenarios.scenario import Scenario
from .curve import Curve, FullGames, TransferTask
from .learner_file import CustomLearner
from .learners import BASELINES, Learner

SOURCE, TARGET, TRANSFER, SHUFFLED = "S", "T", "T/S", "T/S shuffled"
END_TRIALS = 10
"""The first and the last so many trials give the jump start and the asymptotic gain."""
MOST_TRIALS = 1_000_000


@dataclass(frozen=True)
class Pair:
    source: TransferTask
    target: TransferTask

    @property
    def name(self) -> str:
        return f"{self.source.name} to {self.target.name}"


def map_pairs(
    sources: Sequence[EngineChoice],
    targets: Sequence[EngineChoice],
    game: Scenario | FullGames,
    target_game: Scenario | None = None,
) -> list[Pair]:
    """Each source with each target. A task is its own target only when nothing else is asked for."""
    check_one_engine((*sources, *targets))
    named: dict[str, EngineChoice] = {}
    for choice in (*sources, *targets):
        # Seeds, results and the origins of cases all know a map by its name.
        if (first := named.setdefault(choice.map_name, choice)) != choice:
            raise InputError(f"{first.map_path} and {choice.map_path} are both {choice.map_name}; name it in one way")
    ends = dict.fromkeys(itertools.product(sources, targets))
    pairs = [Pair(TransferTask(source, game), TransferTask(target, target_game or game)) for source, target in ends]
    return [pair for pair in pairs if pair.source != pair.target] or pairs


@dataclass(frozen=True)
class Experiment:
    pairs: Sequence[Pair]
    learner: Learner | CustomLearner
    trials: int
    runs: int
    seed: int = 0
    controls: bool = False
    """Whether to add a source with shuffled utilities, and the policies that learn nothing."""

    def __post_init__(self) -> None:
        if len(self.pairs) * self.trials * self.runs > MOST_TRIALS:
            raise InputError(f"that is over {MOST_TRIALS:,} trials for a curve; lower --trials or --runs")

    def curves(self, pair: Pair) -> dict[str, list[Curve]]:
        """By name, one for each run."""
        runs = [self._run(pair, run) for run in range(self.runs)]
        return {name: [run[name] for run in runs] for name in runs[0]}

    def all_curves(self) -> list[Curve]:
        """Run by run. A curve that several pairs share is played once."""
        runs = (self._run(pair, run) for run in range(self.runs) for pair in self.pairs)
        return list(dict.fromkeys(curve for run in runs for curve in run.values()))

    def _run(self, pair: Pair, run: int) -> dict[str, Curve]:
        target = Curve(pair.target, self.learner, self.trials, self.seed, run)
        # On one task the source must not meet the very opponents that the target will.
        source = replace(target, task=pair.source, seed=~self.seed if pair.source == pair.target else self.seed)
        curves = {SOURCE: source, TARGET: target, TRANSFER: replace(target, source=source)}
        if self.controls:
            if isinstance(self.learner, Learner):  # Only cases have utilities to shuffle.
                curves[SHUFFLED] = replace(target, source=source, shuffled=True)
            trials = min(self.trials, END_TRIALS)
            curves |= {name: replace(target, learner=policy, trials=trials) for name, policy in BASELINES.items()}
        return curves


def curves_of(experiments: Iterable[Experiment]) -> list[Curve]:
    """Run by run, for several learners. They share the policies that learn nothing."""
    curves = dict.fromkeys(curve for experiment in experiments for curve in experiment.all_curves())
    return sorted(curves, key=lambda curve: curve.run)
