"""CARL: a StarCraft II bot framework that learns. Each name below is loaded when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .arena.scenarios.files import read_scenario as read_scenario
    from .arena.scenarios.game import ScenarioGame as ScenarioGame
    from .arena.scenarios.scenario import Scenario as Scenario
    from .arena.scenarios.scenario import Side as Side
    from .arena.scenarios.scenario import Spawn as Spawn
    from .arena.scenarios.scenario import Territories as Territories
    from .bot.agent import Agent as Agent
    from .bot.carl_bot import CarlBot as CarlBot
    from .layers.goals import Goal as Goal
    from .layers.goals import Mission as Mission
    from .layers.goals import Mode as Mode
    from .layers.goals import Stance as Stance
    from .layers.goals import Want as Want
    from .layers.parts import Parts as Parts
    from .layers.paths import safe_path as safe_path
    from .layers.races import read_race as read_race
    from .layers.reactive.abilities import BEHAVIOURS as BEHAVIOURS
    from .layers.reactive.contact import Fighter as Fighter
    from .layers.reactive.harass import keep_safe as keep_safe
    from .layers.reactive.planner import Routine as Routine
    from .layers.reactive.planner import routines as routines
    from .layers.reactive.scene import Scene as Scene
    from .layers.reactive.transport import load as load
    from .layers.reactive.transport import unload as unload
    from .layers.roles import Role as Role
    from .layers.roles import Roles as Roles
    from .layers.settings.army_choice import ArmyChoiceSettings as ArmyChoiceSettings
    from .layers.settings.clearing import ClearingSettings as ClearingSettings
    from .layers.settings.combat import AbilitySettings as AbilitySettings
    from .layers.settings.combat import MicroSettings as MicroSettings
    from .layers.settings.early_attack import EarlyAttackSettings as EarlyAttackSettings
    from .layers.settings.operations import OperationSettings as OperationSettings
    from .layers.settings.reactive import DefenceSettings as DefenceSettings
    from .layers.settings.reactive import MiningSettings as MiningSettings
    from .layers.settings.reactive import ProductionSettings as ProductionSettings
    from .layers.settings.reactive import ReactiveSettings as ReactiveSettings
    from .layers.settings.reactive import ScoutingSettings as ScoutingSettings
    from .layers.settings.sight import SightSettings as SightSettings
    from .layers.settings.strategic import StrategicSettings as StrategicSettings
    from .layers.settings.tactical import TacticalSettings as TacticalSettings
    from .layers.settings.threats import ThreatSettings as ThreatSettings
    from .layers.strategic.controller import Situation as Situation
    from .layers.strategic.openings import read_opening as read_opening
    from .layers.strategic.openings import shipped_openings as shipped_openings
    from .layers.strategic.planner import Strategy as Strategy
    from .layers.tactical.features import FEATURES as FEATURES
    from .layers.tactical.operations.kinds import OPERATIONS as OPERATIONS
    from .layers.tactical.operations.kinds import OperationKind as OperationKind
    from .layers.tactical.operations.operation import Operation as Operation
    from .layers.tactical.operations.operation import Phase as Phase
    from .layers.tactical.planner import prior as prior
    from .layers.tactical.squads import Squad as Squad
    from .layers.tactical.tactics import TACTICS as TACTICS
    from .layers.threat_grid import ThreatGrid as ThreatGrid
    from .layers.unit import Unit as Unit
    from .layers.view import View as View
    from .learning.advice import Advisor as Advisor
    from .learning.cases.store import CaseStore as CaseStore

_MODULES = {
    "AbilitySettings": "layers.settings.combat",
    "Advisor": "learning.advice",
    "ArmyChoiceSettings": "layers.settings.army_choice",
    "EarlyAttackSettings": "layers.settings.early_attack",
    "Agent": "bot.agent",
    "BEHAVIOURS": "layers.reactive.abilities",
    "CarlBot": "bot.carl_bot",
    "CaseStore": "learning.cases.store",
    "ClearingSettings": "layers.settings.clearing",
    "DefenceSettings": "layers.settings.reactive",
    "FEATURES": "layers.tactical.features",
    "Fighter": "layers.reactive.contact",
    "Goal": "layers.goals",
    "MicroSettings": "layers.settings.combat",
    "MiningSettings": "layers.settings.reactive",
    "Mission": "layers.goals",
    "Mode": "layers.goals",
    "OPERATIONS": "layers.tactical.operations.kinds",
    "Operation": "layers.tactical.operations.operation",
    "OperationKind": "layers.tactical.operations.kinds",
    "OperationSettings": "layers.settings.operations",
    "Parts": "layers.parts",
    "Phase": "layers.tactical.operations.operation",
    "ProductionSettings": "layers.settings.reactive",
    "ReactiveSettings": "layers.settings.reactive",
    "Role": "layers.roles",
    "Roles": "layers.roles",
    "Routine": "layers.reactive.planner",
    "Scenario": "arena.scenarios.scenario",
    "ScenarioGame": "arena.scenarios.game",
    "Scene": "layers.reactive.scene",
    "ScoutingSettings": "layers.settings.reactive",
    "Side": "arena.scenarios.scenario",
    "Situation": "layers.strategic.controller",
    "Spawn": "arena.scenarios.scenario",
    "Squad": "layers.tactical.squads",
    "Stance": "layers.goals",
    "SightSettings": "layers.settings.sight",
    "StrategicSettings": "layers.settings.strategic",
    "Strategy": "layers.strategic.planner",
    "TACTICS": "layers.tactical.tactics",
    "TacticalSettings": "layers.settings.tactical",
    "ThreatSettings": "layers.settings.threats",
    "Territories": "arena.scenarios.scenario",
    "ThreatGrid": "layers.threat_grid",
    "Unit": "layers.unit",
    "View": "layers.view",
    "Want": "layers.goals",
    "keep_safe": "layers.reactive.harass",
    "load": "layers.reactive.transport",
    "prior": "layers.tactical.planner",
    "read_opening": "layers.strategic.openings",
    "read_race": "layers.races",
    "read_scenario": "arena.scenarios.files",
    "routines": "layers.reactive.planner",
    "safe_path": "layers.paths",
    "shipped_openings": "layers.strategic.openings",
    "unload": "layers.reactive.transport",
}

# Hidden from type checkers, which would take any misspelt name for one that loads.
if not TYPE_CHECKING:
    __all__ = list(_MODULES)

    def __getattr__(name: str) -> Any:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_MODULES[name]}", __name__), name)

    def __dir__() -> list[str]:
        return __all__
