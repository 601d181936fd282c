"""Stages a scenario for a bot, in a test. See docs/scenarios.md."""

import operator
import os
from dataclasses import replace
from numbers import Integral
from typing import Any

from .arena.scenarios.checks import built
from .arena.scenarios.files import read_scenario
from .arena.scenarios.result import ScenarioResult
from .arena.scenarios.scenario import Scenario
from .arena.scenarios.staging import play_staged
from .common.errors import InputError
from .common.names import expanded

__all__ = ["stage"]


def stage(
    bot: Any,
    scenario: Scenario | str | os.PathLike[str] | None = None,
    *,
    seed: int = 0,
    record: str | os.PathLike[str] | None = None,
    engine: str = "sim",
    patch: str | os.PathLike[str] | None = None,
    opponent: Any = None,
    **fields: Any,
) -> ScenarioResult:
    """Play one scenario in this process, and return how it ended.

    Args:
        bot: A python-sc2 bot, a `CarlBot` or an `Agent`, or the class of one.
        scenario: A `Scenario`, its file, or the name of a shipped one.
        seed: The same seed gives the same game, unless the bot has chance of its own.
        record: A file to write, which `carl watch` opens. It is also written when the bot raises.
        engine: `sim`, or `sc2` for an installed StarCraft II.
        patch: The simulator's: `5.0.14`, which is the default, to `5.0.17`, or a patch file.
        opponent: What the opponent does, such as `"hold"`, or another bot to play its side.
        **fields: Fields of `Scenario`, such as `ours={"Marine": 8}`. They replace those of `scenario`.

    Raises:
        Exception: Whatever either bot raised, even if python-sc2 or CARL would have played on.
    """
    __tracebackhide__ = True
    if isinstance(opponent, str):
        fields, opponent = fields | {"opponent": opponent}, None
    if not isinstance(seed, Integral) or not 0 <= seed < 1 << 32:
        raise InputError(f"the seed is {seed!r}; give a whole number from 0 to {(1 << 32) - 1}")
    staged = built(Scenario, fields) if scenario is None else read_scenario(scenario)
    if scenario is not None and fields:
        staged = built(Scenario, {key: value for key, value in vars(staged).items() if key != "source"} | fields)
    file = expanded(os.fspath(record)) if record else None
    result, player = play_staged(staged, bot, opponent, operator.index(seed), engine, file, patch)
    return replace(result, bot=player)
