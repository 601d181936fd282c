"""The reactive layer of a scenario. It is plain and its own, so that scores do not move with the bot's unit control."""

from ....layers.commands import Commands
from ....layers.geometry import nearest, within
from ....layers.goals import Mission, Mode
from ....layers.unit import Unit
from ....layers.view import View

CHASE = {Mode.FIGHT: 14, Mode.HOLD: 10}
"""How far away an enemy draws a troop into the fight."""
POST_RADIUS = 3


def control_troops(view: View, missions: list[Mission], commands: Commands) -> None:
    """Each troop fires at the weakest enemy in range, or closes on a near one, or goes where its mission says."""
    enemies = [unit for unit in view.enemies if unit.kind.is_army and unit.is_visible]
    for mission in missions:
        for troop in filter(None, map(view.own.get, mission.tags)):
            if near := enemies and within(enemies, troop.pos, CHASE.get(mission.mode, 0)):
                _engage(troop, near, commands)
            elif abs(troop.pos - mission.target) > POST_RADIUS:
                commands.give(troop, "MOVE" if mission.mode == Mode.FLEE else "ATTACK", mission.target)


def _engage(troop: Unit, enemies: list[Unit], commands: Commands) -> None:
    if in_range := within(enemies, troop.pos, troop.kind.ground_range + 2 * troop.kind.type.radius):
        commands.attack(troop, min(in_range, key=lambda enemy: enemy.life))
    else:
        commands.attack(troop, nearest(enemies, troop.pos).pos)
