"""Scores the shipped networks, a folder of trained ones and files of predictions on the same rows."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import torch

from ...common.names import expanded
from ...dataset.game import ParsedGame
from ...dataset.reader import Dataset
from ..weights import SHIPPED
from .ours import network_answers, targets_in
from .predictions import read_predictions
from .rows import TARGETS, TITLES, ModelTarget, ScoredRows
from .scores import Answers, paired, summary

SHIPPED_NAME, FOLDER_NAME = "shipped", "models"
"""What the networks are called beside the files, which go by their paths."""

ModelAnswers = Mapping[ModelTarget, Answers]


class ModelComparison:
    def __init__(
        self, dataset: Dataset, split: str | None, folder: Path | None, files: Sequence[Path], device: torch.device
    ) -> None:
        """Every file is checked before a network runs. Beside a folder, only the shipped ones that are needed run."""
        targets = set(targets_in(folder or SHIPPED))
        self._games: list[ParsedGame] = list(dataset.games(split)) if targets or files else []
        given = {_name(file): read_predictions(expanded(file), self.rows, dataset, split) for file in files}
        shipped = network_answers(SHIPPED, targets.union(*given.values()), self._games, device)
        self.answers: dict[str, ModelAnswers] = {SHIPPED_NAME: shipped}
        if folder:
            self.answers[FOLDER_NAME] = network_answers(folder, targets, self._games, device)
        for name, file in given.items():
            self.answers[name] = {target: replace(shipped[target], probabilities=file[target]) for target in file}

    @cached_property
    def rows(self) -> dict[ModelTarget, ScoredRows]:
        return {target: ScoredRows.of(self._games, target) for target in TARGETS}

    def scores(self) -> dict[str, dict[str, Any]]:
        """By model and key. Each model is paired with every earlier one."""
        scores: dict[str, dict[str, Any]] = {}
        for name, answers in self.answers.items():
            earlier = {other: self.answers[other] for other in scores}
            scores[name] = {key: _scores(own, earlier) for key in TITLES if (own := of_key(answers, key))}
            if builds := of_key(answers, "build"):
                scores[name]["build"]["races"] = {
                    target.race.name.lower(): _scores({target: each}, earlier)
                    for target, each in builds.items()
                    if target.race
                }
        return scores


def of_key(answers: ModelAnswers, key: str) -> ModelAnswers:
    return {target: each for target, each in answers.items() if target.key == key}


def _scores(answers: ModelAnswers, earlier: Mapping[str, ModelAnswers]) -> dict[str, Any]:
    """A model that lacks one of the races is left out of the differences over all of them."""
    differences = {
        name: paired(list(answers.values()), [theirs[target] for target in answers])
        for name, theirs in earlier.items()
        if answers.keys() <= theirs.keys()
    }
    return {**summary(*answers.values()), "differences": differences}


def _name(file: Path) -> str:
    return f"./{file}" if str(file) in (SHIPPED_NAME, FOLDER_NAME) else str(file)
