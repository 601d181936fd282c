"""Clicks on the cargo panel, which are the API's only way to put down one passenger."""

from collections.abc import Sequence

from ..engine.commands import Result
from ..engine.game import Game


class Unloading:
    """Like a command, a click is judged at once and carried out by the next step, if it still fits."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.clicked: list[tuple[int, int, int]] = []
        """A player, its carrier's tag and the passenger's."""

    def click(self, player: int, selected: Sequence[int], index: int) -> int:
        """The panel shows only while one carrier is selected."""
        carrier = self._game.players[player].units.get(selected[0]) if len(selected) == 1 else None
        if carrier is None or not 0 <= index < len(hold := self._game.cargo.aboard(carrier)):
            return Result.Error
        if carrier.stats.stunned or not carrier.is_ready:
            return Result.YouCantIssueCommandsToThatUnit
        self.clicked.append((player, carrier.tag, hold[index].tag))
        return Result.Success

    def carry_out(self) -> None:
        """In the players' order, so that it does not matter whose request came first."""
        cargo = self._game.cargo
        for _, carrier_tag, passenger_tag in sorted(self.clicked, key=lambda click: click[0]):
            carrier = self._game.find(carrier_tag)
            if carrier and passenger_tag in (tags := [unit.tag for unit in cargo.aboard(carrier)]):
                cargo.unload_next(carrier, tags.index(passenger_tag))
        self.clicked.clear()
