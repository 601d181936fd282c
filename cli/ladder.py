"""`carl ladder`: build, check and upload an AI Arena submission."""

import sys
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..common.errors import InputError
from ..common.names import expanded
from .game_options import RACE_HELP, read_time_limit
from .output import JsonOption, console, print_json

if TYPE_CHECKING:
    from ..ladder.build import Built
    from ..ladder.check import CheckReport, CheckSettings
    from ..ladder.findings import Finding

app = typer.Typer(no_args_is_help=True, help="Build, check and upload a bot for the AI Arena ladder.")

ZipArgument = Annotated[Path, typer.Argument(metavar="ZIP", help="A ladder bot, built here or anywhere else.")]
PlayOption = Annotated[bool, typer.Option(help="--no-play checks only the size, layout and imports, and runs nothing.")]
SecondsOption = Annotated[float, typer.Option(metavar="SECONDS", help="Game time after which the first game is a tie.")]
PythonOption = Annotated[str | None, typer.Option(metavar="PATH", help="The Python to run the bot. Default: this one.")]
SizeOption = Annotated[int, typer.Option(min=1, metavar="MIB", help="Your account's limit for the zip.")]
SiteRaceOption = Annotated[str | None, typer.Option(help="Its race on the site. Default: the one that it asks for.")]


@app.command()
def build(
    race: Annotated[str | None, typer.Option(help=RACE_HELP)] = None,
    out: Annotated[Path, typer.Option(metavar="ZIP", help="It is written only if the check passes.")] = Path("bot.zip"),
    bot: Annotated[
        str | None,
        typer.Option(metavar="FILE.py:Class", help="Pack your own bot. Default: the one in pyproject.toml, or CARL."),
    ] = None,
    include: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="With --bot: a further file, folder or pattern. Repeatable."),
    ] = None,
    cases: Annotated[Path | None, typer.Option(metavar="DB", help="Start from this case file's libraries.")] = None,
    models: Annotated[Path | None, typer.Option(metavar="DIR", help="Your own trained models, to pack.")] = None,
    play: PlayOption = True,
    time_limit: SecondsOption = 120,
    python: PythonOption = None,
    size_limit: SizeOption = 50,
    as_json: JsonOption = False,
) -> None:
    """Make a zip of CARL or of your own bot, and check it."""
    from ..arena.players import CARL, Carl, read_first_player
    from ..ladder import build as building
    from ..ladder.project_file import find_project

    out, settings = expanded(out), _check_settings(play, time_limit, python)
    building.check_destination(out)
    if bot is None and (project := find_project(Path.cwd())):
        bot, race = project.bot_class_option, race or project.race
    player = read_first_player(bot, race)
    if isinstance(player, Carl) and player.name != CARL:
        raise InputError(f"{player.name} is for `carl play` and `carl arena`; pack carl, or your own FILE.py:Class")
    built = building.build(player, include or (), cases and expanded(cases), models and expanded(models), out)
    with tempfile.TemporaryDirectory() as scratch:
        building.save(built, candidate := Path(scratch, out.name))
        report = _check(candidate, settings, size_limit, built.findings)
    if report.ok:
        building.save(built, out)
    manifest = built.manifest
    facts: dict[str, Any] = {"zip": str(out) if report.ok else None, "race": manifest.race, "version": manifest.version}
    facts |= {"files": len(built.files), "packed": built.files, "own_files": list(built.own_files)}
    facts["left_out"] = list(map(asdict, built.left_out))
    if not as_json:
        console().print("\n".join(_contents_lines(built)), soft_wrap=True)
    wrote = f"Wrote {out}: {manifest.bot_class} as {manifest.race}, {manifest.version}, {_mib(report)}."
    _conclude(report, facts, wrote if report.ok else f"{out} was not written.", as_json)


@app.command()
def check(
    file: ZipArgument,
    race: SiteRaceOption = None,
    opponent: Annotated[
        str, typer.Option(help="A race for the computer, or another ladder bot's ZIP:race.")
    ] = "random",
    map_name: Annotated[str | None, typer.Option("--map", help="A simulator map's name, or a capture.")] = None,
    play: PlayOption = True,
    time_limit: SecondsOption = 120,
    python: PythonOption = None,
    size_limit: SizeOption = 50,
    as_json: JsonOption = False,
) -> None:
    """Play a zip as the ladder would, in the simulator. This runs its code with your rights."""
    report = _check(expanded(file), _check_settings(play, time_limit, python, race, opponent, map_name), size_limit)
    _conclude(report, {"zip": str(file)}, f"{file} ({_mib(report)}) {'passed' if report.ok else 'failed'}.", as_json)


