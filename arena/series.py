"""Many games, in parallel and resumably."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.editions import guest_edition, own_edition
from arena.errors import EngineError
from arena.guest_main import import_root
from arena.journal import Journal
from arena.logs import quiet_python_sc2
from arena.match import Match, play
from arena.players import Carl, Computer, Guest, Human, Player
from arena.standings import Row
from arena.venue import check_one_engine, choose_venue, workers_for
from dataset.executor import open_pool
from dataset.recording import SUFFIX
from gamedata.names import InputError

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
        guests = {side: _edition(side) for side in (*self.bots, *self.opponents) if isinstance(side, Guest)}
        matches: list[Match] = []
        first = max(_last_number(self.recordings), _last_number(self.replays)) + 1
        for game, bot, opponent in itertools.product(range(self.games), self.bots, self.opponents):
            venue, seed = venues[game % len(venues)], self.seed + game
            match = Match(venue, bot, opponent, seed, self.cases, self.time_limit_seconds, self.realtime)
            record = self.recordings and self.recordings / f"game-{first + len(matches)}{SUFFIX}"
            replay = self.replays and self.replays / f"game-{first + len(matches)}.SC2Replay"
            editions = (own_edition(), *(guests[side] for side in (bot, opponent) if isinstance(side, Guest)))
            matches.append(replace(match, record=record, save_replay=replay, editions=editions))
        return matches


def _edition(guest: Guest) -> str:
    return guest_edition(import_root(guest.path) if guest.class_name else guest.path)


def _last_number(folder: Path | None) -> int:
    """Files are numbered on from those of earlier series, so that none is overwritten."""
    numbers = (file.stem.removeprefix("game-") for file in folder.glob("game-*")) if folder else ()
    return max((int(number) for number in numbers if number.isdecimal()), default=0)


def play_all(
    matches: Sequence[Match], journal: Path | None, workers: int | None, scheduler: str | None
) -> Iterator[Row]:
    """Each game's row, in order. Games that the journal holds are not played again, and new ones are added to it."""
    kept, labels = Journal(journal), _labels(matches)
    rows = [kept.find(match) for match in matches]
    waiting = [match for match, row in zip(matches, rows, strict=True) if row is None]
    workers = workers_for((match.venue for match in matches), workers)
    with open_pool(workers, scheduler, tasks=len(waiting)) as pool:
        played = pool.map(_play_one, waiting)
        for match, row in zip(matches, rows, strict=True):
            if row is None:
                row = next(played)
                kept.add(match, row)
            yield row | {"bot": labels[match.bot], "opponent": labels[match.opponent]}


def _play_one(match: Match) -> Row:
    quiet_python_sc2()
    bot, opponent = match.bot, match.opponent
    row = {"bot": bot.name, "race": bot.race.name, "opponent": opponent.name, "opponent_race": opponent.race.name}
    row |= {name: str(file) for name, file in (("recording", match.record), ("replay", match.save_replay)) if file}
    try:
        return row | play(match).as_json()
    except EngineError as error:
        return {**row, "result": None, "map": match.venue.map_name, "seed": match.seed, "crash": str(error)}


def _labels(matches: Sequence[Match]) -> dict[Player, str]:
    """Two versions of a bot have one name, and would be added up as one. Each gets the end of its path as well."""
    sides = {side for match in matches for side in (match.bot, match.opponent)}
    labels = {side: side.name for side in sides}
    guests = [side for side in sides if isinstance(side, Guest)]
    for guest in guests:
        if others := {each.path for each in guests if each.name == guest.name} - {guest.path}:
            ends = (guest.path.parts[-count:] for count in itertools.count(1))
            end = next(end for end in ends if all(other.parts[-len(end) :] != end for other in others))
            labels[guest] = f"{guest.name} ({Path(*end)})"
    return labels
