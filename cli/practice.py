"""`carl practice`: simulator fights and games for the models and the cases to learn from."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from ..common.names import expanded
from .cases import CasesOption, case_file
from .game_options import PatchOption, SchedulerOption, WorkersOption
from .output import JsonOption, print_json
from .progress import progress_bar
from .series_options import FirstSeedOption, MapsOption, RacesOption
from .threads import limit_threads
from .train import DeviceOption

app = typer.Typer(no_args_is_help=True, help="Play in the simulator, for the models and the cases to learn from.")

FIGHTS_FILE = "fights.jsonl"
MOST = 1_000_000
REPLAYS_HELP = "A dataset of real games. The model also learns from the fights of its training split."
DECISION_HELP = "tactics, early attack or an operation. Default: all but CARL's own tactics."


@app.command()
def fights(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets fights.jsonl and the model, fight.pt.")],
    count: Annotated[int, typer.Option("--fights", min=1, max=MOST, help="How many to stage.")] = 30_000,
    replays: Annotated[Path | None, typer.Option(metavar="DATASET", help=REPLAYS_HELP)] = None,
    maps: MapsOption = None,
    patch: PatchOption = None,
    seed: FirstSeedOption = 0,
    device: DeviceOption = "auto",
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Stage fights between drawn armies, and train the fight model on them. Run it again to go on."""
    limit_threads()
    from ..arena.fights.practice import practise_fights, train_on
    from ..common.executor import open_pool
    from ..common.outputs import Output
    from ..dataset.reader import Dataset
    from ..learning.fights.weights import FILE, fight_model_bytes
    from ..learning.training.devices import choose_device

    folder, played_on, trained_on = expanded(out), _maps(maps, patch), choose_device(device)
    real, output = Dataset(replays) if replays else None, Output(folder / FILE, "practice fights")
    output.check()
    with open_pool(workers, scheduler) as pool:
        _follow(
            practise_fights(folder / FIGHTS_FILE, range(seed, seed + count), played_on, patch, pool), count, "fights"
        )
    model = train_on(folder / FIGHTS_FILE, real, trained_on)
    output.write(fight_model_bytes(model))
    if as_json:
        print_json({"out": str(output.path), **model.about})
    else:
        print(f"The fight model is in {output.path}. A bot plays with it through Advisor.load({str(folder)!r})")


@app.command()
def games(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets a dataset of the games, and preferences.json.")],
    count: Annotated[int, typer.Option("--games", min=1, max=MOST, help="How many to play.")] = 600,
    models: Annotated[Path | None, typer.Option(metavar="DIR", help="Play with these models.")] = None,
    maps: MapsOption = None,
    patch: PatchOption = None,
    seed: FirstSeedOption = 0,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Play CARL against every kind of opponent, for carl train --practice. Run it again to go on."""
    limit_threads()
    from ..arena.practice.games import Practice, practise_games, seed_of
    from ..arena.practice.preferring import improved
    from ..common.executor import open_pool
    from ..common.outputs import Output
    from ..dataset.reader import Dataset
    from ..learning.advice import Advisor
    from ..learning.preferences import FILE, preferences_bytes

    folder, seeds, output = expanded(out), range(seed, seed + count), Output(expanded(out) / FILE, "practice games")
    practice = Practice(_maps(maps, patch), patch, models and expanded(models).absolute())
    before = Advisor.load(models).preferences
    output.check()
    with open_pool(workers, scheduler, tasks=count) as pool:
        _follow(practise_games(folder, seeds, practice, pool), count, "games")
    dataset = Dataset(folder)
    preferences = improved(before, (game for game in dataset.games() if seed_of(game) in seeds))
    output.write(preferences_bytes(preferences))
    if as_json:
        print_json({"out": str(folder), "games": dataset.game_count, "preferences": preferences})
    else:
        print(
            f"Games in {folder}: {dataset.game_count}. To learn from them, run: carl train DATASET --practice {folder}"
        )


@app.command("cases")
def branch_cases(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets branches.jsonl.")],
    count: Annotated[int, typer.Option("--games", min=1, max=MOST, help="How many to branch from.")] = 100,
    bot: Annotated[str | None, typer.Option(metavar="FILE.py:Class[:race]", help="A subclass of CarlBot.")] = None,
    race: RacesOption = None,
    decisions: Annotated[list[str] | None, typer.Option("--decision", metavar="NAME", help=DECISION_HELP)] = None,
    cases: CasesOption = None,
    maps: MapsOption = None,
    patch: PatchOption = None,
    seed: FirstSeedOption = 0,
    workers: WorkersOption = None,
    scheduler: SchedulerOption = None,
    as_json: JsonOption = False,
) -> None:
    """Copy games at their decisions, play each choice out, and keep cases that know them all. Run it again to go on."""
    limit_threads()
    from ..arena.branches.moments import FILE, read_games
    from ..arena.branches.retaining import retain, summary
    from ..arena.branches.training import Training, practise_branches
    from ..common.executor import open_pool
    from ..learning.cases.store import CaseStore

    training = Training.typed(bot, race or (), decisions or (), _maps(maps, patch), patch)
    path, kept = expanded(out) / FILE, case_file(cases)
    CaseStore(kept)  # Refuses a file that is not one of cases, before any game.
    with open_pool(workers, scheduler, tasks=count) as pool:
        _follow(practise_branches(path, range(seed, seed + count), training, pool), count, "games")
    played = read_games(path)
    added, rows = retain(played, kept, training.bot.path if training.bot else None), summary(played)
    if as_json:
        return print_json({"out": str(path), "games": len(played), "cases": added, "decisions": rows})
    for row in rows:
        spread = "" if row["interval"] is None else f" ± {row['interval']:.2f}"
        compared = f"{row['action']} less {row['against']}"
        print(f"{row['decision']}: {compared} is {row['gain']:+.2f}{spread} at {row['moments']} moments")
    print(f"From {len(played)} games, {kept} has gained {added} cases over all matchups")


def _maps(typed: list[str] | None, patch: str | None) -> list[str]:
    """Checked, and as another process can find them."""
    from ..arena.engines.choice import choose_engine
    from ..simulator.maps.builtin import LADDER_STYLE

    return [choose_engine("sim", name, 0, patch).map_path for name in typed or sorted(LADDER_STYLE)]


def _follow(progress: Iterator[int], total: int, what: str) -> None:
    with progress_bar("Playing", total) as bar:
        for done in progress:
            bar.show(done, line=f"{done} of {total} {what}")
