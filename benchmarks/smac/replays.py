"""Reads the episodes of a replay that SMAC saved on the real game. Needs s2protocol."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import mpyq
import numpy as np
from s2protocol import versions

from benchmarks.smac.episodes import Death, Episode
from carl_sc2.simulator.battles.catalog import BATTLES
from carl_sc2.simulator.battles.kernels import FIRST_MOVE, FIRST_TARGET, STEP_LOOPS, STOP

SMAC_BUILD = 75689
AGENTS = 1


@dataclass
class _Recording:
    """By tag."""

    start: int
    births: dict[int, dict[str, Any]] = field(default_factory=dict)
    deaths: dict[int, Death] = field(default_factory=dict)
    commands: list[tuple[int, int, dict[str, Any] | None]] = field(default_factory=list)


def battle_of(path: Path) -> str | None:
    """SMAC's replays are named by the user. These begin with the battle's name."""
    return max((name for name in BATTLES if path.name.startswith(f"{name}_")), key=len, default=None)


def read_episodes(path: Path) -> list[Episode]:
    """Every move counts as the first of SMAC's four, and the enemies are in the order in which they were made."""
    archive, protocol = mpyq.MPQArchive(str(path)), versions.build(SMAC_BUILD)
    recordings: dict[int, _Recording] = {}
    by_tag: dict[int, _Recording] = {}
    for event in protocol.decode_replay_tracker_events(archive.read_file("replay.tracker.events")):
        loop, tag = event["_gameloop"], _tag(event, "m_unit")
        if event["_event"].endswith("SUnitBornEvent"):
            by_tag[tag] = recordings.setdefault(loop, _Recording(loop))
            by_tag[tag].births[tag] = event
        elif event["_event"].endswith("SUnitDiedEvent") and event["m_killerPlayerId"]:
            by_tag[tag].deaths[tag] = Death(loop - by_tag[tag].start, _tag(event, "m_killerUnit"))
    for loop, tag, target in _commands(protocol.decode_replay_game_events(archive.read_file("replay.game.events"))):
        by_tag[tag].commands.append(((loop - by_tag[tag].start) // STEP_LOOPS, tag, target))
    return [_episode(recording) for recording in recordings.values() if recording.commands]


def _tag(event: dict[str, Any], prefix: str) -> int:
    return (event.get(f"{prefix}TagIndex") or 0) << 18 | (event.get(f"{prefix}TagRecycle") or 0)


def _commands(events: Iterator[dict[str, Any]]) -> Iterator[tuple[int, int, dict[str, Any] | None]]:
    """The loop, the unit and the target. A repeated command is stored as a change to the last."""
    selected, target = 0, None
    for event in events:
        match event["_event"].rpartition(".")[2]:
            case "SSelectionDeltaEvent":
                selected = next(iter(event["m_delta"]["m_addUnitTags"]), selected)
            case "SCmdUpdateTargetPointEvent" | "SCmdUpdateTargetUnitEvent":
                target = event["m_target"]
            case "SCmdEvent":
                (target,) = event["m_data"].values()
                yield event["_gameloop"], selected, target
            case "SCommandManagerStateEvent":
                yield event["_gameloop"], selected, target


def _episode(recording: _Recording) -> Episode:
    births = recording.births
    types = {tag: birth["m_unitTypeName"].decode().removesuffix("_RL") for tag, birth in births.items()}
    agents = [tag for tag, birth in births.items() if birth["m_controlPlayerId"] == AGENTS]
    agents = list(dict.fromkeys([*(tag for _, tag, _ in recording.commands), *agents]))  # SMAC commands them in order.
    numbers = {tag: number for number, tag in enumerate(dict.fromkeys([*agents, *births]))}
    actions = np.zeros((recording.commands[-1][0] + 1, len(agents)), int)
    for step, tag, target in recording.commands:
        action = STOP if target is None else FIRST_MOVE
        if target and "m_tag" in target:
            aim = numbers[target["m_tag"]]
            action = FIRST_TARGET + aim - len(agents) * (aim >= len(agents))
        actions[step, numbers[tag]] = action
    deaths = {numbers[tag]: Death(loop, numbers.get(killer or 0)) for tag, (loop, killer) in recording.deaths.items()}
    return Episode([types[tag] for tag in numbers], len(agents), deaths, actions)
