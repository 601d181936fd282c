"""Why a file gives no game to the dataset."""

from dataclasses import dataclass, field
from enum import StrEnum

from ..common.errors import InputError


class Reason(StrEnum):
    EMPTY = "empty file"
    FOREIGN = "not a replay"
    CUT_OFF = "cut off"
    DAMAGED = "damaged"
    TOO_LARGE = "too large"
    UNREADABLE = "unreadable"
    NEWER_FORMAT = "newer format"
    SIGHTLESS_REPLAY = "simulator replay of version 1, which CARL's commit 49847a7 plays"
    OLDER_EXPANSION = "older expansion"
    CO_OP = "co-op"
    ARCADE = "arcade"
    TEAM_GAME = "team game"
    NOT_TWO_PLAYERS = "not two players"
    NO_TRACKER = "no tracker events"
    NO_LAYERS = "no feature layers"
    TOO_SHORT = "too short"
    TIE = "tie"
    NO_RESULT = "no result"
    LOW_APM = "low APM"
    LOW_MMR = "low MMR"
    NO_MMR = "no MMR"
    DUPLICATE = "duplicate"
    NOT_PLAYED_BACK = "game could not play it"


PASSING = (Reason.UNREADABLE, Reason.NEWER_FORMAT, Reason.NOT_PLAYED_BACK)
"""Reasons that may not hold next time, so each build tries those files again."""


@dataclass(frozen=True)
class DatasetReport:
    """`files` are those that were named to this build, whether it or an earlier one handled them."""

    files: int
    kept: int
    skipped: dict[str, int]
    new_files: int
    games: int
    """In the whole dataset, as are the next two."""
    unknown_names: dict[str, int] = field(default_factory=dict)
    """Units and research that CARL has no name for, and the number of games that lack each."""
    outdated_games: int = 0
    """Those that an earlier parser read, and whose files this build was not given."""
    reparsed_games: int = 0
    paths: dict[str, str] = field(default_factory=dict)
    """Where each skipped file is whose name in the dataset does not say, such as `#2/game.SC2Replay`."""


class UnusableError(InputError):
    """This one file cannot be used. A batch notes the reason and goes on."""

    def __init__(self, reason: Reason, detail: str) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail

    def __str__(self) -> str:
        return f"{self.reason}: {self.detail}"
