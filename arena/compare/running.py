"""Plans a comparison's pairs of games, plays them until it has its answer, and writes them down."""

import itertools
import json
import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from ...common.errors import InputError
from ...common.outputs import Output
from ...common.spreadsheet import IF_OPEN, csv_bytes
from ...gamedata.clock import LOOPS_PER_SECOND
from ...learning.cases.store import CaseStore
from ..journal import journal_output
from ..match.artifacts import check_outputs
from ..match.play import Match
from ..series.running import Series, check_games, play_all
from ..series.standings import COLUMNS, JOURNAL, Row
from .comparison import Comparison
from .positions import BotReader, SavedPosition

PAIR_COLUMNS = ("side", *COLUMNS, "position", "left_out")


@dataclass(frozen=True)
class PairedGames:
    matches: list[Match]
    """A's and B's in turn. Those of a pair differ only in the bot."""
    round_pairs: int
    """After so many, each map, opponent, race and position has had its turn."""


def pair_up(series: Series) -> PairedGames:
    """The series' bots are A and B in turn, once for each race."""
    matches, opponents = series.matches(), len(series.opponents)
    order = itertools.product(range(0, len(matches), 2 * opponents), range(opponents), (0, opponents))
    round_pairs = len(series.bots) // 2 * opponents * (len(series.maps) or 1)
    return PairedGames([matches[sum(offsets)] for offsets in order], round_pairs)


def pair_up_positions(
    series: Series, positions: Sequence[SavedPosition], bots: BotReader, opponents: BotReader, duration: float | None
) -> PairedGames:
    """The positions take the place of the series' maps and players. With no `duration` a game runs to its end."""
    turns = []
    for position in positions:
        start_seconds = position.choice.start_loop / LOOPS_PER_SECOND
        if start_seconds >= series.time_limit_seconds:
            raise InputError(f"{position.choice.map_path} is at {start_seconds:.0f} seconds; raise --time-limit")
        limit = min(start_seconds + (duration or math.inf), series.time_limit_seconds)
        sides = itertools.product(position.opponents(opponents), position.bots(bots))
        turns.append([Match(position.choice, bot, other, 0, series.cases, limit) for other, bot in sides])
    check_games(series.games * len(turns[0]))
    games = zip(range(series.seed, series.seed + series.games), itertools.cycle(turns))
    matches = series.with_files([replace(match, seed=seed) for seed, turn in games for match in turn])
    return PairedGames(matches, sum(map(len, turns)) // 2)


def play_pairs(
    games: PairedGames, comparison: Comparison, folder: Path | None, workers: int | None, scheduler: str | None
) -> Iterator[tuple[Row, Row]]:
    """Adds each pair to the comparison, in the planned order whichever ends first, and stops when that says so.

    A resumed run goes through the kept games in the same order, and so stops where one run would have.
    """
    played = play_all(games.matches, folder and folder / JOURNAL, workers, scheduler, learns=False)
    with closing(played):
        for number, (a, b) in enumerate(zip(played, played, strict=True)):
            for row in (a, b):
                if number < games.round_pairs and row.get("not_started"):
                    raise InputError(row["start_error"])
                if (choice := games.matches[2 * number].engine_choice).start_loop:
                    row["position"] = choice.map_path
            comparison.add(a, b)
            yield a, b
            if comparison.should_stop():
                return


def check_files(games: PairedGames, folder: Path | None) -> None:
    """Refuse before the first game a case file that cannot be read, and results that could not be written."""
    if cases := games.matches[0].cases:
        if not cases.is_file():
            raise InputError(f"there is no case file {cases}; name one, or leave out --cases")
        CaseStore(cases)
    if folder:
        check_outputs((*_files(folder), journal_output(folder / JOURNAL)), inputs=[cases])


def _files(folder: Path) -> tuple[Output, Output]:
    return Output(folder / "games.csv", "compare"), Output(folder / "summary.json", "compare")


def write_comparison(comparison: Comparison, folder: Path) -> None:
    games, summary = _files(folder)
    games.write(csv_bytes(PAIR_COLUMNS, (map(row.get, PAIR_COLUMNS) for row in comparison.rows)), IF_OPEN)
    summary.write(json.dumps(comparison.as_json(), indent=2).encode())
