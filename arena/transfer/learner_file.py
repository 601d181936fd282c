"""Loads the class that `--learner FILE.py:Class` names, and turns each mistake in it into one line."""

import inspect
import os
import sys
import traceback
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

from ...common.digests import SHORT, source_digest
from ...common.errors import InputError
from ...common.names import choose, expanded
from ...common.startup import PACKAGE

METHODS = {
    "__init__": ("n_features", "n_actions", "seed"),
    "act": ("observation",),
    "learn": ("observation", "action", "reward", "next_observation", "done"),
    "on_transfer": (),
}
OPTIONAL_METHOD = "on_transfer"


@dataclass(frozen=True)
class CustomLearner:
    """A user's class. Its `repr` is part of a curve's key, so a change in its files makes other curves."""

    class_name: str
    digest: str
    features: tuple[str, ...]
    name: str = field(repr=False, compare=False)
    """As it was typed."""
    files: tuple[str, ...] = field(repr=False, compare=False)
    pickled_class: bytes = field(repr=False, compare=False)
    """With its code, so that a worker needs no file, and an edit while the experiment runs changes nothing."""


def load_learner(typed: str, features: Collection[str]) -> CustomLearner:
    """`features` are those that the task offers."""
    file_name, _, class_name = typed.rpartition(":")
    if typed.lower().endswith(".py"):
        file_name, class_name = typed, ""
    if not os.path.isfile(path := expanded(file_name).absolute()):  # noqa: PTH113  It takes any text.
        raise InputError(f"there is no file {file_name!r}; name a learner as FILE.py:Class")
    with _importing_from(path.parent) as neighbours, learner_errors(f"importing {path.name}", [str(path)]):
        module = _run(path)
    files = [path, *neighbours]
    learner_class = _find_class(module, class_name, file_name)
    _check_methods(learner_class, typed)
    seen = _features(learner_class, features, typed)
    pickled = pickled_state(learner_class, typed)
    return CustomLearner(class_name, source_digest(files)[:SHORT], seen, typed, tuple(map(str, files)), pickled)


@contextmanager
def learner_errors(doing: str, files: Collection[str]) -> Iterator[None]:
    """An exception in the block is the user's. The message gives the last line of theirs that it passed."""
    try:
        yield
    except (Exception, SystemExit) as error:
        # cloudpickle drops the file's name from code, and keeps it in the globals.
        places = [(frame.f_globals.get("__file__", ""), line) for frame, line in traceback.walk_tb(error.__traceback__)]
        place = next((f" at {Path(file).name}, line {line}" for file, line in reversed(places) if file in files), "")
        cause = " ".join(f"{type(error).__name__}: {error}".split())
        raise InputError(f"{doing} failed{place} ({cause}); correct it, and run this again") from error


def pickled_state(state: object, name: str) -> bytes:
    """cloudpickle also takes lambdas, as in the `defaultdict` of a Q-table."""
    try:
        return bytes(cloudpickle.dumps(state))
    except Exception as error:
        cause = " ".join(str(error).split())
        remedy = "keep no open file, lock or generator in it, or leave those out in `__getstate__`"
        raise InputError(f"{name} cannot be carried from game to game ({cause}); {remedy}") from error


@contextmanager
def _importing_from(folder: Path) -> Iterator[list[Path]]:
    """Gives, once the block ends, the files of the modules that came from the folder.

    Those modules are then forgotten: cloudpickle carries the code of what cannot be imported, and another learner's
    folder may have modules of the same names.
    """
    files: list[Path] = []
    before, writes_bytecode = set(sys.modules), sys.dont_write_bytecode
    sys.path.insert(0, str(folder))
    sys.dont_write_bytecode = True  # Cached bytecode misses an edit that keeps a file's size and second.
    try:
        yield files
    finally:
        sys.dont_write_bytecode = writes_bytecode
        sys.path.append(sys.path.pop(sys.path.index(str(folder))))  # For imports inside methods. Workers inherit it.
        for name in sys.modules.keys() - before:
            top, names = name.partition(".")[0], getattr(sys.modules[name], "__dict__", {})
            file = names.get("__file__")
            place = Path(file or next(iter(names.get("__path__", ())), ""))
            if top != PACKAGE and (place == folder / f"{top}.py" or place.is_relative_to(folder / top)):
                files += [place] if file else []
                del sys.modules[name]


def _run(path: Path) -> ModuleType:
    """Under a name that hides no other module. Dataclasses look for it in `sys.modules` while they are defined."""
    module = sys.modules["carl_learner"] = ModuleType("carl_learner")
    module.__file__ = str(path)
    try:
        exec(compile(path.read_bytes(), str(path), "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]
    return module


def _find_class(module: ModuleType, class_name: str, file_name: str) -> type[Any]:
    classes = {name: each for name, each in vars(module).items() if isinstance(each, type)}
    if class_name in classes:
        return classes[class_name]
    own = [name for name, each in classes.items() if each.__module__ == module.__name__]
    if not (likely := [name for name in own if hasattr(classes[name], "act")] or own):
        raise InputError(f"{file_name} defines no class; write one with `act` and `learn`")
    cause = f"{file_name} has no class {class_name}" if class_name else f"{file_name} is named without a class"
    raise InputError(f"{cause}; give {' or '.join(f'{file_name}:{name}' for name in likely)}")


def _check_methods(learner_class: type[Any], name: str) -> None:
    for method, arguments in METHODS.items():
        wanted, found = f"def {method}({', '.join(('self', *arguments))})", getattr(learner_class, method, None)
        if found is None and method == OPTIONAL_METHOD:
            continue
        if not callable(found) or found is object.__init__:
            raise InputError(f"{name} has no method `{method}`; add `{wanted}`")
        if inspect.isfunction(inspect.getattr_static(learner_class, method)):
            try:
                inspect.signature(found).bind("self", *arguments)
            except TypeError:
                raise InputError(f"`{method}` of {name} takes other arguments; write `{wanted}`") from None


def _features(learner_class: type[Any], offered: Collection[str], name: str) -> tuple[str, ...]:
    """A method of that name is the learner's own business."""
    wanted = getattr(learner_class, "features", None)
    if not isinstance(wanted, str | list | tuple):
        return tuple(offered)
    try:
        return chosen_features(wanted, offered)
    except InputError as error:
        raise InputError(f"`features` of {name}: {error}") from None


def chosen_features(wanted: str | Collection[str], offered: Collection[str]) -> tuple[str, ...]:
    names = {name: name for name in offered}
    if len(wanted) == 0:
        raise InputError(f"no feature is named; choose from: {', '.join(offered)}")
    return tuple(choose("feature", str(name), names) for name in ([wanted] if isinstance(wanted, str) else wanted))
