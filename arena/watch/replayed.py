"""A simulator replay, read as a recording is."""

from collections.abc import Iterator
from itertools import chain

from s2clientprotocol import sc2api_pb2 as api

from ...common.engines import SIMULATOR
from ...dataset.recording import SIGHT_LOOPS, RecordedFrame
from ...formats.replay.file import ReplayFile
from ...formats.replay.sight import StoredSight, thinned

RESULTS = {api.Victory: "victory", api.Defeat: "defeat", api.Tie: "tie"}


class Replayed:
    """The bot is the first player that is no computer. A replay has no goals or decisions."""

    def __init__(self, file: ReplayFile) -> None:
        self._sight = StoredSight(file)
        bot, opponent = sorted(file.players, key=lambda player: player.type == api.Computer)
        self._sides = (bot.player_id, opponent.player_id)
        frames = thinned(self._sight.frames(), SIGHT_LOOPS, file.loops)
        first = next(frames)
        self._frames = chain([first], frames)
        self.game_info, self.opponent_info = (self._sight.game_info(player, first) for player in self._sides)
        self.unit_types = self._sight.data()
        self.about = {"engine": SIMULATOR, "seed": file.header["seed"]}
        if opponent.type == api.Computer and not opponent.player_name:
            self.about["opponent"] = f"Computer ({api.Difficulty.Name(opponent.difficulty).lower()})"
        result = file.results.get(bot.player_id)
        self.outcome = {"result": RESULTS[result]} if result else None  # type: ignore[index]

    def frames(self) -> Iterator[RecordedFrame]:
        for frame in self._frames:
            own, other = (self._sight.observation(player, frame) for player in self._sides)
            yield RecordedFrame(own, opponent=[other])
