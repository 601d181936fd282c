"""`carl arena`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from ..common.names import expanded
from .game_options import (
    EngineOption,
    OpponentPythonsOption,
    PatchOption,
    PythonsOption,
    RealtimeOption,
    ScenarioOption,
    SchedulerOption,
    TimeLimitOption,
    WorkersOption,
    read_scenario_option,
    read_time_limit,
)
from .output import JsonOption, console, counts_text, print_json, stdout_guarded
from .progress import progress_bar
from .series_options import (
    BotsOption,
    DifficultiesOption,
    FirstSeedOption,
    GamesOption,
    MapsOption,
    OpponentsOption,
    RacesOption,
    RecordingsOption,
    ReplaysOption,
    ResultsOption,
    read_bots,
    read_opponents,
)
from .threads import limit_threads


def arena(
    race: RacesOption = None,
    maps: MapsOption = None,
    opponent: OpponentsOption = None,
    difficulty: DifficultiesOption = None,
    bot: BotsOption = None,
    games: GamesOption = 10,
    scenario: ScenarioOption = None,
    engine: EngineOption = "auto",
    patch: PatchOption = None,
    seed: FirstSeedOption = 0,
    cases: Annotated[
        Path | None, typer.Option(metavar="DB", help="Learn in this case file. Default: every game starts afresh.")
    ] = None,
    time_limit: TimeLimitOption = 3600,
    record: RecordingsOption = None,
    save_replay: ReplaysOption = None,
    realtime: RealtimeOption = False,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    out: ResultsOption = None,
    python: PythonsOption = None,
    opponent_python: OpponentPythonsOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play many games in parallel and report win rates.

    --race, --bot, --opponent, --difficulty and --map may each be given more than once.
    """
    limit_threads()
    staged = read_scenario_option(scenario)
    sides = read_bots(bot, race, python, staged), read_opponents(opponent, difficulty, opponent_python, staged)
    seconds = read_time_limit(time_limit)

    from ..arena.journal import journal_output
    from ..arena.match.artifacts import check_outputs
    from ..arena.series.running import Series, play_all
    from ..arena.series.standings import JOURNAL, results_files, standings, write_results

    cases, record, save_replay, out = (path and expanded(path) for path in (cases, record, save_replay, out))
    series = Series(
        *sides, maps or [], games, engine, seed, seconds, realtime, cases, record, save_replay, staged, patch
    )
    matches = series.matches()
    journal = out and out / JOURNAL
    check_outputs((*results_files(out), journal_output(journal)) if out and journal else (), inputs=[cases])
    rows = []
    with stdout_guarded(as_json), progress_bar("Playing", len(matches)) as bar:
        for row in play_all(matches, journal, workers, scheduler):
            rows.append(row)
            kept = " (kept from an earlier run)" if row["kept"] else ""
            bar.show(len(rows), line=f"Game {len(rows)} of {len(matches)}: {result_text(row)}{kept}")
    if out:
        write_results(rows, out)
    summary = standings(rows)
    if as_json:
        print_json(summary)
    else:
        _print_table(summary)
    print_notes(rows, out)
    print_faults(rows)
    if summary["failures"]:
        raise typer.Exit(1)


def result_text(row: dict[str, Any]) -> str:
    notes = [
        text for key, text in (("frozen", "the bot froze"), ("opponent_frozen", "the opponent froze")) if row.get(key)
    ]
    return f"{row['result'] or 'no result'}{''.join(f' ({note})' for note in notes)}"


def _print_table(summary: dict[str, Any]) -> None:
    from rich.table import Table

    table = Table("Bot", "Opponent", "Won", "Lost", "Tied", "Crashes", "Win rate (95%)", box=None, pad_edge=False)
    if has_score := summary["score"] is not None:
        table.add_column("Score")
    for row in [*summary["pairings"], summary] if len(summary["pairings"]) > 1 else summary["pairings"]:
        names = ("All", "") if row is summary else (_side(row, "bot", "race"), _side(row, "opponent", "opponent_race"))
        counts = (str(row[key]) for key in ("wins", "losses", "ties", "crashes"))
        rate = (row["win_rate"], *row["win_rate_interval"])
        no_rate = "none counts" if row["frozen_wins"] else "not played"
        rate_text = no_rate if rate[0] is None else "{:.0%} ({:.0%}-{:.0%})".format(*rate)
        table.add_row(*names, *counts, rate_text, *["" if row["score"] is None else f"{row['score']:.2f}"] * has_score)
    console().print(f"Engine: {summary['engine']}, patch {summary['patch']}", table)


def print_notes(rows: list[dict[str, Any]], out: Path | None) -> None:
    from ..arena.series.standings import tally

    notes, total = [], tally(rows)
    if total["frozen_wins"]:
        notes.append(f"Victories that are not counted as wins, since a side froze: {total['frozen_wins']}")
    for side in ("bot", "opponent"):
        for name in dict.fromkeys(row[side] for row in rows):
            if refused := tally([row for row in rows if row[side] == name])["refused_commands"][side]:
                notes.append(f"Refused commands of {name} (as {side}): {counts_text(refused)}")
    logs = (row.get(key) for row in rows for key in ("log", "opponent_log"))
    notes += [f"The bots' output is in {folder}" for folder in dict.fromkeys(Path(log).parent for log in logs if log)]
    if kept := sum(row["kept"] for row in rows):
        notes.append(f"Games kept from earlier runs in {out}: {kept} of {len(rows)}")
    for side, key in (("bot", "ignored_debug_commands"), ("opponent", "opponent_ignored_debug_commands")):
        names = dict.fromkeys(row[side] for row in rows if row.get(key))
        notes += [f"The debug commands of {name} were ignored, as on the ladder" for name in names]
    for note in notes:
        console(stderr=True).print(note, soft_wrap=True)


def print_faults(rows: list[dict[str, Any]]) -> None:
    explained = set()
    for row in rows:
        faults = [row["crash"], row.get("errors") and f"{row['errors']} errors survived"]
        if cause := row.get("opponent_crash"):
            faults.append(f"the opponent crashed: {cause}" if row["result"] else cause)
        if (error := row.get("start_error")) and (first_line := error.partition("\n")[0]) not in explained:
            explained.add(first_line)
            faults = [error] if row.get("not_started") else [*faults, error]
        faults += [f"the bot froze: {row['freeze']}"] if row.get("freeze") else []
        faults += [f"the opponent froze: {row['opponent_freeze']}"] if row.get("opponent_freeze") else []
        faults += [f"could not write {file}" for file in row.get("unsaved", ())]
        for fault in filter(None, faults):
            game = f"{_side(row, 'bot', 'race')} against {_side(row, 'opponent', 'opponent_race')}"
            console(stderr=True).print(f"{game} on {row['map']}, seed {row['seed']}: {fault}", soft_wrap=True)


def _side(row: dict[str, Any], name: str, race: str) -> str:
    return f"{row[name]} {row[race]}"
