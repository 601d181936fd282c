"""Imports a user's bot class, in the same way for a local game and on the ladder."""

from __future__ import annotations  # It also runs in the bot's own Python, which may be 3.9.

import importlib
import runpy
import sys
import traceback
from pathlib import Path, PurePosixPath
from typing import Any

from .errors import InputError
from .startup import FRAMEWORK, PACKAGE


def load_bot_class(project: Path, bot_file: str, class_name: str) -> type[Any]:
    """For a process that runs only this bot. `bot_file` is relative to the project, or starts with `carl_sc2/`."""
    file = PurePosixPath(bot_file)
    try:
        names = _import_file(project, file)
    except ImportError as error:
        if step := upgrade_step(_failed_module(error)):
            raise InputError(f"{file.name} failed to import ({error}). {step}") from error
        raise
    from sc2.bot_ai import BotAI  # Only now, since the project may have a copy of its own.

    bots = {name: kind for name, kind in names.items() if isinstance(kind, type) and issubclass(kind, BotAI)}
    if class_name not in bots:
        others = ", ".join(name for name, kind in bots.items() if kind is not BotAI) or "none"
        raise InputError(f"{file.name} has no python-sc2 bot named {class_name}; it has: {others}")
    return bots[class_name]


def upgrade_step(module: str) -> str | None:
    """What to do about an import that failed, if it names one of CARL's modules without the prefix."""
    path = FRAMEWORK.joinpath(*module.split("."))
    if module and ((path / "__init__.py").is_file() or path.with_name(f"{path.name}.py").is_file()):
        return f"If it means CARL's {module}, add the prefix that CARL's imports now have: {PACKAGE}.{module}"
    return None


def _import_file(project: Path, file: PurePosixPath) -> dict[str, Any]:
    module = ".".join(file.with_suffix("").parts).removesuffix(".__init__")
    top = project / file.parts[0]
    if top.name == PACKAGE:
        return vars(importlib.import_module(module))
    sys.path.insert(0, str(project))
    if top.is_dir():
        if not (top / "__init__.py").is_file():
            importlib.import_module(top.name)  # Before `bot/bot.py` comes on the path, where it would win over `bot/`.
        sys.path.insert(1, str(project / file.parent))
    if file.stem.isidentifier() and module not in sys.modules:
        return vars(importlib.import_module(module))
    return runpy.run_path(str(project / file))


def _failed_module(error: ImportError) -> str:
    """In CARL's checkout an import without the prefix finds the file, whose own relative imports then fail."""
    if isinstance(error, ModuleNotFoundError):
        return error.name or ""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return "" if error.name else frame.f_globals.get("__name__", "")
