"""Checks a zip as the ladder would take it: its files first, and then two games."""

import contextlib
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from sc2.data import Difficulty, Race

from ..arena.engines.choice import choose_engine
from ..arena.external.ladder_bots import ladder_entry, open_zip, unpack
from ..arena.players import Computer, ExternalBot
from ..common.engines import SIMULATOR
from ..common.errors import InputError
from ..gamedata.clock import LOOPS_PER_SECOND
from ..simulator.maps.builtin import DEFAULT_MAP
from . import controller, inspection
from .diagnosis import carl_report, diagnose, ms_per_loop
from .findings import Finding, some, warning
from .rules import GameRecord, LadderBot, MatchRules
from .upload import TOKEN_VARIABLE
from .zip_imports import import_findings

SECOND_GAME_SECONDS = 10
"""It only has to show that the bot starts with its saved data, and takes a result."""

LOG_TAIL = 30


@dataclass(frozen=True)
class CheckSettings:
    """How the check's games are played."""

    seconds: float = 120
    race: Race | None = None
    opponent: Computer | ExternalBot = field(default_factory=lambda: Computer(Race.Random, Difficulty.Easy))
    map_name: str | None = None
    python: str = sys.executable


@dataclass
class CheckReport:
    size: int
    findings: list[Finding] = field(default_factory=list)
    games: list[GameRecord] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        return not any(finding.fatal for finding in self.findings)

    def add(self, findings: Iterable[Finding]) -> None:
        """A warning is given once, with its first figures."""
        for finding in findings:
            if finding.fatal or all(
                (known.rule, known.remedy) != (finding.rule, finding.remedy) for known in self.findings
            ):
                self.findings.append(finding)

    def as_json(self) -> dict[str, Any]:
        def listed(fatal: bool) -> list[dict[str, str]]:
            chosen = (each for each in self.findings if each.fatal == fatal)
            return [{"rule": each.rule, "problem": each.problem, "remedy": each.remedy} for each in chosen]

        games = [
            {**asdict(game), "log": game.log[-LOG_TAIL:], "ms_per_loop": ms_per_loop(game), "carl": carl_report(game)}
            for game in self.games
        ]
        engine = SIMULATOR if games else None
        found = {"failures": listed(True), "warnings": listed(False)}
        return {"ok": self.ok, "bytes": self.size, **found, "engine": engine, "games": games}


def check(
    path: Path,
    settings: CheckSettings | None,
    limit_mib: int = inspection.FREE_LIMIT_MIB,
    on_progress: Callable[[str], None] = lambda text: None,
    known: Iterable[Finding] = (),
) -> CheckReport:
    """With no settings, or once a rule has failed, the zip is neither unpacked nor run. `known` is from its build."""
    if not path.is_file():
        raise InputError(f"there is no zip at {path}; make one with: carl ladder build --out bot.zip")
    report = CheckReport(path.stat().st_size, list(known))
    _inspect(path, limit_mib, report)
    if settings is None or not report.ok:
        return report
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        first, second = Path(scratch, "first"), Path(scratch, "second")
        unpack(path, first)
        map_path = choose_engine(SIMULATOR, settings.map_name or DEFAULT_MAP, 0).map_path
        rules = MatchRules(map_path, round(settings.seconds * LOOPS_PER_SECOND))
        on_progress(
            f"Playing up to {settings.seconds:g} game seconds in the simulator, to a tie that drops the socket."
        )
        saved_first = _play(first, settings, rules, report)
        if not report.ok:
            return report
        on_progress("Playing again with the data that it saved, to a result.")
        unpack(path, second)
        if (first / "data").is_dir():
            shutil.copytree(first / "data", second / "data", dirs_exist_ok=True)
        limit = min(rules.limit_loops, round(SECOND_GAME_SECONDS * LOOPS_PER_SECOND))
        saved_second = _play(second, settings, replace(rules, limit_loops=limit, win_at_limit=True), report)
    report.add(_learning_findings(report.games, saved_first, saved_second))
    return report


def _inspect(path: Path, limit_mib: int, report: CheckReport) -> None:
    with open_zip(path) as archive:
        report.add(inspection.size_findings(archive, report.size, limit_mib))
        report.add(inspection.layout_findings(archive))
        if not report.ok:
            return
        report.add(inspection.secret_findings(archive, os.fsencode(os.environ.get(TOKEN_VARIABLE, "").strip())))
    report.add(import_findings(path))


def _play(folder: Path, settings: CheckSettings, rules: MatchRules, report: CheckReport) -> bool:
    """Returns whether the bot wrote to data/."""
    before = _files(folder)
    with _opponent(settings) as opponent:
        record, *others = controller.play(LadderBot(folder, settings.race, settings.python), opponent, rules)
    for other in others:
        if other.fault and not record.fault and not other.result:
            cause = next(diagnose(other, rules)).problem
            raise InputError(f"the opponent {settings.opponent.name} did not join: {cause} Check it, or choose another")
    when = "This was in its second game, with the data that it had saved. " * bool(report.games and record.fault)
    report.games.append(record)
    report.add(replace(finding, remedy=when + finding.remedy) for finding in diagnose(record, rules))
    written = sorted(name for name, stamp in _files(folder).items() if before.get(name) != stamp)
    if lost := [name for name in written if not name.startswith(("data/", "logs/"))]:
        problem = f"It wrote {some(lost)}. The ladder keeps only data/, and may refuse a write anywhere else."
        report.add([warning("data", problem, "Write under data/, and print what is only to be read.")])
    return any(name.startswith("data/") for name in written)


@contextlib.contextmanager
def _opponent(settings: CheckSettings) -> Iterator[LadderBot | Computer]:
    if isinstance(settings.opponent, Computer):
        yield settings.opponent
    else:
        with ladder_entry(settings.opponent.path) as entry:
            yield LadderBot(entry.parent, settings.opponent.race, settings.python)


def _files(folder: Path) -> dict[str, tuple[int, int]]:
    paths = (path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): (path.stat().st_size, path.stat().st_mtime_ns) for path in paths}


def _learning_findings(games: list[GameRecord], saved_first: bool, saved_second: bool) -> Iterator[Finding]:
    if games[0].result == "tie" and saved_second and not saved_first:
        problem = "It saved its data after a result, but not after a tie, when the ladder only drops the socket."
        yield warning("data", problem, "on_end never comes then. Save during the game, and in a `finally`.")
    first, second = map(carl_report, games)
    if first and second and (not second["games_before"] or second["cases_before"] < first["cases_after"]):
        problem = "Its second game did not start from what the first had saved."
        yield Finding("data", problem, "Leave `self.cases` as it is given; its log may have the cause.")
