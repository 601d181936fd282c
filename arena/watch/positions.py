"""Which units each side had, and where, at any loop: the tracks, as the search for fights asks about them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from s2clientprotocol import raw_pb2 as raw

from ...gamedata.abilities import ABILITIES
from .history import PlayerHistory
from .kinds import Kind
from .tracks import STEPS_PER_CELL, UnitIndex

BOT, OPPONENT = 0, 1
MERGING = {ABILITIES[name].id for name in ("MORPH_ARCHON", "ARCHON_WARP_TARGET", "SALVAGEEFFECT_SALVAGE")}
"""A unit that ends with one of these orders was used up, and not killed."""
STARTING_LIFE = 0.1
"""The share of its life with which a structure is begun."""


class SeenUnit(NamedTuple):
    number: int
    side: int
    kind: Kind
    place: complex
    is_finished: bool
    is_undetected: bool
    """By the bot."""
    is_spent: bool
    """Whether its end now would be its owner's doing: a merge, or the cancelling of an undamaged structure."""


class Positions:
    def __init__(self, histories: Sequence[PlayerHistory], index: UnitIndex) -> None:
        self._histories = histories
        self._index = index
        self._cargoes = list(index.cargoes)
        self._merges = [any(ability in MERGING for ability, _ in orders) for orders in index.orders]
        tracks = [history.tracks for history in histories]
        self._keys = [
            np.repeat(each["units"], np.diff(each["starts"])).astype(np.int64) << 32 | each["frame"] for each in tracks
        ]

    @property
    def spacing_loops(self) -> float:
        """How far apart the bot's observations usually are."""
        return float(np.median(np.diff(self._histories[BOT].loops, prepend=0)))

    def at(self, loop: int, side: int) -> list[SeenUnit]:
        """A side's units and passengers as it knew them or, without its sight, as the bot did."""
        if side == OPPONENT and len(self._histories) == 1:
            return self._seen(BOT, loop, raw.Enemy)
        return self._seen(side, loop, raw.Self)

    def vanished(self) -> dict[int, int]:
        """By its number, the loop by which each of the bot's units had gone for good."""
        own = self._histories[BOT]
        last_frames = {unit.number: frame for frame, loop in enumerate(own.loops) for unit in self.at(loop, BOT)}
        return {number: own.loops[frame + 1] for number, frame in last_frames.items() if frame + 1 < len(own.loops)}

    def undetected(self, loop: int) -> list[SeenUnit]:
        """The enemies that the bot could make out, and not shoot at."""
        return [unit for unit in self._seen(BOT, loop, raw.Enemy) if unit.is_undetected]

    def _seen(self, sight: int, loop: int, alliance: int) -> list[SeenUnit]:
        history, kinds = self._histories[sight], self._index.kinds
        tracks, side = history.tracks, sight if alliance == raw.Self else 1 - sight
        numbers = tracks["units"].astype(np.int64)
        rows = self._keys[sight].searchsorted(numbers << 32 | history.frame_at(loop), "right") - 1
        is_shown = (rows >= tracks["starts"][:-1]) & (tracks["alliance"][rows] == alliance)
        names = ("kind", "x", "y", "life", "fullLife", "percentBuilt", "display", "cloak", "orders", "cargo")
        table = np.stack([numbers[is_shown], *(tracks[name][rows[is_shown]] for name in names)], axis=1).tolist()
        units = []
        for number, kind, x, y, life, full_life, percent, display, cloak, orders, cargo in table:
            place = complex(x, y) / STEPS_PER_CELL
            is_hidden = alliance == raw.Enemy and (display == raw.Hidden or cloak == raw.Cloaked)
            is_finished = percent == 100 or display != raw.Visible
            unhurt_life = full_life * (STARTING_LIFE + (1 - STARTING_LIFE) * (percent - 2) / 100)
            is_spent = self._merges[orders] or (not is_finished and life >= unhurt_life)
            if number not in self._index.hallucinations:
                units.append(SeenUnit(number, side, kinds[kind], place, is_finished, is_hidden, is_spent))
            units += [SeenUnit(each, side, kinds[of], place, True, False, False) for each, of in self._cargoes[cargo]]
        return units
