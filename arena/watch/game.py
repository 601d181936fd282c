"""Reads a recording or a simulator replay into all that its page shows."""

from dataclasses import asdict, dataclass
from io import BufferedReader
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from s2clientprotocol import common_pb2 as common
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from ...common.errors import InputError
from ...dataset.recording import SIGHT_LOOPS, RecordedFrame, Recording
from ...dataset.skips import Reason, UnusableError
from ...formats.capture import read_grid
from ...formats.replay.file import DAMAGE, FRONT_BYTES, LARGEST_BYTES, read_file, version_of
from ...gamedata.clock import LOOPS_PER_SECOND
from ...simulator.maps.captured import map_from_api
from .decisions import ENDLESS, Decisions
from .drawings import Drawings
from .explanations import Explanations
from .fights import find_fights, find_losses
from .findings import find_faults
from .history import PlayerHistory
from .positions import BOT, Positions
from .replayed import Replayed
from .tracks import STEPS_PER_CELL, UnitIndex
from .truth import compare

REAL_REPLAY = b"MPQ\x1b"


@dataclass(frozen=True)
class WatchedGame:
    page_data: dict[str, Any]
    """What the page's script gets: JSON, with NumPy arrays of whole numbers among it."""
    loops: int
    result: str | None
    """None if the recording was cut off, or the replay saved before the end."""
    sides: int
    """How many players' sight it has."""
    decisions: int


def read_game(path: Path) -> WatchedGame:
    try:
        with path.open("rb") as stream:
            return _GameReader(_opened(stream)).read()
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; name a file from carl play --record") from error
    except UnusableError as error:
        raise InputError(f"cannot watch {path}: {error.detail}") from error
    except InputError as error:
        raise InputError(f"cannot watch {path}: {error}") from error
    except DAMAGE as error:
        raise InputError(f"cannot watch {path}: it holds what no game gives ({error!r}); record it again") from error


def _opened(stream: BufferedReader) -> Recording | Replayed:
    front = stream.peek(FRONT_BYTES)
    if version_of(front) is not None:
        return Replayed(read_file(stream.read(LARGEST_BYTES)))
    if front.startswith(REAL_REPLAY):
        raise InputError("it is a replay of StarCraft II; open it in the game, or use carl analyze")
    return Recording(stream, with_opponent=True)


