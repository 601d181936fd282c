"""Reads a scenario's TOML file, and finds the line of a mistake in it."""

import contextlib
import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...common.errors import InputError
from ...common.names import expanded, fold
from ...layers.toml_files import settings_in, text_of
from ..engines.choice import choose_engine
from .checks import Key, ScenarioError, built, inside
from .scenario import ANY_MAP, FLAT, Scenario

VERSION = 1
SHIPPED = Path(__file__).with_name("shipped")


def shipped_scenarios() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("*.toml"), key=lambda path: path.stem)}


def scenario_file(name_or_path: str | os.PathLike[str]) -> Path:
    """A file of that name comes before a shipped scenario."""
    typed, shipped = os.fspath(name_or_path), shipped_scenarios()
    if os.path.isfile(path := expanded(typed)):  # noqa: PTH113  Unlike Path.is_file, it takes any text.
        return path
    if found := next((file for name, file in shipped.items() if fold(name) == fold(typed)), None):
        return found
    raise InputError(f"there is no scenario {typed!r}; name a TOML file, or one of: {', '.join(shipped)}")


def read_scenario(name_or_path: str | os.PathLike[str] | Scenario) -> Scenario:
    """A TOML file, or a shipped scenario by its name. A mistake raises InputError with its file and line."""
    if isinstance(name_or_path, Scenario):
        return name_or_path
    if not isinstance(name_or_path, str | os.PathLike):
        raise InputError(f"{name_or_path!r} is not a scenario; give a Scenario, a file or a shipped one's name")
    path = scenario_file(name_or_path)
    with settings_in(path) as table:
        pass
    source = str(path), text_of(path)
    with naming_lines(source):
        with inside("version"):
            if (version := table.pop("version", VERSION)) != VERSION:
                raise InputError(f"this CARL reads version {VERSION}, not {version!r}; upgrade it")
        scenario = built(Scenario, {"name": path.stem} | table)
    if (beside := path.parent / scenario.map).suffix and os.path.isfile(beside):  # noqa: PTH113
        scenario = replace(scenario, map=str(beside.absolute()))
    object.__setattr__(scenario, "source", source)
    return scenario


def map_of(scenario: Scenario) -> str | None:
    """Its `map_name`, once that is known to be a map of one engine or the other."""
    if scenario.map not in (FLAT, ANY_MAP):
        with naming_lines(scenario.source), inside("map"):
            choose_engine("auto", scenario.map, seed=0)
    return scenario.map_name


@contextlib.contextmanager
def naming_lines(source: tuple[str, str] | None) -> Iterator[None]:
    """A mistake in the block gains the name of the scenario's file, if it has one, and the line."""
    try:
        with inside():
            yield
    except ScenarioError as error:
        if source is None:
            raise
        path, line = source[0], _line_of(error.path, source[1])
        raise InputError(f"{path}, line {line}: {error}" if line else f"{path}: {error}") from None


def _line_of(path: Sequence[Key], text: str) -> int | None:
    """tomllib keeps no places, and a key may be written many times. The right one changes the entry when misspelt."""
    table = tomllib.loads(text)
    steps = _steps(table, path)
    while steps and isinstance(steps[-1], int) and not isinstance(entry := _follow(table, steps), str):
        steps = [*steps, next(iter(entry))] if isinstance(entry, dict) and entry else steps[:-1]
    if not steps:
        return None
    entry = _follow(table, steps)
    for found in re.finditer(re.escape(steps[-1] if isinstance(steps[-1], str) else entry), text):
        with contextlib.suppress(tomllib.TOMLDecodeError):
            if repr(_follow(tomllib.loads(f"{text[: found.start()]}X{text[found.start() :]}"), steps)) != repr(entry):
                return text.count("\n", 0, found.start()) + 1
    return None


def _steps(entry: Any, path: Sequence[Key]) -> list[Key]:
    """The path as the file spells it, without the levels that a short form leaves out."""
    steps: list[Key] = []
    for key in path:
        if isinstance(entry, list):
            typed: list[Key] = [key] if isinstance(key, int) and key < len(entry) else []
        else:
            typed = [one for one in entry if fold(one) == fold(str(key))] if isinstance(entry, dict) else []
        if typed:
            steps.append(typed[-1])
            entry = entry[typed[-1]]
    return steps


def _follow(entry: Any, steps: Sequence[Key]) -> Any:
    try:
        for step in steps:
            entry = entry[step]
    except (LookupError, TypeError):
        return None
    return entry
