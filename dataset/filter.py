"""Which games go into a dataset: one against one, decided, and passing the paper's three rules."""

from .replay.summary import ReplayResult, Summary
from .skips import Reason, UnusableError

LEAST_LOOPS = 10_000
LEAST_APM = 10
LEAST_MMR = 1000
"""The paper keeps what is above each of these."""


def check_one_against_one(summary: Summary) -> None:
    players = summary.players
    if not summary.is_legacy_of_the_void:
        raise UnusableError(
            Reason.OLDER_EXPANSION, f"it is from before Legacy of the Void (build {summary.base_build})"
        )
    if summary.has_campaign_data and not summary.is_blizzard_map:
        raise UnusableError(Reason.ARCADE, f"{summary.map_name} is not a melee map")
    if summary.has_campaign_data and sum(player.is_human for player in players) == 2:
        raise UnusableError(Reason.CO_OP, f"{summary.map_name} is a co-op mission")
    if len({player.team for player in players}) < len(players) > 2:
        raise UnusableError(Reason.TEAM_GAME, f"it has {len(players)} players in teams")
    if len(players) != 2:
        raise UnusableError(Reason.NOT_TWO_PLAYERS, f"it has {len(players)}")


def check_length(loops: int) -> None:
    if loops <= LEAST_LOOPS:
        raise UnusableError(Reason.TOO_SHORT, f"it lasts {loops:,} loops, and a game must pass {LEAST_LOOPS:,}")


def check_quality(summary: Summary, *, strict: bool) -> None:
    """Half of all replays state no MMR, and old ones no APM. Only the strict rule takes a missing figure as low."""
    check_length(summary.loops)
    for player in summary.players:
        if player.apm is not None and player.apm <= LEAST_APM:
            raise UnusableError(Reason.LOW_APM, f"a player has {player.apm:.0f}, and both must pass {LEAST_APM}")
        if player.mmr is not None and player.mmr <= LEAST_MMR:
            raise UnusableError(Reason.LOW_MMR, f"a player has {player.mmr}, and both must pass {LEAST_MMR}")
    if strict and any(player.mmr is None or player.apm is None for player in summary.players):
        raise UnusableError(Reason.NO_MMR, "--strict-msc needs both players' MMR and APM")


def winner(summary: Summary) -> int:
    """The winner's player id. A copy that the loser saved on leaving may give only the loss."""
    results = [player.result for player in summary.players]
    if ReplayResult.TIE in results or results[0] == results[1] != ReplayResult.UNKNOWN:
        raise UnusableError(Reason.TIE, "neither player beat the other")
    if ReplayResult.WIN in results:
        return results.index(ReplayResult.WIN) + 1
    if ReplayResult.LOSS in results:
        return 2 - results.index(ReplayResult.LOSS)
    raise UnusableError(Reason.NO_RESULT, "it was saved before the game was decided")
