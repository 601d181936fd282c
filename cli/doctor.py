"""`carl doctor`."""

import typer

from .output import JsonOption, print_json, stdout_guarded


def doctor(as_json: JsonOption = False) -> None:
    """Say what is installed, what is missing, and what to do."""
    from ..arena.doctor import State, examine

    report = {}
    with stdout_guarded(as_json):
        for name, each in examine():
            report[name] = {"state": each.state, "found": each.found, "remedy": each.remedy or None, **each.facts}
            if not as_json:
                remedy = f"\n{'':<18} -> {each.remedy}" * bool(each.remedy)
                print(f"{name:<10} {each.state:<7} {each.found}{remedy}")
    broken = [name for name, each in report.items() if each["state"] is State.BROKEN]
    if as_json:
        print_json({"ok": not broken, **report})
    else:
        print(f"\nTo mend: {', '.join(broken)}." if broken else "\nCARL is ready. Try: carl play")
    if broken:
        raise typer.Exit(1)
