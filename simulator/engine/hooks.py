"""How the roster tells the rules above it about units, without importing them. `lifecycle.py` answers."""

from abc import ABC, abstractmethod

from ..state.unit import SimUnit
from .commands import Aim


class UnitHooks(ABC):
    @abstractmethod
    def count_in(self, unit: SimUnit, *, is_new: bool) -> None:
        """Add it to its owner's units and tech. One that is not new has changed its type or its owner."""

    @abstractmethod
    def count_out(self, unit: SimUnit, *, for_good: bool) -> None:
        """Take it out of those, to be counted in again unless it goes `for_good`."""

    @abstractmethod
    def adjust(self, unit: SimUnit) -> None:
        """Its stats have just been reset to those of its type and upgrades."""

    @abstractmethod
    def on_created(self, unit: SimUnit) -> None:
        """Also for a structure that has only been begun."""

    @abstractmethod
    def on_finished(self, unit: SimUnit) -> None:
        """Its construction or warp-in has ended."""

    @abstractmethod
    def on_transformed(self, unit: SimUnit, aim: Aim) -> None:
        """It has changed type. `aim` is that of the order, such as a liberator's zone."""

    @abstractmethod
    def on_removed(self, unit: SimUnit, killer: SimUnit | None, died: bool) -> None:
        """It is no longer alive, but its fields can still be read. `died` is false for an egg that hatches."""
