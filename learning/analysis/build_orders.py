"""Both build orders in one table, level minute by minute, with runs of one thing as one line."""

from collections import defaultdict
from html import escape

from ...gamedata.clock import LOOPS_PER_SECOND, clock
from ...gamedata.display_names import display_name
from .review import BuildOrderLine, PlayerReview

SURPRISING = 0.05
"""A start to which the network gave less than this is marked."""
ROW_LOOPS = round(60 * LOOPS_PER_SECOND)
FILTERS = {
    "workers": "Show workers",
    "differences": "Only where the network differs",
    "surprises": "Only marked starts",
}

Run = list[BuildOrderLine]


def build_orders(sides: list[PlayerReview], names: list[str]) -> str:
    """`names` are the players', as markup."""
    minutes: dict[int, list[list[BuildOrderLine]]] = defaultdict(lambda: [[] for _ in sides])
    for place, side in enumerate(sides):
        for step in side.steps:
            minutes[step.loop // ROW_LOOPS][place].append(step)
    head = "".join(_heading(name, side) for name, side in zip(names, sides, strict=True))
    rows = (
        "".join(f"<td><ol>{''.join(map(_line, runs(steps)))}</ol></td>" for steps in minutes[minute])
        for minute in sorted(minutes)
    )
    body = "\n".join(f"<tr>{row}</tr>" for row in rows)
    filters = "".join(f'<label><input type="checkbox" id="{id_}"> {text}</label>' for id_, text in FILTERS.items())
    return f"""<p class="note">Each row is a minute, and each line has its time and supply. Where the network expects
another start of a strong player, its first choice follows. It gave a marked start under {SURPRISING:.0%}.
A start of zerglings is a pair. A replay does not show what was unfinished when the game ended.</p>
{filters}
<table><thead><tr>{head}</tr></thead><tbody>\n{body}\n</tbody></table>"""


def runs(steps: list[BuildOrderLine]) -> list[Run]:
    """A unit joins the earlier ones of its kind. A structure does only if no other structure came between."""
    found: list[Run] = []
    for step in steps:
        earlier = [run for run in found if run[0].is_structure][-1:] if step.is_structure else found
        if run := next((run for run in earlier if (run[0].name, run[0].fate) == (step.name, step.fate)), None):
            run.append(step)
        else:
            found.append([step])
    return found


def _heading(name: str, side: PlayerReview) -> str:
    agreed = sum(not step.differs for step in side.steps)
    return (
        f'<th>{name}<span class="note">The network\'s first choice in {agreed} of {len(side.steps)} starts</span></th>'
    )


def _line(run: Run) -> str:
    first, differing = run[0], [step for step in run if step.differs]
    is_surprise = any(step.chance < SURPRISING for step in differing)
    classes = ["worker"] * first.is_worker + ["differs"] * bool(differing) + ["surprise"] * is_surprise
    started = escape(display_name(first.name)) + f"&nbsp;&times;{len(run)}" * (len(run) > 1)
    started = f"<s>{started}</s> ({first.fate})" if first.fate else started
    note = ""
    if differing:
        rival, chance = min(differing, key=lambda step: step.chance).suggestions[0]
        among = f", for {len(differing)} of them" * (len(differing) < len(run))
        note = f' <span class="note">network: {escape(display_name(rival))} ({chance:.0%}){among}</span>'
    when = f'<span class="when">{clock(first.loop)} {first.supply}</span>'
    return f'<li class="{" ".join(classes)}">{when} <span class="started">{started}</span>{note}</li>'