class _GameReader:
    def __init__(self, recording: Recording | Replayed) -> None:
        self._recording = recording
        self._index = UnitIndex()
        self._own = PlayerHistory(recording.game_info, self._index)
        self._other: PlayerHistory | None = None
        self._decisions = Decisions(self._index, self._own.origin)
        self._explanations = Explanations(self._index, self._own.origin)
        self._drawings = Drawings(self._own.origin)
        self._first: api.ResponseObservation | None = None
        self._deaths: dict[int, int] = {}
        self._chat: list[tuple[int, int, str]] = []

    def read(self) -> WatchedGame:
        for frame in self._recording.frames():
            self._add(frame)
        if self._first is None:
            raise UnusableError(Reason.CUT_OFF, "it has no observation with units; record a bot of the raw interface")
        histories = [history for history in (self._own, self._other) if history and history.loops]
        if histories[-1].shape != self._own.shape:
            raise ValueError("the two players' maps differ")
        for history in histories:
            history.finish()
        about, outcome, info = self._recording.about, self._recording.outcome, self._recording.game_info
        result = str(outcome["result"]) if outcome else None
        page_data = {
            "units": {"loopsPerSecond": LOOPS_PER_SECOND, "stepsPerCell": STEPS_PER_CELL, "endless": ENDLESS},
            "engine": str(about.get("engine")),
            "map": _text(info.map_name),
            "seed": str(about.get("seed", "")),
            "result": result,
            "players": self._players(histories),
            "origin": self._own.origin,
            "ground": _ground(info, self._first, self._recording.unit_types),
            "sights": [history.page_data() for history in histories],
            "deaths": np.array([self._deaths.get(number, 0) for number in range(len(self._index.numbers))]),
            "chat": [
                {"loop": loop, "side": int(player != self._own.player_id), "text": text}
                for loop, player, text in self._chat
            ],
            "goals": self._decisions.goals,
            "decisions": self._decisions.decisions,
            "drawings": self._drawings.page_data(),
            **self._explanations.page_data(),
            **self._review(histories),
            **self._index.page_data(),
        }
        return WatchedGame(page_data, self._own.loops[-1], result, len(histories), len(self._decisions.decisions))

    def _review(self, histories: list[PlayerHistory]) -> dict[str, Any]:
        """What is worked out from the whole game."""
        positions, told = Positions(histories, self._index), self._explanations
        losses = find_losses(positions, self._deaths)
        lost = sum(loss.value for loss in losses if loss.unit.side == BOT)
        lacks_deaths = positions.spacing_loops > 2 * SIGHT_LOOPS and lost < histories[BOT].lost_value / 2
        if lacks_deaths:  # The game tells each death once, so a recording that left observations out lacks theirs.
            losses = find_losses(positions, positions.vanished())
        fights = find_fights(losses, positions, told.estimates)
        opponent = histories[1] if len(histories) > 1 else None
        comparisons = [compare(belief, positions, opponent) for belief in told.beliefs]
        operations = list(self._decisions.operations.values())
        findings = find_faults(histories, fights, comparisons, operations, told.errors, knows_kills=not lacks_deaths)
        return {
            "lacksDeaths": bool(lacks_deaths),
            "losses": [loss.page_data() for loss in losses],
            "fights": [fight.page_data() for fight in fights],
            "beliefs": [comparison.page_data() for comparison in comparisons],
            "operations": operations,
            "findings": list(map(asdict, findings)),
        }

    def _add(self, frame: RecordedFrame) -> None:
        observation = frame.observation.observation
        if not self._first and (data := self._recording.unit_types):
            self._index.type_names |= {unit.unit_id: _text(unit.name) for unit in data.units if unit.name}
            self._index.prices = {unit.unit_id: unit.mineral_cost + unit.vespene_cost for unit in data.units}
            self._index.effect_names |= {each.effect_id: _text(each.friendly_name) for each in data.effects}
        self._own.add(observation, wanted=bool(frame.decisions))
        if not self._own.loops:
            return
        self._first = self._first or frame.observation
        loop = max(observation.game_loop, self._own.loops[-1])
        self._note_deaths(observation, loop)
        self._chat += [(loop, line.player_id, _text(line.message)) for line in frame.observation.chat]
        for goal in frame.goals:
            self._decisions.add_goal(goal)
        for decision in frame.decisions:
            self._decisions.add_decision(decision)
        for explanation in frame.explanations:
            self._explanations.add(explanation)
        for drawing in frame.drawings:
            self._drawings.add(drawing)
        for seen in frame.opponent:
            self._other = self._other or PlayerHistory(self._recording.opponent_info, self._index)
            self._other.add(seen.observation)
            self._note_deaths(seen.observation, min(seen.observation.game_loop, loop + SIGHT_LOOPS))

    def _note_deaths(self, observation: api.Observation, loop: int) -> None:
        for tag in observation.raw_data.event.dead_units:
            self._deaths.setdefault(self._index.numbers[tag], loop)

    def _players(self, histories: list[PlayerHistory]) -> list[dict[str, Any]]:
        """The bot first."""
        listed = [each for each in self._recording.game_info.player_info if each.type != api.Observer]
        own = next((each for each in listed if each.player_id == self._own.player_id), api.PlayerInfo())
        other = next((each for each in listed if each is not own), api.PlayerInfo())
        other_race = histories[1].races.get(raw.Self) if len(histories) > 1 else self._own.races.get(raw.Enemy)
        sides = ((own, "bot", self._own.races.get(raw.Self)), (other, "opponent", other_race))
        return [
            {
                "name": str(self._recording.about.get(role) or _text(player.player_name) or role.capitalize()),
                "race": race.name.capitalize() if race else common.Race.Name(player.race_requested or common.Random),
                "isComputer": player.HasField("type") and player.type == api.Computer,
            }
            for player, role, race in sides
        ]


def _ground(
    info: api.ResponseGameInfo, first: api.ResponseObservation, data: api.ResponseData | None
) -> dict[str, NDArray]:
    start = info.start_raw
    height, buildable = read_grid(start.terrain_height), read_grid(start.placement_grid) != 0
    try:
        walkable = map_from_api(info, first, data).walkable
    except InputError:  # Not a melee map. Its ground is shown with the holes that the API leaves under rocks.
        walkable = buildable | (read_grid(start.pathing_grid) != 0)
    area = start.playable_area
    grids = {"height": height, "walkable": walkable, "buildable": buildable}
    return {name: grid[area.p0.y : area.p1.y, area.p0.x : area.p1.x].astype(np.uint8) for name, grid in grids.items()}


def _text(text: str | bytes) -> str:
    """The API gives text that is not UTF-8 as bytes."""
    return text.decode(errors="replace") if isinstance(text, bytes) else text
