"""Which action carries out which ability."""

from ....gamedata.abilities import ABILITIES, ABILITIES_BY_ID, Ability
from ....gamedata.production import RECIPES_BY_ABILITY, Method
from ....gamedata.upgrades import UPGRADES_BY_ABILITY
from ..action_context import ActionContext
from ..own_abilities import meanings
from ..unit_stats import MENDING
from . import building, cancelling, morphing, moving, training, transport, working
from .base import Action, Unmodelled
from .casting import CastSpell
from .smart import Judge, Smart

BY_METHOD: dict[Method, type[Action]] = {
    Method.TRAIN: training.Train,
    Method.LARVA: training.Hatch,
    Method.WARP: training.Warp,
    Method.BUILD: building.BuildStructure,
    Method.ADDON: building.BuildAddon,
    Method.MORPH: morphing.Morph,
    Method.MODE: morphing.ChangeForm,
    Method.MERGE: morphing.Merge,
}
BY_NAME: dict[str, type[Action]] = {
    "SMART": Smart,
    "SCAN_MOVE": moving.ScanMove,
    "ATTACK_REDIRECT": moving.BunkerAttack,
    "ARCHON_WARP_TARGET": morphing.MergeWith,
    "CANCEL_BUILDINPROGRESS": cancelling.CancelSite,
    "BUILDINPROGRESSNYDUSCANAL_CANCEL": cancelling.CancelSite,
    "SHIELDBATTERYRECHARGEEX5_STOP": working.StopMending,
    **{name: working.Mend for name, _ in MENDING.values()},
}
BY_GENERIC: dict[str, type[Action]] = {
    "MOVE": moving.Move,
    "ATTACK": moving.Attack,
    "PATROL": moving.Patrol,
    "HOLDPOSITION": moving.Hold,
    "STOP": moving.Stop,
    "RALLY_UNITS": moving.SetRally,
    "RALLY_WORKERS": moving.SetRally,
    "HARVEST_GATHER": working.Gather,
    "HARVEST_RETURN": working.Return,
    "LOAD": transport.Load,
    "LOADALL": transport.LoadAll,
    "UNLOADALL": transport.Unload,
    "UNLOADALLAT": transport.Unload,
    "UNLOADUNIT": cancelling.NeverOffered,
    "CANCEL_SLOT": cancelling.NeverOffered,
    "CANCEL_LAST": cancelling.CancelLast,
    "HALT": cancelling.Halt,
}
RECIPE_LINKS = frozenset(ABILITIES[name].link for name in RECIPES_BY_ABILITY)


def engine_action(ability: Ability) -> type[Action] | None:
    """The engine's own action for a specific ability. The spells are asked about the rest."""
    if ability.name in RECIPES_BY_ABILITY:
        return BY_METHOD[RECIPES_BY_ABILITY[ability.name].method]
    if ability.name in UPGRADES_BY_ABILITY:
        return training.Research
    if ability.generic == "CANCEL" and ability.link in RECIPE_LINKS:
        return cancelling.CancelWork
    return BY_NAME.get(ability.name) or BY_GENERIC.get(ability.generic)


class Catalog(dict[int, Action]):
    """The actions of one game by ability id, each made when first wanted."""

    def __init__(self, game: ActionContext, judge: Judge) -> None:
        self.game = game
        self._judge = judge
        self._of_type: dict[tuple[int, int], list[Action]] = {}

    def __missing__(self, ability_id: int) -> Action:
        ability = self.game.patch.abilities[ABILITIES_BY_ID[ability_id].name]
        kind = engine_action(ability) or (CastSpell if self.game.spells.handles(ability) else Unmodelled)
        action = Smart(self.game, ability, self._judge) if kind is Smart else kind(self.game, ability)
        self[ability_id] = action
        return action

    def of_type(self, type_id: int, ability_id: int) -> list[Action]:
        """The unit type's own actions that a generic or specific ability can stand for."""
        actions = self._of_type.get((type_id, ability_id))
        if actions is None:
            actions = self._of_type[type_id, ability_id] = [self[own] for own in meanings(type_id, ability_id)]
        return actions

    def named(self, name: str) -> Action:
        return self[ABILITIES[name].id]
