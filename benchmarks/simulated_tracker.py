"""Tracker events for a simulator game, written from its true state as the real game writes them.

The simulator has no tracker stream of its own. This one lets the two routes be compared on all three races.
"""

from typing import Any

import numpy as np

from carl_sc2.dataset.record import FIGHT_LOOPS, STAT_LOOPS, USES
from carl_sc2.dataset.replay.scan import ABSENT, FIELDS
from carl_sc2.dataset.replay.tracker import EVENT_FIELDS, STAT_NAMES, Tracker
from carl_sc2.gamedata.production import RECIPES_BY_PRODUCT, Method
from carl_sc2.gamedata.units import UnitType
from carl_sc2.simulator.engine.game import Game
from carl_sc2.simulator.state.codes import Category
from carl_sc2.simulator.state.unit import Point, SimUnit


class SimulatedTracker:
    """Listens to the game's roster. Call `poll` at every multiple of 8 loops or finer."""

    def __init__(self, game: Game) -> None:
        self._game, self._rows, self._items = game, [], []
        self._names: dict[str, int] = {}
        self._indexes: dict[int, int] = {}
        self._upgrades: set[tuple[int, str]] = set()
        for player in game.players.values():
            for unit in player.units.values():
                self._arrive(unit)
        roster = game.roster
        self._spawn, self._finish, self._transform, self._take_out = (
            roster.spawn,
            roster.finish,
            roster.transform,
            roster.take_out,
        )
        roster.spawn, roster.finish, roster.transform, roster.take_out = (
            self.spawn,
            self.finish,
            self.transform,
            self.take_out,
        )

    def tracker(self) -> Tracker:
        return Tracker(np.array(self._rows), np.array(self._items), list(self._names))

    def poll(self) -> None:
        loop = self._game.loop
        for player in self._game.players.values():
            for name in player.upgrades:
                if (player.id, name) not in self._upgrades:
                    self._upgrades.add((player.id, name))
                    self._emit("upgraded", player.id, self._name(name), 1)
            if loop % STAT_LOOPS == 0:
                self._emit("stats", player.id, self._array(_stats(player.account)))
        if loop % FIGHT_LOOPS == 0:
            units = (unit for player in self._game.players.values() for unit in player.units.values())
            fighting = [unit for unit in units if max(unit.hurt_loop, unit.fired_loop) > loop - FIGHT_LOOPS]
            listed = np.array(sorted((self._indexes[unit.tag], int(unit.x), int(unit.y)) for unit in fighting))
            if len(listed):
                listed[:, 0] = np.diff(listed[:, 0], prepend=0)
                self._emit("positions", 0, self._array(listed.ravel().tolist()))

    def spawn(self, kind: UnitType, owner: int, point: Point, **options: Any) -> SimUnit | None:
        if unit := self._spawn(kind, owner, point, **options):
            self._arrive(unit)
        return unit

    def finish(self, unit: SimUnit) -> None:
        self._emit("done", self._indexes[unit.tag], 1)
        self._finish(unit)

    def transform(self, unit: SimUnit, kind: UnitType, *aim: Any) -> None:
        self._emit("type_changed", self._indexes[unit.tag], 1, self._name(kind.name))
        self._transform(unit, kind, *aim)

    def take_out(self, unit: SimUnit, killer: SimUnit | None, died: bool = True) -> None:
        """What is used up has no killer, and what is cancelled or dies by itself is its own."""
        if unit.tag in self._indexes:
            blamed = killer if killer is not None else unit if died or unit.build_progress < 1 else None
            player, index = (
                (ABSENT, ABSENT) if blamed is None else (blamed.owner, self._indexes.get(blamed.tag, ABSENT))
            )
            self._emit("died", self._indexes[unit.tag], 1, player, int(unit.x), int(unit.y), index, 1)
        self._take_out(unit, killer, died)

    def _arrive(self, unit: SimUnit) -> None:
        index = self._indexes[unit.tag] = len(self._indexes)
        fields = (index, 1, self._name(unit.type.name), unit.owner, unit.owner, int(unit.x), int(unit.y))
        if unit.build_progress < 1:
            self._emit("started", *fields)
        else:
            self._emit("born", *fields, self._maker(unit), 1, self._name("Hallucination" * unit.hallucination))

    def _maker(self, unit: SimUnit) -> int:
        """The nearest structure that trains such units."""
        recipes = [each for each in RECIPES_BY_PRODUCT.get(unit.type.name, ()) if each.method is Method.TRAIN]
        own = self._game.players[unit.owner].units.values() if recipes and self._game.loop else ()
        makers = [each for each in own if each.type.name in recipes[0].makers]
        nearest = min(makers, key=lambda each: (each.x - unit.x) ** 2 + (each.y - unit.y) ** 2, default=None)
        return ABSENT if nearest is None else self._indexes[nearest.tag]

    def _emit(self, kind: str, *fields: int) -> None:
        self._rows.append(
            [self._game.loop, list(EVENT_FIELDS).index(kind), *fields, *[ABSENT] * (FIELDS - len(fields))]
        )

    def _name(self, name: str) -> int:
        return self._names.setdefault(name, len(self._names))

    def _array(self, values: list[int]) -> int:
        self._items += [len(values), *values]
        return len(self._items) - len(values) - 1


def _stats(account: Any) -> list[int]:
    figures = {"minerals": account.minerals, "vespene": account.vespene, "workers": account.worker_supply}
    figures |= {"supply_used": 4096 * account.supply_used, "supply_made": 4096 * account.supply_provided}
    for resource in ("minerals", "vespene"):
        figures[f"{resource}_rate"] = getattr(account, f"collection_rate_{resource}")
        for ours, theirs in (("used", "current"), ("lost", "lost"), ("killed", "killed")):
            sums = getattr(account, f"{ours}_{resource}")
            figures |= {f"{resource}_{theirs}_{use}": sums[Category[use.upper()]] for use in USES}
    return [int(figures.get(name, 0)) for name in STAT_NAMES]
