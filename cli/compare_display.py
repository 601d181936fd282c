"""The answer of `carl compare`, for people."""

from typing import Any

from ..arena.compare.comparison import Comparison, Verdict
from ..arena.compare.measures import LEFT_OUT, VALUE, WINS, Metric
from .arena import result_text
from .output import console

ANSWERS = {
    Verdict.A_BETTER: "A is better than B.",
    Verdict.B_BETTER: "B is better than A.",
    Verdict.EQUIVALENT: "No difference that matters: it is less than {margin} either way.",
    Verdict.IDENTICAL: "No difference: in every pair, A's and B's games had the same result and figures.",
    Verdict.UNDECIDED: "Undecided: these games do not tell the bots apart.",
}
GO_ON = "To narrow the interval, run it again with more --games. With the same --out, no game is played twice."
NO_WINS = "Neither bot won a game. Raise --time-limit, choose a weaker opponent, or use --measure value."
ONLY_WINS = "Both bots won every game. Choose a stronger opponent, or use --measure value."
FEW_POSITIONS = 10


def progress_line(comparison: Comparison) -> str:
    *_, a, b = comparison.rows
    outcomes = (_outcome(row, comparison.measure) for row in (a, b))
    line = "Pair {}: A {}, B {}".format(len(comparison.rows) // 2, *outcomes)
    line += " (kept from an earlier run)" * (a["kept"] and b["kept"])
    if a["left_out"]:
        return f"{line}; left out, since {LEFT_OUT[a['left_out']]}"
    return f"{line}; {_difference(comparison.as_json(), comparison.measure)}"


def print_answer(comparison: Comparison) -> None:
    summary, measure = comparison.as_json(), comparison.measure
    if not summary["pairs"]:
        return console().print("No answer: no pair of games could be counted.")
    lines = [ANSWERS[summary["verdict"]].format(margin=_amount(summary["margin"], measure).lstrip("+"))]
    for side in "ab":
        each = summary[side]
        mean = f"{each['mean']:.0%}" if measure is WINS else _amount(each["mean"], measure)
        record = f"{each['wins']} won, {each['losses']} lost, {each['ties']} tied"
        if measure is VALUE:
            record = f"{each['value_killed']:,.0f} killed and {each['value_lost']:,.0f} lost a game"
        lines.append(f"{side.upper()}: {each['bot']}: {measure.noun} {mean} ({record})")
    lines.append(f"{_difference(summary, measure)}, p = {summary['p_value']:.2g}")
    positions = len({row["position"] for row in comparison.rows if "position" in row})
    source = f", from saved positions: {positions}" * bool(positions)
    engine = f"{summary['engine']}, patch {summary['patch']}"
    lines.append(f"Engine: {engine}. Games: {summary['games']}. Pairs counted: {summary['pairs']}{source}.")
    if 0 < positions < FEW_POSITIONS:
        lines.append(f"The answer holds only for these positions. Use {FEW_POSITIONS} or more, from different games.")
    if measure is WINS and summary["a"]["mean"] == summary["b"]["mean"] in (0, 1):
        lines.append(ONLY_WINS if summary["a"]["mean"] else NO_WINS)
    elif summary["verdict"] == Verdict.UNDECIDED and not comparison.has_failed:
        lines.append(GO_ON)
    return console().print("\n".join(lines), soft_wrap=True)


def print_left_out(comparison: Comparison) -> None:
    notes = [f"Pairs left out, since {LEFT_OUT[cause]}: {count}" for cause, count in comparison.left_out.items()]
    for side in "ab":
        counted = [row for row in comparison.rows if row["side"] == side and not row["left_out"]]
        if crashes := sum(bool(row["crash"]) for row in counted):
            notes.append(f"Crashes of {side.upper()}, which count as its defeats: {crashes}")
    if comparison.has_failed:
        notes.append("Stopped, since most pairs had to be left out")
    for note in notes:
        console(stderr=True).print(note, soft_wrap=True)


def _outcome(row: dict[str, Any], measure: Metric) -> str:
    if measure is WINS or not row["result"]:
        return result_text(row)
    return _amount(measure.of(row), measure)


def _difference(summary: dict[str, Any], measure: Metric) -> str:
    difference, low, high = (_amount(each, measure) for each in (summary["difference"], *summary["interval"]))
    return f"A less B: {difference} (95% interval {low} to {high})"


def _amount(figure: float, measure: Metric) -> str:
    if measure is WINS:
        return f"{figure:+.1%}"
    return f"{figure:+,.0f}" if abs(figure) >= 100 else f"{figure:+.3g}"
