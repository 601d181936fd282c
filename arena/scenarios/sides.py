"""Who plays a scenario, and as which race."""

from dataclasses import replace
from typing import TypeVar

from sc2.data import Race

from ...common.errors import InputError
from ..players import CARL, Carl, Computer, ExternalBot, Human, Player, Scripted, read_difficulty
from .scenario import Orders, Scenario, Side

P = TypeVar("P", bound=Carl | Computer | ExternalBot | Human | Scripted)


def players_of(scenario: Scenario, name: str = CARL, opponent_name: str | None = None) -> tuple[Carl, Player]:
    """For bots in this process, which play any race. With no second bot, the opponent is the scenario's own."""
    opponent = None if opponent_name is None else Carl(Race.Random, opponent_name)
    return as_first_player(scenario, Carl(Race.Random, name)), as_opponent(scenario, opponent)


def as_first_player(scenario: Scenario, bot: P) -> P:
    """With the scenario's race, if its own is Random."""
    return _with_race(bot, scenario.ours, scenario.name)


def as_opponent(scenario: Scenario, opponent: Player | None = None) -> Player:
    """By default the scenario's own."""
    if opponent is None:
        race, is_computer = scenario.theirs.race or Race.Terran, scenario.opponent == Orders.COMPUTER
        return Computer(race, read_difficulty(scenario.difficulty)) if is_computer else Scripted(race)
    if isinstance(opponent, Computer):
        scenario.check_computer_can_play()
    return _with_race(opponent, scenario.theirs, scenario.name)


def _with_race(player: P, side: Side, name: str) -> P:
    if side.race is None or side.race == player.race:
        return player
    if player.race != Race.Random:
        wanted, plays = side.race.name.lower(), player.race.name.lower()
        raise InputError(f"{player.name} plays {plays}, but its side in {name} is {wanted}; make it {wanted}")
    return replace(player, race=side.race)
