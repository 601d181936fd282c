"""A recording to a game with one view, through the same observer as a live game."""

import io
import json

from ..common.engines import SIMULATOR
from ..formats.replay.file import last_figures
from ..gamedata.units import Race
from .filter import check_length
from .game import ParsedGame, PlayerView
from .live.observer import Observer
from .recording import SHARES_ID, Recording
from .skips import Reason, UnusableError
from .split import game_id


def simulated_id(map_name: str, seed: object, loops: int, figures: list[int]) -> str:
    """The same for a simulator game's recording and for its replay, however that was thinned."""
    return game_id(json.dumps([str(map_name), seed, loops, figures]).encode())


def parse_recording(data: bytes, source: str, *, strict: bool = False) -> ParsedGame:
    recording = Recording(io.BytesIO(data))
    observer, player = None, 0
    for frame in recording.frames():
        observer = observer or Observer(recording.game_info, data=recording.unit_types)
        try:
            observer.observe(frame.observation)
        except (ValueError, OverflowError) as error:
            raise UnusableError(Reason.DAMAGED, f"an observation has a figure that no game gives ({error})") from error
        player = player or frame.observation.observation.player_common.player_id
    if recording.outcome is None:
        raise UnusableError(Reason.CUT_OFF, "the recording ends before its game does")
    if (
        observer is None
        or not player
        or len([each for each in recording.game_info.player_info if each.race_requested]) != 2
    ):
        raise UnusableError(Reason.NOT_TWO_PLAYERS, "it does not record one of two players")
    record, result = observer.record(), recording.outcome.get("result")
    check_length(record.loops)
    if result not in ("victory", "defeat"):
        raise UnusableError(Reason.TIE if result == "tie" else Reason.NO_RESULT, "neither player beat the other")
    if strict:
        raise UnusableError(Reason.NO_MMR, "--strict-msc needs both players' MMR and APM")
    if Race.NEUTRAL in (record.race, record.enemy_race):
        raise UnusableError(Reason.NO_RESULT, "the opponent was never seen, so the matchup is unknown")
    about, last = recording.about, frame.observation.observation
    if about.get("engine") == SIMULATOR and about.get(SHARES_ID) and "seed" in about:
        id_ = simulated_id(
            recording.game_info.map_name, about["seed"], last.game_loop, last_figures(last.player_common)
        )
    else:
        id_ = game_id(record.events.tobytes(), record.stats.tobytes())
    return ParsedGame(
        id_,
        source,
        recording.game_info.map_name,
        about["base_build"] if about.get("base_build") in range(10**6) else 0,
        str(about.get("engine")),
        (PlayerView(player, result == "victory", record),),
    )
