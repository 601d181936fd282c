"""`carl cases`: what the bot has learned."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..common.home import default_cases
from ..common.names import expanded
from .output import JsonOption, console, counts_text, print_json

if TYPE_CHECKING:
    from ..learning.cases.contents import Contents, Library

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Show, export, import and merge case libraries.")

SHOWN = ("Engine", "Scenario", "Matchup", "Trials", "Cases")

CasesOption = Annotated[Path | None, typer.Option(metavar="DB", help="The case file. Default: yours, in CARL_HOME.")]


def case_file(named: Path | None) -> Path:
    return expanded(named) if named else default_cases()


@app.command()
def show(
    file: Annotated[Path | None, typer.Argument(metavar="[DB]", help="The same as --cases.")] = None,
    cases: CasesOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show each library's bot, size, origins and best actions."""
    from rich.table import Table

    from ..learning.cases.contents import read_contents

    path = case_file(file or cases)
    contents = read_contents(path)
    rows = [{"bot": _owner(library), **library.summary()} for library in contents.libraries]
    results = Counter(game.result or "cut off" for game in contents.games)
    if as_json:
        return print_json({"cases": contents.case_count, "libraries": rows, "games": results, **_lost([contents])})
    for bot in dict.fromkeys(row["bot"] for row in rows):
        table = Table(*SHOWN, "Best action", "From", box=None, pad_edge=False)
        for row in (row for row in rows if row["bot"] == bot):
            plain = (str(row[column.lower()]) for column in SHOWN)
            table.add_row(*plain, counts_text(row["best_action"]), counts_text(row["origins"]))
        console().print(f"Libraries of {bot}", soft_wrap=True)
        console().print(table, "")
    console().print(f"Games in {path}: {counts_text(results) or 'none'}", soft_wrap=True)


@app.command()
def export(
    out: Annotated[Path, typer.Argument(help="A new JSON file.")],
    cases: CasesOption = None,
    as_json: JsonOption = False,
) -> None:
    """Write every case and game as JSON."""
    from ..learning.cases.contents import read_contents
    from ..learning.cases.export import check_export, write_export

    check_export(expanded(out))
    contents = read_contents(case_file(cases))
    write_export(contents, expanded(out))
    if as_json:
        return print_json({"cases": contents.case_count, "out": str(out), **_lost([contents])})
    print(f"Wrote {contents.case_count} cases to {out}")


@app.command("import")
def import_cases(
    files: Annotated[list[Path], typer.Argument(help="Files from `carl cases export`.")],
    cases: CasesOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add exported cases to a case file."""
    from ..learning.cases.export import read_export

    _add([read_export(expanded(file)) for file in files], case_file(cases), as_json)


@app.command()
def merge(
    files: Annotated[list[Path], typer.Argument(help="Other case files. They are only read.")],
    cases: CasesOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add the cases and games of other case files to one."""
    from ..learning.cases.contents import read_contents

    _add([read_contents(expanded(file)) for file in files], case_file(cases), as_json)


def _add(sources: "list[Contents]", path: Path, as_json: bool) -> None:
    from ..layers.shipped import starting_library
    from ..learning.cases.contents import add_contents

    added = add_contents(sources, path, starting_library)
    known = sum(source.case_count for source in sources) - added.cases
    if as_json:
        return print_json({"added": added.cases, "already_held": known, **_lost(sources)})
    print(f"Added {added.cases} cases and {added.games} games to {path}, and revised {added.revised} of its cases.")


def _owner(library: "Library") -> str:
    """Before libraries had owners, a user's bot with other tactics or features also left its own without a name."""
    from ..layers.shipped import is_carls
    from ..learning.cases.history import is_untraced

    task = library.task
    return task.bot or ("an unnamed bot" if is_untraced(library.saves) and not is_carls(task) else "CARL")


def _lost(sources: "list[Contents]") -> dict[str, list[str]]:
    losses = [loss for source in sources for loss in source.losses]
    return {"lost": losses} if losses else {}
