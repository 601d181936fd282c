"""Many games, in parallel and resumably."""

import itertools
import shutil
from collections import Counter, defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ...common.errors import InputError
from ...common.executor import open_pool
from ...dataset.recording import SUFFIX
from ..engines.choice import check_one_engine, choose_engine, workers_for
from ..errors import EngineError, StartError
from ..external.file_trace import FileUse
from ..journal import SeriesJournal
from ..match.artifacts import check_outputs
from ..match.logs import quiet_python_sc2
from ..match.play import Match, play
from ..players import Carl, ExternalBot, Human, Player
from ..scenarios.files import map_of
from ..scenarios.scenario import Scenario
from .standings import Row

MOST_GAMES = 100_000
MOST_FAILED_STARTS = 2
CAUSES = {True: "crash", False: "opponent_crash"}
"""Where a row says why the first player, or its opponent, stopped."""


@dataclass(frozen=True)
class Series:
    """Each bot plays each opponent `games` times. Every pairing gets the same seeds and takes the maps in turn."""

    bots: Sequence[Carl | ExternalBot]
    opponents: Sequence[Player]
    maps: Sequence[str]
    games: int
    engine: str
    seed: int
    time_limit_seconds: float
    realtime: bool = False
    cases: Path | None = None
    recordings: Path | None = None
    replays: Path | None = None
    scenario: Scenario | None = None
    patch: str | None = None

    def matches(self) -> list[Match]:
        if any(isinstance(opponent, Human) for opponent in self.opponents):
            raise InputError("a human plays one game at a time; use `carl play`")
        check_games(self.games * len(self.bots) * len(self.opponents))
        maps = self.maps or filter(None, [map_of(self.scenario)] if self.scenario else [])
        named = [choose_engine(self.engine, name, self.seed, self.patch) for name in maps]
        seeds = range(self.seed, self.seed + min(self.games, 100))
        choices = named or [choose_engine(self.engine, None, seed, self.patch) for seed in seeds]
        check_one_engine(choices)
        matches = []
        for game, bot, opponent in itertools.product(range(self.games), self.bots, self.opponents):
            choice, seed = choices[game % len(choices)], self.seed + game
            match = Match(choice, bot, opponent, seed, self.cases, self.time_limit_seconds, self.realtime)
            matches.append(replace(match, scenario=self.scenario))
        return self.with_files(matches)

    def with_files(self, matches: Sequence[Match]) -> list[Match]:
        """Each with its recording and its replay, if the series keeps those."""
        first = max(_last_number(self.recordings), _last_number(self.replays)) + 1
        return [
            replace(
                match,
                record=self.recordings and self.recordings / f"game-{number}{SUFFIX}",
                save_replay=self.replays and self.replays / f"game-{number}.SC2Replay",
            )
            for number, match in enumerate(matches, first)
        ]


def check_games(count: int) -> None:
    if count > MOST_GAMES:
        raise InputError(f"that is over {MOST_GAMES:,} games; lower --games")


def _last_number(folder: Path | None) -> int:
    """Files are numbered on from those of earlier series, so that none is overwritten."""
    numbers = (file.stem.removeprefix("game-") for file in folder.glob("game-*")) if folder else ()
    return max((int(number) for number in numbers if number.isdecimal()), default=0)


def play_all(
    matches: Sequence[Match], journal: Path | None, workers: int | None, scheduler: str | None, *, learns: bool = True
) -> Generator[Row, None, None]:
    """Each game's row, in order. Games that the journal holds are not played again, and new ones are added to it.

    A bot that cannot start costs only its own games. Raises InputError if that leaves none.
    Unless it `learns`, each game has its own copy of the case file, so that none depends on another.
    """
    logs = journal and journal.with_name("logs").absolute()
    matches = [replace(match, in_series=True, traces_files=journal is not None, logs=logs) for match in matches]
    check_outputs((output for match in matches for output in match.outputs), inputs=())
    kept, labels, starts = SeriesJournal(journal) if journal else None, _labels(matches), _Starts()
    repeats = list(_repeats(matches))
    rows = [kept.find(match, repeat) if kept else None for match, repeat in zip(matches, repeats, strict=True)]
    waiting = [match for match, row in zip(matches, rows, strict=True) if row is None]
    workers = workers_for((match.engine_choice for match in matches), workers)
    with kept.playing() if kept else nullcontext(), open_pool(workers, scheduler, tasks=len(waiting)) as pool:
        played = pool.map(partial(_play_unless_refused, learns=learns), map(starts.unless_given_up, waiting))
        for match, repeat, row in zip(matches, repeats, rows, strict=True):
            is_kept = row is not None
            if row is None:
                row = next(played)
                files = row.pop("files", FileUse())
                if kept:
                    kept.add(match, row, files, repeat)
            starts.note(match, row)
            yield row | {"bot": labels[match.bot], "opponent": labels[match.opponent], "kept": is_kept}
    starts.check_any()


