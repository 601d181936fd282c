"""Takes mid-game positions from a simulator replay: at given times, or just before its fights."""

import os
from collections.abc import Sequence
from pathlib import Path

from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Race

from ...common.digests import bytes_digest
from ...common.errors import InputError
from ...common.names import fold
from ...common.outputs import Output, begins_with
from ...formats.replay.file import LARGEST_BYTES, read_file
from ...gamedata.clock import LOOPS_PER_SECOND
from ...simulator.api.position import (
    LAST_LOOP,
    SUFFIX,
    Cut,
    cut_positions,
    position_bytes,
)
from ...simulator.api.replay import Replay
from ..engines.connection import prepare_engine

SAMPLE_LOOPS = 224
FIGHT_SAMPLES = 3
"""A fight is looked for in each 30 seconds, and its position lies 10 seconds before those."""
APART_SAMPLES = 6
MOST_FIGHTS = 3
SMALLEST_FIGHT_VALUE = 200
"""For each side to lose. A slaughter, or the razing of a beaten base, tells little of a bot."""


def check_folder(folder: Path) -> None:
    """Refuse before the games a place where no position could be written."""
    Output(folder / f"{os.urandom(4).hex()}{SUFFIX}", "positions").check()


def save_positions(replay_file: Path, seconds: Sequence[float], folder: Path) -> list[Path]:
    """The first player's position at each of these times that the game reached or, with none, before its fights.

    A file's name has a digest of its contents, so one never replaces another.
    """
    from ...simulator.api.simulation import DivergedError

    try:
        with replay_file.open("rb") as stream:
            file = read_file(stream.read(LARGEST_BYTES))
        file.check_playable()
        replay = Replay.of(file)
        if replay.loops > LAST_LOOP:
            raise InputError("it is longer than a game can be; name another replay")
        if replay.setup.players[0].type != api.Participant:
            raise InputError("its first player is the computer; name a replay in which that is a bot")
        prepare_engine(None)
        loops = [max(1, round(each * LOOPS_PER_SECOND)) for each in seconds]
        cuts = cut_positions(replay, loops or range(SAMPLE_LOOPS, replay.loops, SAMPLE_LOOPS))
    except OSError as error:
        raise InputError(f"cannot read {replay_file}: {error.strerror}; name a simulator replay") from error
    except DivergedError as error:
        raise InputError(f"{replay_file} was played under other rules; play the game again") from error
    except InputError as error:
        raise InputError(f"{replay_file}: {error}") from error
    files = []
    for position, _ in cuts if seconds else before_fights(cuts):
        data = position_bytes(position)
        matchup = "v".join(Race(player.race_actual).name[0] for player in position.setup.players)
        name = f"{fold(position.setup.game_map.name)[:40]}-{matchup}-{position.loops / LOOPS_PER_SECOND:.0f}s"
        files.append(folder / f"{name}-{bytes_digest(data)[:8]}{SUFFIX}")
        Output(files[-1], "positions", begins_with(data)).write(data)
    return files


def before_fights(cuts: Sequence[Cut]) -> list[Cut]:
    """Of cuts at even intervals, those before the biggest fights."""

    def size(index: int) -> float:
        start, end = cuts[index + 1], cuts[min(index + 1 + FIGHT_SAMPLES, len(cuts) - 1)]
        return min(after - before for before, after in zip(start.value_lost, end.value_lost, strict=True))

    chosen: list[int] = []
    for index in sorted(range(len(cuts) - 1), key=size, reverse=True):
        if size(index) >= SMALLEST_FIGHT_VALUE and all(abs(index - other) >= APART_SAMPLES for other in chosen):
            chosen.append(index)
    return [cuts[index] for index in sorted(chosen[:MOST_FIGHTS])]
