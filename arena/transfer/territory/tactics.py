"""The paper's four tactics, for one battalion: troops of the field army that stand together."""

from collections.abc import Callable

from ....layers.geometry import Point, centre, nearest
from ....layers.goals import Mission, Mode
from ....layers.tactical.squads import anchor
from ....layers.tactical.tactics import ATTACK, CONQUER, EXPLORE, RETREAT
from ....layers.unit import Unit
from .campaign import TERRITORY_RADIUS, Campaign

Tactic = Callable[[Campaign, list[Unit]], Mission]


def attack(campaign: Campaign, battalion: list[Unit]) -> Mission:
    """Fight the nearest enemy that we know of. With none known, gather and wait for one."""
    if not campaign.sightings:
        return retreat(campaign, battalion)
    return _mission(battalion, Mode.FIGHT, nearest(campaign.sightings.values(), centre(battalion)).pos)


def explore(campaign: Campaign, battalion: list[Unit]) -> Mission:
    """Go to the territory that has been longest out of sight. All battalions go to the same one, and so they meet."""
    here, unseen = anchor(campaign.field_army), campaign.view.seconds_unseen
    place = min(campaign.territories, key=lambda place: (-unseen(place), campaign.walk(here, place)))
    return _mission(battalion, Mode.HOLD, place)


def retreat(campaign: Campaign, battalion: list[Unit]) -> Mission:
    """Break off, and gather in the territory of ours that is nearest to the army, or else in a free one."""
    here, hostile = anchor(campaign.field_army), campaign.enemy_territories
    place = min(
        campaign.territories,
        key=lambda place: (place not in campaign.garrisons, place in hostile, campaign.walk(here, place)),
    )
    return _mission(battalion, Mode.HOLD if abs(centre(battalion) - place) < TERRITORY_RADIUS else Mode.FLEE, place)


def conquer(campaign: Campaign, battalion: list[Unit]) -> Mission:
    """Clear the nearest territory that is not ours, and leave a garrison there."""
    here = centre(battalion)
    wanted = [place for place in campaign.territories if place not in campaign.garrisons]
    if not wanted:
        return _mission(battalion, Mode.HOLD, here)
    place = min(wanted, key=lambda place: campaign.walk(here, place))
    campaign.garrison(place, battalion)
    return _mission(battalion, Mode.FIGHT, place)


TACTICS: dict[str, Tactic] = {ATTACK: attack, EXPLORE: explore, RETREAT: retreat, CONQUER: conquer}


def _mission(battalion: list[Unit], mode: Mode, target: Point) -> Mission:
    return Mission(tuple(unit.tag for unit in battalion), mode, target)
