"""The seam between the engine and the spells."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from gamedata.abilities import Ability
from simulator.engine.commands import Aim, Refusal
from simulator.state.unit import Unit

if TYPE_CHECKING:
    from simulator.engine.game import Game


class Spells:
    """What the engine asks and tells whoever implements the cast abilities. This base knows of none.

    The engine does what all casts share: it checks `Ability.requires`, energy, cooldown and the kind and visibility of
    the target, picks the caster, walks it into `Ability.range`, pays and starts the cooldown.
    """

    def __init__(self, game: "Game") -> None:
        self.game = game

    def handles(self, ability: Ability) -> bool:
        """Asked once a game for each ability that the engine does not carry out itself. The rest are refused."""
        return False

    def offers(self, caster: Unit, ability: Ability) -> bool:
        """Whether the ability fits the caster's state, as only one half of a toggle does."""
        return True

    def check(self, caster: Unit, ability: Ability, aim: Aim) -> Refusal:
        """Asked when the command is given, and again just before the cast."""
        return None

    def cast_by_all(self, ability: Ability) -> bool:
        """Whether every unit of a command casts it, as with stim and blink, and not just one."""
        return False

    def is_instant(self, ability: Ability) -> bool:
        """Whether it is cast at once from where the caster stands, leaving the caster's orders alone."""
        return False

    def cast(self, caster: Unit, ability: Ability, aim: Aim) -> None:
        """The order has left the caster's queue, and the cast is paid for."""

    def toggle_autocast(self, unit: Unit, ability: Ability) -> None:
        """For an ability that it handles and that has the trait `autocast`."""

    def effects(self, player: int) -> Iterable[Any]:
        """The lasting areas that the player can see, for the API's list of effects."""
        return ()

    def adjust(self, unit: Unit) -> None:
        """`unit.stats` has just been reset to its type's and upgrades'. Apply its buffs."""

    def on_created(self, unit: Unit) -> None:
        """Also for a structure that has only been begun."""

    def on_finished(self, unit: Unit) -> None:
        """Its construction or warp-in has ended."""

    def on_transformed(self, unit: Unit, aim: Aim) -> None:
        """It has changed type. `aim` is that of the order, such as a liberator's zone."""

    def on_produced(self, unit: Unit, ability: Ability) -> None:
        """A PRODUCE order with an ability that it handles has finished, and has left the queue."""

    def on_upgraded(self, player: int, upgrade: str) -> None:
        """The units' stats already have it."""

    def on_removed(self, unit: Unit, killer: Unit | None, died: bool) -> None:
        """It is no longer alive, but its fields can still be read. `died` is false for an egg that hatches."""

    def on_hit(self, attacker: Unit, victim: Unit) -> None:
        """A weapon that `notifies` has hit. Either unit may have died in this loop."""

    def on_hurt(self, victim: Unit, attacker: Unit | None) -> None:
        """A unit whose stats say `reports_damage` was hit."""

    def on_drained(self, unit: Unit) -> None:
        """A negative `energy_regen` has used the last of its energy."""
