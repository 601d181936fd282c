"""Many games, in parallel and resumably."""

import itertools
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena.errors import EngineError
from arena.logs import quiet_python_sc2
from arena.match import Match, play
from arena.players import Carl, Computer, Guest, Human
from arena.venue import check_one_engine, choose_venue, workers_for
from dataset.executor import open_pool
from dataset.recording import SUFFIX
from gamedata.names import InputError

Row = dict[str, Any]
"""One game: who played where, and the keys of `carl play --json`."""

JOURNAL_VERSION = 1
MOST_GAMES = 100_000


@dataclass(frozen=True)
class Series:
    """Each bot plays each opponent `games` times. Every pairing gets the same seeds and takes the maps in turn."""

    bots: Sequence[Carl | Guest]
    opponents: Sequence[Computer | Human | Guest]
    maps: Sequence[str]
    games: int
    engine: str
    seed: int
    time_limit_seconds: float
    realtime: bool = False
    cases: Path | None = None
    recordings: Path | None = None
    replays: Path | None = None

    def matches(self) -> list[Match]:
        if any(isinstance(opponent, Human) for opponent in self.opponents):
            raise InputError("a human plays one game at a time; use `carl play`")
        if self.games * len(self.bots) * len(self.opponents) > MOST_GAMES:
            raise InputError(f"that is over {MOST_GAMES:,} games; lower --games")
        named = [choose_venue(self.engine, name, self.seed) for name in self.maps]
        venues = named or [choose_venue(self.engine, None, self.seed + game) for game in range(min(self.games, 100))]
        check_one_engine(venues)
        matches: list[Match] = []
        first = max(_last_number(self.recordings), _last_number(self.replays)) + 1
        for game, bot, opponent in itertools.product(range(self.games), self.bots, self.opponents):
            venue, seed = venues[game % len(venues)], self.seed + game
            match = Match(venue, bot, opponent, seed, self.cases, self.time_limit_seconds, self.realtime)
            record = self.recordings and self.recordings / f"game-{first + len(matches)}{SUFFIX}"
            replay = self.replays and self.replays / f"game-{first + len(matches)}.SC2Replay"
            matches.append(replace(match, record=record, save_replay=replay))
        return matches


def _last_number(folder: Path | None) -> int:
    """Files are numbered on from those of earlier series, so that none is overwritten."""
    numbers = (file.stem.removeprefix("game-") for file in folder.glob("game-*")) if folder else ()
    return max((int(number) for number in numbers if number.isdecimal()), default=0)


def play_all(
    matches: Sequence[Match], journal: Path | None, workers: int | None, scheduler: str | None
) -> Iterator[Row]:
    """Each game's row, in order. Games that the journal holds are not played again, and new ones are added to it."""
    done = _read_journal(journal) if journal else {}
    waiting = [match for match in matches if _key(match) not in done]
    workers = workers_for((match.venue for match in matches), workers)
    with open_pool(workers, scheduler, tasks=len(waiting)) as pool:
        played = pool.map(_play_one, waiting)
        for match in matches:
            row = done.get(_key(match)) or next(played)
            if journal and _key(match) not in done and row["result"]:
                _append(journal, {"version": JOURNAL_VERSION, "key": _key(match), "row": row})
            yield row


def _play_one(match: Match) -> Row:
    quiet_python_sc2()
    bot, opponent = match.bot, match.opponent
    row = {"bot": bot.name, "race": bot.race.name, "opponent": opponent.name, "opponent_race": opponent.race.name}
    row |= {name: str(file) for name, file in (("recording", match.record), ("replay", match.save_replay)) if file}
    try:
        return row | play(match).as_json()
    except EngineError as error:
        return {**row, "result": None, "map": match.venue.map_name, "seed": match.seed, "crash": str(error)}


def _key(match: Match) -> str:
    """What makes two games the same game."""
    venue = match.venue
    place = (str(venue.installation and venue.installation.folder), venue.map_path, str(match.cases))
    sides = [[side.name, side.race.name, str(getattr(side, "path", ""))] for side in (match.bot, match.opponent)]
    return json.dumps([place, sides, match.seed, match.time_limit_seconds, match.realtime])


def _read_journal(journal: Path) -> dict[str, Row]:
    try:
        journal.parent.mkdir(parents=True, exist_ok=True)
        with journal.open("a+b") as file:
            file.seek(0)
            whole = file.read().rpartition(b"\n")[0]
            entries = [json.loads(line) for line in whole.splitlines()]
            if any(entry["version"] > JOURNAL_VERSION for entry in entries):
                raise InputError(f"{journal} was written by a later CARL; upgrade CARL, or name another folder")
            file.truncate(len(whole) + bool(whole))  # A kill may have left half a line.
        return {entry["key"]: entry["row"] for entry in entries}
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"cannot keep results in {journal} ({error}); name another folder") from error


def _append(journal: Path, entry: dict[str, Any]) -> None:
    with journal.open("ab") as file:
        file.write(json.dumps(entry).encode() + b"\n")
