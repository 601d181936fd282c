"""What the bot had in mind, as plain figures and words for a recording. Nothing here runs unless somebody listens."""

from collections import Counter
from typing import Any

from ..layers.faults import Faults
from ..layers.geometry import centre, clusters, near_any
from ..layers.stack import Stack
from ..layers.unit import Unit
from ..layers.view import View

UNIT_LOOPS = 8
"""As far apart as the frames of the page."""
FIGHT_LOOPS = 24
PLAN_LOOPS = 48
CONTACT_CELLS = 15
"""A sieged tank's range, and a little more."""
SUPPORT_CELLS = 10
"""Units this close to one another fight together."""


class Explainer:
    def __init__(self) -> None:
        self._told: dict[int, list[Any]] = {}
        self._periods: dict[int, int] = {}
        """By their length, the number of the last period in which something was told."""

    def explain(self, view: View, stack: Stack, faults: Faults) -> dict[str, Any] | None:
        """What is due after this step, if anything is."""
        if not self._is_due(view, UNIT_LOOPS):
            return None
        told: dict[str, Any] = {"loop": view.loop, "units": self._changed_units(view, stack)}
        if self._is_due(view, FIGHT_LOOPS):
            told["fights"] = _fights(view)
        if self._is_due(view, PLAN_LOOPS):
            told["enemy"] = _enemy(view, stack)
            told["operations"] = stack.operations.states() if stack.operations else {}
            told["errors"] = dict(faults.counts)
        return told

    def _is_due(self, view: View, every_loops: int) -> bool:
        last, self._periods[every_loops] = self._periods.get(every_loops), view.loop // every_loops
        return last != self._periods[every_loops]

    def _changed_units(self, view: View, stack: Stack) -> list[list[Any]]:
        """For each: its tag, role, operation and last behaviour, and its mission's mode, x and y."""
        roles, acted = view.roles, stack.acted or {}
        running = stack.operations.running if stack.operations else []
        operations = {tag: one.operation.name for one in running for tag in one.held}
        missions = {
            int(tag): (str(mission.mode), round(mission.target.real), round(mission.target.imag))
            for mission in stack.missions
            for tag in mission.tags
            if tag not in roles.busy
        }
        changed = []
        for tag in view.own.keys() | missions.keys():  # A passenger is on a mission, and out of sight.
            row = [tag, roles.of(tag) or "", operations.get(tag, ""), acted.get(tag, "")]
            row += missions.get(tag, ("", 0, 0))
            if row != self._told.get(tag):
                self._told[tag] = row
                changed.append(row)
        return changed


def _fights(view: View) -> list[dict[str, Any]]:
    """What the fight model or estimate says of each group of enemies that our fighters are in contact with."""
    ours, fights = view.army + view.defenders, []
    for foes in clusters(view.fresh_fighters + view.worker_mob, SUPPORT_CELLS):
        if front := near_any(ours, foes, CONTACT_CELLS):
            friends, place = near_any(ours, front, SUPPORT_CELLS), centre(near_any(foes, front, CONTACT_CELLS))
            sides = {"own_value": _price(friends), "enemy_value": _price(foes)}
            fights.append({"x": place.real, "y": place.imag, **_expected(view, friends, foes), **sides})
    return fights


def _expected(view: View, friends: list[Unit], foes: list[Unit]) -> dict[str, Any]:
    if view.fights is None or view.fights.odds(view, friends, foes) is None:
        return {"odds": float(view.odds(friends, foes))}
    forecast = view.fights.forecast(view, friends, foes)
    return {"odds": forecast.odds, "left": [round(share, 2) for share in forecast.left]}


def _price(units: list[Unit]) -> int:
    """Minerals plus gas, as the game's score counts."""
    return sum(unit.kind.type.minerals + unit.kind.type.vespene for unit in units)


def _enemy(view: View, stack: Stack) -> dict[str, Any]:
    figures = {name: round(float(figure), 2) for name, figure in stack.belief(view).items()}
    units = Counter(unit.kind.name for unit in view.enemy_army)
    return {"figures": figures, "units": dict(units), "threats": sorted(stack.goal.threats)}
