"""The paper's four tactics, for one battalion: troops of the field army that stand together."""

from collections.abc import Callable

from layers.geometry import Point, centre, nearest
from layers.goals import Mission, Mode
from layers.tactical.tactics import ATTACK, CONQUER, EXPLORE, RETREAT
from layers.territory.campaign import TERRITORY_RADIUS, Campaign
from layers.unit import Unit

Tactic = Callable[[Campaign, list[Unit]], Mission]


def attack(campaign: Campaign, battalion: list[Unit]) -> Mission:
    """Fight the nearest enemy that we know of. With none known, wait for one."""
    here = centre(battalion)
    if not campaign.sightings:
        return _mission(battalion, Mode.HOLD, here)
    return _mission(battalion, Mode.FIGHT, nearest(campaign.sightings.values(), here).pos)


def explore(campaign: Campaign, battalion: list[Unit]) -> Mission:
    """Go to the territory that has been longest out of sight. All battalions go to the same one, and so they meet."""
    here, unseen = centre(campaign.field_army), campaign.view.seconds_unseen
    place = min(campaign.territories, key=lambda place: (-unseen(place), campaign.walk(here, place)))
    return _mission(battalion, Mode.HOLD, place)


def retreat(campaign: Campaign, battalion: list[Unit]) -> Mission:
    """Break off, and recover in the nearest territory of ours, or else in the nearest that is not the enemy's."""
    here, hostile = centre(battalion), campaign.enemy_territories
    place = min(
        campaign.territories,
        key=lambda place: (place not in campaign.garrisons, place in hostile, campaign.walk(here, place)),
    )
    return _mission(battalion, Mode.HOLD if abs(here - place) < TERRITORY_RADIUS else Mode.FLEE, place)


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
