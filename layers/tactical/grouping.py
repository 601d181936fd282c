"""Keeps each squad the same squad from one decision to the next, as units join it, stray from it and ride in it."""

from collections import Counter

import numpy as np

from ..geometry import linked_groups, positions, within
from ..goals import Goal
from ..unit import Unit
from ..view import View
from .squads import Squad


class Grouping:
    def __init__(self) -> None:
        self._last_id = 0

    def squads(self, view: View, goal: Goal, units: list[Unit]) -> list[Squad]:
        """The largest first. Where squads split or merge, the largest part goes on under the squad's id."""
        roles = view.roles
        last_ids = {unit.tag: roles.squad_of(unit.tag) or 0 for unit in units}
        squads = [Squad(group, view, goal) for group in _groups(view, units, list(last_ids.values()))]
        squads.sort(key=lambda squad: -squad.value)
        given = {0}
        for squad in squads:
            votes = Counter([last_ids[unit.tag] for unit in squad.units])
            squad.id = next((known for known, _ in votes.most_common() if known not in given), 0) or self.new_id()
            given.add(squad.id)
        roles.form_squads({tag: squad.id for squad in squads for tag in squad.tags})
        return squads

    def new_id(self) -> int:
        self._last_id += 1
        return self._last_id


def _groups(view: View, units: list[Unit], squad_ids: list[int]) -> list[list[Unit]]:
    """Units that come near join. Those of one squad hold together over a wider gap, so that it does not flicker."""
    settings = view.settings.tactical
    if not units or len(within(units, units[0].pos, settings.join_gap)) == len(units):
        return [units] if units else []
    # Squared distances in single precision take a fifth of the time of `distances`.
    ids, places = np.array(squad_ids), positions(units).astype(np.complex64)
    apart = np.square(places.real[:, None] - places.real) + np.square(places.imag[:, None] - places.imag)
    holds_together = (apart <= settings.leave_gap**2) & (ids[:, None] == ids) & (ids > 0)
    return linked_groups(units, (apart <= settings.join_gap**2) | holds_together)
