"""From what a bot did in a game to what its author should mend."""

import json
import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

from . import image
from .findings import Finding, warning
from .live.manifest import REPORT_PREFIX
from .rules import Fault, GameRecord, MatchRules
from .zip_imports import lacking

BUDGET_MS_PER_LOOP = 40
MOST_THREADS = 2
NO_MODULE = re.compile(r"^\W*ModuleNotFoundError: No module named '([\w.]+)'")
NO_FILE = re.compile(r"^\W*FileNotFoundError: .*?'(?!(?:.*[/\\])?(?:data|logs)[/\\])(.+)'")
"""Not one in data/, which is empty in a bot's first game."""

FAULTS = {
    Fault.NO_CONNECTION: (
        "It did not connect{detail}.",
        "run.py must connect to ws://LadderServer:GamePort/sc2api within {rules.connect_seconds} seconds, "
        "and neither start StarCraft II nor wait for input.",
    ),
    Fault.WRONG_PORTS: (
        "The ladder refuses its join, for its client base port{detail}.",
        "With S for --StartPort, join with Portconfig(1, [S + 2, S + 3], [[S + 4, S + 5]]).",
    ),
    Fault.BEFORE_JOINING: (
        "It sent a request that the ladder refuses before the join{detail}.",
        "The ladder has made the game already. Send only ping and join_game.",
    ),
    Fault.NOT_A_REQUEST: (
        "It sent something that is not a request.",
        "Send each Request of the API as one binary frame.",
    ),
    Fault.SILENCE: (
        "It sent nothing for {rules.silence_seconds} seconds at loop {loop}, which loses the game.",
        "The limit holds for on_start too. Load and compute before connecting, or spread the work over steps.",
    ),
    Fault.STALL: (
        "It sent requests for {rules.stall_seconds:g} seconds at loop {loop}, and never stepped the game.",
        "Ladder games are stepped. Play with realtime=False unless --RealTime is given.",
    ),
    Fault.CRASH: (
        "It stopped at loop {loop}, before the game was over{detail}.",
        "Mend the error that its log shows. An exception in on_start or on_step ends a python-sc2 bot's game.",
    ),
}

HINTS = {
    "ConnectionAlreadyClosed'": "python-sc2 now calls that class ConnectionAlreadyClosedError; use that name.",
    "FileNotFoundError": "The file must be in the zip, in the same case (`carl ladder build --include FILE`). "
    "Nothing makes data/ for a bot, and it is empty in the first game.",
    "unrecognized arguments": "Read the arguments with parse_known_args, since launchers add their own.",
}
"""Remedies for common errors, by words in their message."""


def diagnose(record: GameRecord, rules: MatchRules) -> Iterator[Finding]:
    missing = dict.fromkeys(found[1] for line in record.log if (found := NO_MODULE.match(line)))
    yield from map(_missing_module, missing)
    if record.fault:
        if not any(f"'{module}'" in record.detail for module in missing):
            yield _fault(record, record.fault, rules)
        return
    if record.resigned:
        yield warning("result", f"It resigned at loop {record.game_loops}.", "Make sure that it meant to.")
    if record.exit_status is None:
        problem = f"It was still running {rules.exit_seconds} seconds after the game, when the ladder takes data/."
        yield warning("exit", problem, "Save and exit when the socket closes.")
    if record.debug_cheats:
        problem = f"It sent {record.debug_cheats} debug commands, which do nothing on the ladder."
        yield warning("debug", problem, "Make sure that it does not depend on them.")
    if (pace := ms_per_loop(record)) > BUDGET_MS_PER_LOOP:
        problem = f"It took {pace:.0f} ms a game loop here, and the ladder's budget is {BUDGET_MS_PER_LOOP}."
        yield warning("speed", problem, "Do less on each step, or raise client.game_step.")
    if (record.threads or 0) > MOST_THREADS:
        problem = f"It ran {record.threads} threads, and the ladder gives a bot two CPUs at most."
        yield warning("threads", problem, "Set OMP_NUM_THREADS to 1 before importing NumPy or torch.")
    if report := carl_report(record):
        yield from _own_report(report)
        if report["errors"] and (files := [found[1] for line in record.log if (found := NO_FILE.match(line))]):
            problem = f"It played on without {PureWindowsPath(files[0]).name}, which it tried to open."
            yield Finding("left out", problem, HINTS["FileNotFoundError"])


def ms_per_loop(record: GameRecord) -> float:
    """The step time as the ladder reports it."""
    return 1000 * record.thinking_seconds / max(record.game_loops, 1)


def carl_report(record: GameRecord) -> dict[str, Any] | None:
    """What a bot that is built on CARL says of its game."""
    lines = [line.removeprefix(REPORT_PREFIX) for line in record.log if line.startswith(REPORT_PREFIX)]
    return json.loads(lines[-1]) if lines else None


def _fault(record: GameRecord, fault: Fault, rules: MatchRules) -> Finding:
    detail = f" ({record.detail})" if record.detail else ""
    problem, remedy = (text.format(detail=detail, rules=rules, loop=record.game_loops) for text in FAULTS[fault])
    hint = next((hint for words, hint in HINTS.items() if words in detail), None)
    return Finding(fault.value, problem, hint or remedy)


def _missing_module(module: str) -> Finding:
    if module not in image.IMPORTABLE:
        return lacking(module, "While it ran, it imported")
    problem = f"It imports {module}, which the ladder's image has and this Python lacks, so it cannot be played here."
    return Finding("python", problem, "Install that package, or name a Python that has it with --python.")


def _own_report(report: dict[str, Any]) -> Iterator[Finding]:
    if not report["opening"]:
        yield Finding("start", "CARL's layers never started.", "Call `await super().on_start()` in your on_start.")
    if "openings" in report.get("failed_parts", ()):
        yield Finding("openings", "None of its own openings is for its race.", "Build it for their race, or add one.")
    if not report["models"]:
        yield Finding("models", "Its models did not load.", "Mend the error that its log shows, and build it again.")
    if not report["saved"]:
        yield Finding(
            "data", "It could not save what it learned.", "Leave data/ out of the zip; its log has the cause."
        )
    if report["errors"]:
        problem = f"It survived {report['errors']} exceptions, each of which cost it a step or a decision."
        yield warning("errors", problem, "Its log has the first from each part; `carl play` shows them too.")
