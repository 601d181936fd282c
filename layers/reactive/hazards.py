"""Places that hurt whatever stands in them."""

from typing import NamedTuple

from s2clientprotocol import raw_pb2

from ...gamedata.buffs import EFFECTS
from ..geometry import Point
from ..unit import Unit
from ..view import View


class Hazard(NamedTuple):
    radius: float
    hits_air: bool = True
    hits_friends: bool = True
    is_zone: bool = False
    """Whether it lasts until its maker is killed or leaves."""
    pos: Point = 0j

    @property
    def lasts(self) -> bool:
        """Long enough to move workers for: a liberator's zone, or a nuke on its way."""
        return self.is_zone or self.radius >= NUKE.radius

    def depth(self, unit: Unit, at: Point) -> float:
        """How far the unit's edge would be inside it there. Negative outside."""
        if unit.kind.is_flying and not self.hits_air:
            return -100
        return self.radius + unit.kind.type.radius - abs(at - self.pos)


NUKE = Hazard(8)
LIBERATOR_ZONE = Hazard(5, hits_air=False, hits_friends=False, is_zone=True)
BY_EFFECT = {
    EFFECTS["PsiStormPersistent"].id: Hazard(1.5),
    EFFECTS["RavagerCorrosiveBileCP"].id: Hazard(0.5),
    EFFECTS["NukePersistent"].id: NUKE,
    EFFECTS["BlindingCloudCP"].id: Hazard(2, hits_air=False),
    EFFECTS["LiberatorTargetMorphDelayPersistent"].id: LIBERATOR_ZONE,
    EFFECTS["LiberatorTargetMorphPersistent"].id: LIBERATOR_ZONE,
}
NOVA = Hazard(3, hits_air=False)
"""Twice its blast, since it is steered."""

BY_ENEMY = {"DisruptorPhased": NOVA, "KD8Charge": Hazard(1, hits_air=False)}


def hazards(view: View) -> list[Hazard]:
    found = [BY_ENEMY[unit.kind.name]._replace(pos=unit.pos) for unit in view.enemies if unit.kind.name in BY_ENEMY]
    for effect in view.observation.raw_data.effects:
        hazard = BY_EFFECT.get(effect.effect_id)
        if hazard and (hazard.hits_friends or effect.alliance != raw_pb2.Self):
            found += [hazard._replace(pos=complex(at.x, at.y)) for at in effect.pos]
    return found
