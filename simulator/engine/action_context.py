"""All of a game that an action works on."""

from ..spells.spellbook import Spellbook
from .battlefield import Battlefield
from .cargo import Cargo
from .construction import ConstructionSites


class ActionContext(Battlefield):
    """`Game` makes these parts, and adds the commands and the loop that drive them."""

    construction: ConstructionSites
    cargo: Cargo
    spells: Spellbook
