"""Tells the bots that are built on CARL apart, so that each learns in libraries of its own."""

import inspect
import sys
from pathlib import Path
from typing import Any

from ..learning.cases.owners import bot_name

CLASS_MAKERS = ("defining_module", "__init_subclass__", "__new__")


def defining_module() -> dict[str, Any]:
    """The globals of the code that is making a class. A file that was run, and not imported, is in no sys.modules."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name in CLASS_MAKERS:
        frame = frame.f_back
    return frame.f_globals if frame else {}


def class_name(kind: type, module: dict[str, Any]) -> str:
    """Classes that one function makes share a name, and differ in the variables that hold them."""
    held = [name for name, value in module.items() if value is kind]
    is_local = "<locals>" in kind.__qualname__
    return name_in(module, held[0] if held and is_local else kind.__qualname__)


def name_in(module: dict[str, Any], name: str) -> str:
    """A notebook or a prompt has no file, and goes by its folder."""
    return bot_name(file_of(module) or Path("interactive"), name)


def file_of(module: dict[str, Any]) -> Path | None:
    return Path(module["__file__"]) if module.get("__file__") else None


def script_name(name: str) -> str:
    return name_in(vars(sys.modules["__main__"]), name)
