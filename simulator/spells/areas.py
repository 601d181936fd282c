"""The areas that the API reports as effects, which bots dodge."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from ...gamedata.buffs import Effect
from ..engine.battlefield import Battlefield
from ..state.unit import Point
from .casting import Casting


class EffectArea(NamedTuple):
    id: int
    points: Sequence[Point]
    radius: float
    owner: int


class Areas:
    def __init__(self, game: Battlefield) -> None:
        self._game = game
        self._shown: dict[Hashable, tuple[Effect, int, Casting | Sequence[Point]]] = {}

    def show(self, effect: str, casting: Casting) -> None:
        """Until it is hidden. It moves with the casting's target."""
        self._shown[casting] = self._game.patch.effects[effect], casting.caster_id.owner, casting

    def show_at(self, effect: str, key: Hashable, owner: int, points: Sequence[Point]) -> None:
        self._shown[key] = self._game.patch.effects[effect], owner, points

    def hide(self, key: Hashable) -> None:
        self._shown.pop(key, None)

    def seen_by(self, player: int) -> Iterator[EffectArea]:
        for effect, owner, place in self._shown.values():
            whole = [place.point] if isinstance(place, Casting) else place
            points = [point for point in whole if owner == player or self._game.ground.is_visible(player, point)]
            if points:
                yield EffectArea(effect.id, points, effect.radius, owner)