@app.command()
def upload(
    file: ZipArgument,
    bot_id: Annotated[int, typer.Option(min=1, metavar="N", help="The number in the address of your bot's page.")],
    site: Annotated[str, typer.Option(metavar="URL", help="Where the token and the zip go.")] = "https://aiarena.net",
    race: SiteRaceOption = None,
    play: PlayOption = True,
    time_limit: SecondsOption = 120,
    python: PythonOption = None,
    size_limit: SizeOption = 50,
    as_json: JsonOption = False,
) -> None:
    """Check a zip, and then make it your bot's zip on AI Arena. The token is read from AIARENA_TOKEN."""
    from ..ladder import upload as uploading

    file, destination = expanded(file), uploading.read_destination(site, bot_id)
    report = _check(file, _check_settings(play, time_limit, python, race), size_limit)
    if report.ok:
        try:
            report.add(uploading.upload(file.read_bytes(), destination))
        except uploading.SiteError as error:
            print(f"error: {error}", file=sys.stderr)
            raise typer.Exit(1) from None
    done = f"Uploaded {file} ({_mib(report)}) as bot {bot_id} of {destination.url.host}."
    facts = {"zip": str(file), "bot_id": bot_id, "uploaded": report.ok}
    _conclude(report, facts, done if report.ok else f"{file} was not uploaded.", as_json)


def _check_settings(
    play: bool,
    seconds: float,
    python: str | None,
    race: str | None = None,
    opponent: str = "random",
    map_name: str | None = None,
) -> "CheckSettings | None":
    from ..arena.external.interpreter import find_python
    from ..arena.players import Carl, ExternalBot, Human, read_difficulty, read_opponent, read_race
    from ..ladder.check import CheckSettings

    other = read_opponent(opponent, read_difficulty("easy"))
    if isinstance(other, Carl | Human) or (isinstance(other, ExternalBot) and other.class_name):
        raise InputError(f"{opponent!r} cannot play on the ladder; name a race, or a ladder bot's ZIP:race")
    found = find_python(python or sys.executable, "--python")
    settings = CheckSettings(read_time_limit(seconds), read_race(race) if race else None, other, map_name, found)
    return settings if play else None


def _check(
    file: Path, settings: "CheckSettings | None", size_limit: int, known: "Sequence[Finding]" = ()
) -> "CheckReport":
    from ..ladder import check as checking

    return checking.check(
        file, settings, size_limit, lambda text: console(stderr=True).print(text, soft_wrap=True), known
    )


def _contents_lines(built: "Built") -> list[str]:
    own = built.own_files | built.from_options
    lines = [f"CARL's files: {', '.join(name for name in built.files if name not in own)}"]
    if own:
        lines += ["Your own files:", *(f"  {name} ({why})" for name, why in own.items())]
    if built.left_out:
        lines += ["Left out:", *(f"  {each.file}: {each.reason}. {each.remedy}" for each in built.left_out)]
    return [line.encode(errors="backslashreplace").decode() for line in lines]  # A file's name may be any bytes.


def _mib(report: "CheckReport") -> str:
    return f"{report.size / (1 << 20):.1f} MiB"


def _conclude(report: "CheckReport", facts: dict[str, Any], last_line: str, as_json: bool) -> None:
    """Print the report. A check that failed exits 1."""
    told = report.as_json()
    if as_json:
        print_json(facts | told)
    else:
        for line in (*_report_lines(told), last_line):
            console().print(line, soft_wrap=True)
    if not report.ok:
        raise typer.Exit(1)


def _report_lines(told: dict[str, Any]) -> list[str]:
    lines = []
    for number, game in enumerate(told["games"], start=1):
        if not game["fault"]:
            lines.append(
                f"Game {number} (simulator): {game['result']} as {game['race']} at loop {game['game_loops']}; "
                f"connected in {game['start_seconds']:.1f} s, {game['ms_per_loop']:.1f} ms a loop"
                + (f"; tags {', '.join(game['tags'])}" if game["tags"] else "")
            )
    troubled = [game for game in told["games"] if game["fault"] or (game["carl"] or {}).get("errors")]
    shown = troubled[:1] or (told["games"][-1:] if told["failures"] else [])
    if shown and shown[0]["log"]:
        lines += ["The end of its log:", *(f"  | {line}" for line in shown[0]["log"])]
    for label, key in (("warning", "warnings"), ("FAILED", "failures")):
        lines += [f"{label} ({each['rule']}): {each['problem']}\n  {each['remedy']}" for each in told[key]]
    if not told["games"] and told["ok"]:
        lines.append(("" if told["warnings"] else "Its size, layout and imports are right. ") + "It was not played.")
    return lines
