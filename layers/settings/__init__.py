"""The tuned numbers of each layer. Distances are in cells, values in minerals, and odds are 0.5 in an even fight."""

from dataclasses import dataclass

from ...common.immutable import Immutable
from .reactive import ReactiveSettings
from .strategic import StrategicSettings
from .tactical import TacticalSettings


@dataclass(frozen=True, slots=True)
class LayerSettings(Immutable):
    strategic: StrategicSettings
    tactical: TacticalSettings
    reactive: ReactiveSettings
