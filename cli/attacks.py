"""`carl attacks`."""

import tomllib

from .output import JsonOption, console, print_json


def attacks(as_json: JsonOption = False) -> None:
    """List the scripted attacks, which --opponent takes by name."""
    from rich.table import Table

    from ..arena.attacks.names import ATTACKS, FILES

    about = {name: tomllib.loads(file.read_text(encoding="utf-8"))["about"] for name, file in FILES.items()}
    listed = [{"name": name, "race": race.name.lower(), "about": about[name]} for name, race in ATTACKS.items()]
    if as_json:
        print_json({"attacks": listed})
        return
    table = Table("Name", "Race", "What it does", box=None, pad_edge=False)
    for row in listed:
        table.add_row(*row.values())
    console().print(table)
