"""What cases from branches gain over the prior, at moments of games that they were not learned from.

python -m benchmarks.branch_cases DIR/branches.jsonl [--export layers/data/options.json]

The file is from `carl practice cases --out DIR`. Its games are dealt into ten folds by their seeds.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

from carl_sc2.arena.branches.moments import BranchedGame, read_games
from carl_sc2.arena.branches.retaining import libraries_of
from carl_sc2.arena.intervals import half_interval
from carl_sc2.layers.decision_points import TACTIC
from carl_sc2.layers.options import OPTION_PARAMETERS
from carl_sc2.layers.settings.operations import OperationSettings
from carl_sc2.layers.strategic.early_attack import EARLY_ATTACK
from carl_sc2.layers.tactical.learner import FULL_GAME
from carl_sc2.learning.cases.export import export_text
from carl_sc2.learning.cases.learner import CaseLearner, Parameters
from carl_sc2.learning.cases.library import CaseLibrary
from carl_sc2.learning.cases.values import Contents, Library

FOLDS = 10
SHIPPED = (EARLY_ATTACK, *OperationSettings.enabled)


def learner_of(learned: Library, options: Parameters) -> CaseLearner:
    columns = zip(*((case.state, case.utilities, case.weights) for case in learned.cases), strict=True)
    parameters = options if ": " in learned.task.scenario else FULL_GAME
    return parameters.learner(CaseLibrary(learned.task, *columns))


def gains(games: list[BranchedGame], options: Parameters = OPTION_PARAMETERS) -> dict[str, list[float]]:
    """By decision, for each moment, the outcome of the cases' choice less that of the prior's."""
    found = defaultdict(list)
    for fold in range(FOLDS):
        learned = libraries_of(game for game in games if game.seed % FOLDS != fold)
        learners = {(each.task.scenario, each.task.matchup[0]): learner_of(each, options) for each in learned}
        for moment in (moment for game in games if game.seed % FOLDS == fold for moment in game.moments):
            scores = prior = {action: moment.prior.get(action, 0.0) for action in moment.outcomes}
            if learner := learners.get((moment.task.scenario, moment.task.matchup[0])):
                utilities = learner.utilities(learner.retrieve(np.array(moment.state)))
                scores = {action: prior[action] + utilities[moment.task.actions.index(action)] for action in prior}
            chosen, usual = (moment.outcomes[max(each, key=each.get)] for each in (scores, prior))
            found[moment.decision].append(chosen - usual)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("file", type=Path)
    parser.add_argument("--export", type=Path, help="write the options' cases as they are shipped")
    given = parser.parse_args()
    games = read_games(given.file)
    found = gains(games)
    found["All options"] = [gain for name, each in found.items() if name != TACTIC for gain in each]
    print(f"{len(games)} games\n| Decision | Moments | Changed | Gain a moment |\n|---|---|---|---|")
    for name, each in found.items():
        changed = np.mean(np.array(each) != 0)
        print(f"| {name} | {len(each)} | {changed:.0%} | {np.mean(each):+.3f} ± {half_interval(each) or 0:.3f} |")
    if given.export:
        libraries = tuple(each for each in libraries_of(games) if each.task.scenario.partition(": ")[2] in SHIPPED)
        given.export.write_text(export_text(Contents(libraries, ())))


if __name__ == "__main__":
    main()
