"""What the spells and passives of one game share."""

from ...gamedata.abilities import Ability
from ..engine.battlefield import Battlefield
from ..state.unit import SimUnit
from .areas import Areas
from .buffs import Buffs


class SpellContext:
    def __init__(self, game: Battlefield) -> None:
        self.game = game
        self.buffs = Buffs(game)
        self.areas = Areas(game)
        self.nukes: dict[int, int] = {}
        """The owner of each armed ghost academy, by its tag."""
        self._shared_ready_loops: dict[tuple[int, Ability], int] = {}

    def can_cast(self, caster: SimUnit) -> bool:
        return not (caster.hallucination or caster.stats.stunned or self.buffs.has_trait(caster, "silenced"))

    def share_cooldown(self, caster: SimUnit, ability: Ability) -> None:
        """Start it for all that player's units, and for those that it has yet to make."""
        self._shared_ready_loops[caster.owner, ability] = self.game.loop + round(ability.cooldown_loops)
        for unit in self.game.players[caster.owner].units.values():
            self.join_cooldowns(unit)

    def join_cooldowns(self, unit: SimUnit) -> None:
        for (owner, ability), ready_loop in self._shared_ready_loops.items():
            if owner == unit.owner and ready_loop > self.game.loop and unit.type.name in ability.units:
                self.game.cooldowns.start(unit, ability, ready_loop - self.game.loop)
