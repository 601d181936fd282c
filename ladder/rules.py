"""The bots of a ladder game, the limits that hold in it, and the record of what each bot did."""

import sys
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from sc2.data import Race


class Fault(StrEnum):
    NO_CONNECTION = "no connection"
    WRONG_PORTS = "wrong ports"
    BEFORE_JOINING = "request before joining"
    NOT_A_REQUEST = "not a request"
    SILENCE = "silence"
    STALL = "stall"
    CRASH = "crash"


@dataclass(frozen=True)
class LadderBot:
    folder: Path
    race: Race | None = None
    """The site's setting, which overrides the bot's. With None it plays the race that it asks for."""
    python: str = sys.executable
    user: int | None = None
    """The uid to run as, which takes root."""


@dataclass(frozen=True)
class MatchRules:
    map_path: str
    limit_loops: int
    seed: int = 1
    win_at_limit: bool = False
    """The first bot is then told that it has won, as when its opponent gives up. Else the limit is a tie."""
    connect_seconds: int = 50
    """The ladder's first player makes the game when it connects, and the second waits 200 times 250 ms for that."""
    silence_seconds: int = 30
    stall_seconds: float = 60
    """The most wall time on one game loop, queries included. The ladder would wait until its job is killed."""
    exit_seconds: int = 60


@dataclass
class GameRecord:
    """What one bot did in one game."""

    race: str = ""
    result: str | None = None
    fault: Fault | None = None
    detail: str = ""
    game_loops: int = 0
    start_seconds: float = 0.0
    """From its launch until it connected."""
    thinking_seconds: float = 0.0
    """Between answers and its next requests."""
    longest_silence_seconds: float = 0.0
    threads: int | None = None
    """At the end of the game. Known on Linux."""
    tags: list[str] = field(default_factory=list)
    debug_cheats: int = 0
    resigned: bool = False
    exit_status: int | None = None
    """None if it had to be killed."""
    log: list[str] = field(default_factory=list)