class _Starts:
    """Gives up on a bot that has never started, since each try may take minutes."""

    def __init__(self) -> None:
        self._started: set[Player] = set()
        self._failures: defaultdict[Player, list[str]] = defaultdict(list)

    def note(self, match: Match, row: Row) -> None:
        if side := row.get("not_started"):
            is_first = side == "bot"
            self._failures[match.bot if is_first else match.opponent].append(row["start_error"])
        else:
            self._started |= {match.bot, match.opponent}

    def unless_given_up(self, match: Match) -> Match | Row:
        for side, is_first in ((match.bot, True), (match.opponent, False)):
            if side not in self._started and len(causes := self._failures.get(side, [])) >= MOST_FAILED_STARTS:
                return _not_started(match, causes[0], is_first)
        return match

    def check_any(self) -> None:
        if self._failures and not self._started:
            raise InputError(next(iter(self._failures.values()))[0])


def _repeats(matches: Sequence[Match]) -> Iterator[int]:
    """How often each has come before. A bot that is compared with itself plays each game twice, perhaps not alike."""
    counts: Counter[Match] = Counter()
    for match in matches:
        yield counts[game := replace(match, record=None, save_replay=None)]
        counts[game] += 1


def _play_unless_refused(task: Match | Row, learns: bool) -> Row:
    if not isinstance(task, Match):
        return task
    if learns or not task.cases:
        return _play_one(task)
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        return _play_one(replace(task, cases=shutil.copyfile(task.cases, Path(scratch, task.cases.name))))


def _play_one(match: Match) -> Row:
    quiet_python_sc2()
    try:
        outcome = play(match)
    except StartError as error:
        return _not_started(match, str(error), error.is_first)
    except EngineError as error:
        return _unplayed(match) | {"crash": str(error)}
    saved = {name: str(file) for name, file in (("recording", match.record), ("replay", match.save_replay)) if file}
    return _unplayed(match) | saved | outcome.as_json() | {"files": outcome.bot.files | outcome.opponent.files}


def _not_started(match: Match, error: str, is_first: bool) -> Row:
    side, cause = "bot" if is_first else "opponent", error.partition("\n")[0]
    return _unplayed(match) | {"not_started": side, CAUSES[is_first]: cause, "start_error": error}


def _unplayed(match: Match) -> Row:
    bot, opponent = match.bot, match.opponent
    row = {"bot": bot.name, "race": bot.race.name, "opponent": opponent.name, "opponent_race": opponent.race.name}
    return row | {"result": None, "map": match.engine_choice.map_name, "seed": match.seed, "crash": None}


def _labels(matches: Sequence[Match]) -> dict[Player, str]:
    """Two versions of a bot have one name, and would be added up as one. Each gets the end of its path as well.

    One bot that plays in two Pythons gets its Python's path.
    """
    sides = {side for match in matches for side in (match.bot, match.opponent)}
    labels = {side: side.name for side in sides}
    bots = [side for side in sides if isinstance(side, ExternalBot)]
    for external in bots:
        if others := {each.path for each in bots if each.name == external.name} - {external.path}:
            ends = (external.path.parts[-count:] for count in itertools.count(1))
            end = next(end for end in ends if all(other.parts[-len(end) :] != end for other in others))
            labels[external] = f"{external.name} ({Path(*end)})"
        pythons = {each.python for each in bots if (each.path, each.name) == (external.path, external.name)}
        if external.python and len(pythons) > 1:
            labels[external] += f" in {external.python.path}"
    return labels
