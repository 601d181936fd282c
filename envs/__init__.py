"""Environments for reinforcement learning, which need the extra `rl`. Each name is loaded when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .battle import BATTLE_NAMES as BATTLE_NAMES
    from .battle import BattleEnv as BattleEnv
    from .battle import battle_env as battle_env
    from .battle_vector import BattleVectorEnv as BattleVectorEnv
    from .tactics import TacticsEnv as TacticsEnv

_MODULES = {
    "BATTLE_NAMES": "battle",
    "BattleEnv": "battle",
    "BattleVectorEnv": "battle_vector",
    "TacticsEnv": "tactics",
    "battle_env": "battle",
}

__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    try:
        return getattr(import_module(f".{_MODULES[name]}", __name__), name)
    except ModuleNotFoundError as error:
        if error.name in ("gymnasium", "pettingzoo"):
            error.msg = f"{name} needs {error.name}; install it with: pip install 'carl-sc2[rl]'"
        raise


def __dir__() -> list[str]:
    return __all__
