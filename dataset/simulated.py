"""A simulator replay to a game, from what its players saw. It needs neither the simulator nor the rules of its day."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..common.engines import SIMULATOR
from ..common.errors import InputError
from ..formats.replay.file import (
    DAMAGE,
    PLAYER_IDS,
    NewerReplayError,
    ReplayFile,
    SightlessReplayError,
    read_file,
    version_of,
)
from ..formats.replay.ids import Renumbering
from ..formats.replay.sight import STEP_LOOPS, StoredSight, thinned
from .game import ParsedGame
from .live.observer import Observer
from .observed import check_summary, observed_game, observer_of, summary_of
from .parse import parse_replay
from .recorded import simulated_id
from .skips import Reason, UnusableError

_REASONS = {NewerReplayError: Reason.NEWER_FORMAT, SightlessReplayError: Reason.SIGHTLESS_REPLAY}


def parse_any_replay(data: bytes, source: str, *, strict: bool = False) -> ParsedGame:
    """One of either engine, without starting it."""
    return (parse_replay if version_of(data) is None else parse_simulated)(data, source, strict=strict)


def parse_simulated(data: bytes, source: str, *, strict: bool = False) -> ParsedGame:
    file, id_, renumbering = open_simulated(data)
    summary = summary_of(file.info())
    check_summary(summary, strict=strict)
    with _reasons():
        sight = StoredSight(file)
        observers: dict[int, Observer] = {}
        # The same loops as the game route steps through, so that both give the same records.
        for frame in thinned(sight.frames(), STEP_LOOPS, file.loops):
            observers = observers or {player: observer_of(sight.game_info(player, frame)) for player in PLAYER_IDS}
            for player, observer in observers.items():
                observer.observe(renumbering.apply(sight.observation(player, frame)))
    return observed_game(id_, source, summary, [observer.record() for observer in observers.values()], SIMULATOR)


def open_simulated(data: bytes) -> tuple[ReplayFile, str, Renumbering]:
    """With its game's id."""
    with _reasons():
        file = read_file(data)
        file.check_playable()
        id_ = simulated_id(file.info().map_name, file.header["seed"], file.loops, file.header["last_figures"])
        return file, id_, Renumbering(file)


@contextmanager
def _reasons() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise UnusableError(_REASONS.get(type(error), Reason.DAMAGED), str(error)) from error
    except DAMAGE as error:
        raise UnusableError(Reason.DAMAGED, f"it holds what no game gives ({error!r})") from error
