"""`carl maps`: the maps that the simulator can play."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..common.errors import InputError
from ..common.names import expanded
from .output import JsonOption, console, print_json

if TYPE_CHECKING:
    from ..simulator.maps.gamemap import GameMap

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="List, import and show the simulator's maps.")

LEGEND = "white: start, blue: minerals, yellow: rich minerals, green: gas, tan: ramp, red: rocks, purple: watchtower"


@app.command("list")
def list_maps(as_json: JsonOption = False) -> None:
    """List the built-in maps and your own."""
    from rich.table import Table

    from ..common.home import maps_folder
    from ..simulator.maps.summary import list_maps

    maps = list_maps(maps_folder())
    if as_json:
        return print_json({"maps": maps, "folder": str(maps_folder())})
    table = Table("Name", "Source", "Playable", "Starts", box=None, pad_edge=False)
    for row in maps:
        if "error" not in row:
            table.add_row(row["name"], row["source"], _size(row), str(len(row["starts"])))
    console().print(table)
    console().print(f"\nGenerated0, Generated1 and so on are more maps. Yours are in {maps_folder()}", soft_wrap=True)
    for row in maps:
        if "error" in row:
            console(stderr=True).print(f"warning: {row['error']}", soft_wrap=True)


@app.command("import")
def import_maps(
    paths: Annotated[list[Path], typer.Argument(help="Captures (.xz), imported maps (.carlmap), or folders of them.")],
    name: Annotated[str | None, typer.Option(help="The name to keep one map under, if not its file's.")] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite a different map of the same name.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Keep real maps, so that --map finds them by name."""
    from ..common.home import maps_folder
    from ..simulator.maps.catalog import files_to_import, import_map

    files = files_to_import(map(expanded, paths))
    if name and len(files) > 1:
        raise InputError(f"--name names one map, and {len(files)} were given; import them one at a time")
    imported, failures = [], []
    for file in files:
        try:
            imported.append(import_map(file, maps_folder(), name, replace=replace))
        except InputError as error:
            failures.append(str(error))
    if as_json:
        print_json({"imported": [path.stem for path in imported], "errors": failures, "folder": str(maps_folder())})
    else:
        for path in imported:
            console().print(f"Imported {path.stem} to {path}", soft_wrap=True)
    if failures:
        raise InputError("\nerror: ".join(failures))


@app.command()
def show(
    name: Annotated[str, typer.Argument(help="A map's name, or the path of a capture.")],
    out: Annotated[Path | None, typer.Option(help="Save a picture as this PNG file.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Draw a map and give its figures."""
    from ..common.home import maps_folder
    from ..common.outputs import Output
    from ..simulator.maps.catalog import find_map
    from ..simulator.maps.picture import png
    from ..simulator.maps.summary import summarise

    if out and out.suffix.lower() != ".png":
        raise InputError(f"the picture is a PNG file, so its name must end in .png, not {out.name!r}")
    if picture := out and Output(expanded(out), "maps show"):
        picture.check()
    game_map = find_map(name, maps_folder())
    figures = summarise(game_map)
    if picture:
        picture.write_sealed(png(game_map))
    if as_json:
        return print_json(figures | {"picture": str(out) if out else None})
    walk = f", {figures['rush_distance']} cells between starts on foot" if figures["rush_distance"] else ""
    console().print(
        f"{game_map.name}: {_size(figures)} cells, {len(game_map.starts)} starts, {figures['bases']} bases{walk}",
        soft_wrap=True,
    )
    if out:
        console().print(f"Saved the picture as {out}", soft_wrap=True)
    else:
        _draw(game_map)


def _size(figures: dict[str, Any]) -> str:
    return "{} x {}".format(*figures["playable"])


def _draw(game_map: "GameMap") -> None:
    from rich.text import Text

    from ..simulator.maps.picture import thumbnail

    terminal = console()
    if terminal.color_system is None or terminal.no_color:
        return terminal.print("For a picture, add --out MAP.png")
    pixels = [["rgb({},{},{})".format(*pixel) for pixel in row] for row in thumbnail(game_map, terminal.width)]
    for upper, lower in zip(pixels[::2], pixels[1::2], strict=True):
        terminal.print(Text.assemble(*(("▀", f"{top} on {bottom}") for top, bottom in zip(upper, lower, strict=True))))
    terminal.print(LEGEND)
