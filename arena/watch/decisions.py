"""The bot's goals and tactical decisions as the page shows them, each decision with a sentence on why it fell so."""

import math
from collections.abc import Mapping
from typing import Any

from .tracks import UnitIndex

ENDLESS = 1e9
"""Stands for infinity, which JSON lacks. A prior may use it to rule a tactic out."""
SMALLEST_PREFERENCE = 0.005
"""A smaller lead shows as 0.00."""

PageEntry = dict[str, Any]
Scores = Mapping[str, float]
"""By tactic."""


class Decisions:
    def __init__(self, index: UnitIndex, origin: tuple[int, int]) -> None:
        self.goals: list[PageEntry] = []
        self.decisions: list[PageEntry] = []
        self.operations: dict[int, PageEntry] = {}
        """By its id, each as it was last told of."""
        self._index = index
        self._origin = origin
        self._last_about: dict[int, int] = {}
        """By a unit's number, the place in `decisions` of the last one for its squad."""

    def add_goal(self, goal: Mapping[str, Any]) -> None:
        chance = goal["win_probability"]
        self.goals.append(
            {
                "loop": int(goal["loop"]),
                "strategy": str(goal["strategy"]),
                "stance": str(goal["stance"]),
                "chance": None if chance is None else finite(chance),
                "rally": self._place(goal["rally"]),
            }
        )

    def add_decision(self, made: Mapping[str, Any]) -> None:
        units = [self._index.numbers[tag] for tag in made["tags"]]
        utilities = {tactic: float(utility) for tactic, utility in made["utilities"].items()}
        prior, curiosity = (
            {tactic: float(made[term].get(tactic, 0)) for tactic in utilities} for term in ("prior", "curiosity")
        )
        entry = {
            "loop": int(made["loop"]),
            "tactic": str(made["tactic"]),
            "explored": bool(made["explored"]),
            "why": why(made["tactic"], utilities, prior, curiosity, explored=made["explored"]),
            "main": bool(made["squad"]["main"]),
            "place": self._place(made["squad"]),
            "units": units,
            "before": self._before(units),
            "reward": finite(made["reward"]),
            "features": _figures(made["features"]),
            "utilities": _figures(utilities),
            "prior": _figures(prior),
            "curiosity": _figures(curiosity),
            "cases": [_case(case) for case in made["cases"]],
        }
        if told := made.get("operation"):
            operation = self.operations[told["id"]] = self._operation(told)
            entry |= {"why": _news_of(operation), "operation": operation["name"], "before": None}
        self._last_about |= dict.fromkeys(units, len(self.decisions))
        self.decisions.append(entry)

    def _operation(self, told: Mapping[str, Any]) -> PageEntry:
        return {
            "name": str(told["name"]),
            "start": int(told["began_loop"]),
            "end": told["ended_loop"] and int(told["ended_loop"]),
            "ending": told["ending"] and str(told["ending"]),
            "killed": round(finite(told["killed_value"])),
            "lost": round(finite(told["lost_value"])),
        }

    def _before(self, units: list[int]) -> int | None:
        """The decision under which most of these units last stood."""
        earlier = [self._last_about[unit] for unit in units if unit in self._last_about]
        return max(sorted(set(earlier), reverse=True), key=earlier.count, default=None)

    def _place(self, point: Mapping[str, float]) -> list[float]:
        return [finite(point["x"] - self._origin[0]), finite(point["y"] - self._origin[1])]


def why(chosen: str, utilities: Scores, prior: Scores, curiosity: Scores, *, explored: bool) -> str:
    """What made the choice. The learner takes the best sum of the three scores, unless it draws at random."""
    sums = {tactic: utilities[tactic] + prior[tactic] for tactic in utilities}
    if explored:
        best = max(sums, key=lambda tactic: sums[tactic] + curiosity[tactic])
        return f"{chosen} was drawn at random, to learn from it. The best sum was that of {best}."
    if rival := _preferred(sums, chosen):
        return f"Curiosity chose {chosen}, which had been little tried here. The prior and the cases made {rival} best."
    of_prior, of_cases = _preferred(prior, chosen), _preferred(utilities, chosen)
    if of_prior and of_cases:
        return f"A compromise: the prior preferred {of_prior} and the cases {of_cases}, but {chosen} had the best sum."
    if of_prior:
        return f"The cases overruled the prior. {_margins(chosen, of_prior, utilities, prior)}"
    if of_cases:
        return f"The prior outweighed the cases. {_margins(chosen, of_cases, utilities, prior)}"
    match _has_preference(prior), _has_preference(utilities):
        case True, True:
            return f"The prior and the cases both put {chosen} first."
        case True, False:
            return f"The prior chose {chosen}. The cases had no preference yet."
        case False, True:
            return f"The cases chose {chosen}. The prior had no preference."
    return f"Neither the prior nor the cases had a preference, and the tie fell to {chosen}."


def _news_of(operation: PageEntry) -> str:
    if not operation["ending"]:
        return f"The operation {operation['name']} began."
    return "The operation {name} ended: {ending}. It killed {killed:,} and lost {lost:,}.".format_map(operation)


def _preferred(scores: Scores, chosen: str) -> str | None:
    """The tactic that these scores put first, if that is not the chosen one."""
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] - scores[chosen] >= SMALLEST_PREFERENCE else None


def _has_preference(scores: Scores) -> bool:
    return max(scores.values()) - min(scores.values()) >= SMALLEST_PREFERENCE


def _margins(chosen: str, rival: str, utilities: Scores, prior: Scores) -> str:
    in_prior, in_cases = (scores[chosen] - scores[rival] for scores in (prior, utilities))
    return f"Against {rival}, {chosen} stood at {in_prior:+.2f} in the prior and {in_cases:+.2f} in the cases."


def _case(case: Mapping[str, Any]) -> PageEntry:
    return {
        "number": int(case["case"]),
        "isNew": bool(case["new"]),
        "distance": finite(case["distance"]),
        "share": finite(case["share"]),
        "weights": _figures(case["weights"]) if "weights" in case else None,
        "state": _figures(case["state"]),
        "utilities": _figures(case["utilities"]),
        "evidence": _figures(case["evidence"]),
    }


def _figures(figures: Mapping[str, float]) -> list[tuple[str, float]]:
    """As pairs, since a JavaScript object gives names such as `2` and `__proto__` a meaning of its own."""
    return [(name, finite(value)) for name, value in figures.items()]


def finite(value: float) -> float:
    """As JSON can hold it."""
    return 0.0 if math.isnan(value) else round(max(-ENDLESS, min(ENDLESS, value)), 4)
