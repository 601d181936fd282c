"""What `carl play` shows during a game and after it."""

from pathlib import Path
from types import TracebackType
from typing import Any, Self

import numpy as np
from rich.console import Console
from rich.status import Status
from rich.table import Table
from s2clientprotocol import sc2api_pb2 as api

from ..arena.engines.choice import ENGINE_NAMES
from ..arena.match.play import Match, Spectator
from ..arena.match.results import MatchResult
from ..arena.players import Carl, Human
from ..gamedata.clock import LOOPS_PER_SECOND, clock
from .output import console, counts_text

CHANCES_SHOWN = 8
LOOPS_BETWEEN_UPDATES = 22
LOOPS_BETWEEN_LINES = round(60 * LOOPS_PER_SECOND)


class ProgressDisplay(Spectator):
    """One line that changes on a terminal, and a line for each game minute anywhere else."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._has_models = not isinstance(match.bot, Carl) or match.bot.uses_models
        self._errors = console(stderr=True)
        self._status = Status("Starting the engine", console=self._errors)
        self._decision: dict[str, Any] = {}
        self._next_loop = 0

    def __enter__(self) -> Self:
        self._show_status()
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._hide_status()

    def engine_found(self, engine: str) -> None:
        match = self._match
        sides = " against ".join(f"{side.name} as {side.race.name}" for side in (match.bot, match.opponent))
        self._hide_status()  # While it shows, what is printed goes to standard error.
        print(f"Engine: {engine} ({ENGINE_NAMES[engine]}), because {match.engine_choice.reason}.")
        print(f"{sides} on {match.engine_choice.map_name}, seed {match.seed}.", flush=True)
        if isinstance(match.opponent, Human):
            print("The window that opened first is yours. Alt+Enter makes it fill the screen.")
        self._status.update("Loading the game")
        self._show_status()

    def stepped(self, observation: api.Observation) -> None:
        if observation.game_loop < self._next_loop or not observation.HasField("player_common"):
            return
        bank, decision = observation.player_common, self._decision
        parts = [f"{clock(observation.game_loop):>5}", f"supply {bank.food_used}/{bank.food_cap}"]
        parts += [f"workers {bank.food_workers}", f"army {bank.food_army}"]
        parts += [str(decision[layer]) for layer in ("strategy", "tactic") if decision.get(layer)]
        if self._has_models and decision.get("win_probability") is not None:
            parts.append(f"win {decision['win_probability']:.0%}")
        if self._errors.is_terminal:
            self._status.update(self._errors.render_str("  ".join(parts)))
            self._next_loop += LOOPS_BETWEEN_UPDATES
        else:
            self._errors.print("  ".join(parts), soft_wrap=True)
            self._next_loop += LOOPS_BETWEEN_LINES

    def decided(self, decision: dict[str, Any]) -> None:
        self._decision |= decision

    def printed(self, line: str) -> None:
        self._errors.print(line, soft_wrap=True)

    def _show_status(self) -> None:
        if self._errors.is_terminal:
            self._status.start()

    def _hide_status(self) -> None:
        if self._errors.is_terminal:
            self._status.stop()


def print_summary(out: Console, match: Match, outcome: MatchResult) -> None:
    bot, figures = outcome.bot, outcome.statistics
    learned = f"{bot.cases_learned} new, {outcome.cases_after} in {match.cases}"
    sides = {"bot": bot, "opponent": outcome.opponent}
    frozen = "".join(f", with the {side} frozen" for side, report in sides.items() if report.freeze)
    rows = {
        "Result": f"{outcome.result} at {clock(outcome.game_loops)}{frozen}",
        "Score": outcome.score is not None and f"{outcome.score:.2f} in {outcome.scenario}",
        "Engine": f"{outcome.engine} ({ENGINE_NAMES[outcome.engine]})",
        "Patch": outcome.patch,
        "Value": f"{figures.value_killed:,} killed, {figures.value_lost:,} lost",
        "Economy": f"{figures.income_per_minute:,.0f} a minute, supply-blocked {figures.supply_blocked_seconds:.0f} s",
        "Tactics": counts_text(bot.tactics),
        "Win probability": _chances(bot.win_probability),
        "Cases learned": learned if outcome.cases_after and (bot.model_queries or bot.tactics) else "",
        "Step time": ", ".join(f"{part.replace('_', '-')} {ms:.2f} ms" for part, ms in (bot.step_ms or {}).items()),
        "Errors survived": bot.errors,
        "Crashed": bot.crash,
        "Opponent crashed": outcome.opponent.crash,
        "Froze": bot.freeze,
        "Opponent froze": outcome.opponent.freeze,
        **{f"Refused commands ({side})": counts_text(report.refused_commands) for side, report in sides.items()},
        "Debug commands ignored (opponent)": outcome.opponent.ignored_debug_commands,
        **{f"Not modelled ({side})": counts_text(counts) for side, counts in outcome.refused_abilities.items()},
        "Recording": _if_saved(match.record, outcome),
        "Replay": _if_saved(match.save_replay, outcome),
        "Map saved": outcome.saved_map,
    }
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for name, value in rows.items():
        if value:
            table.add_row(name, str(value))
    out.print()
    out.print(table)
    for side, report in sides.items():
        if report.log:
            out.print(f"The {side}'s output is in {report.log}", soft_wrap=True)


def _if_saved(file: Path | None, outcome: MatchResult) -> Path | None:
    return None if any(fault.startswith(f"{file}:") for fault in outcome.unsaved) else file


def _chances(history: list[list[float]]) -> str:
    shown = np.linspace(0, len(history) - 1, min(len(history), CHANCES_SHOWN)).round().astype(int)
    return ", ".join(f"{clock(history[index][0])} {history[index][1]:.0%}" for index in shown)
