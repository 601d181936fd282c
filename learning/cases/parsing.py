"""Checks stored values, from a case file or an export. One that is bad costs only the case or game that it is in."""

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

from .history import inflated, joined, traced
from .task import Task
from .values import Case, Contents, Library, PlayedGame, Revision, Saves

LARGEST = 1e100
"""Of any number. Squares and sums of larger ones would overflow."""
NUMBERS = {int, float}
UNKNOWN = "unknown"
FAULTS = (KeyError, TypeError, ValueError, AttributeError, OverflowError)

Stored = dict[str, Any]
T = TypeVar("T")


def parsed(libraries: Any, games: Any, losses: tuple[str, ...] = ()) -> Contents:
    """From the lists of an export. `losses` are those that are known already."""
    parser = _Parser()
    kept = parser.each("library", libraries, parser.library), parser.each("game", games, parser.game)
    return traced(Contents(*kept, losses + parser.losses()))


class _Parser:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._causes: dict[str, str] = {}

    def losses(self) -> tuple[str, ...]:
        def named(kind: str, count: int) -> str:
            return kind if count == 1 else "libraries" if kind == "library" else f"{kind}s"

        return tuple(f"{count:,} {named(kind, count)} ({self._causes[kind]})" for kind, count in self._counts.items())

    def each(self, kind: str, stored: Any, parse: Callable[[Stored], T]) -> tuple[T, ...]:
        if not isinstance(stored, list):
            self._lose("list", ValueError(f"that of each {kind} is missing"))
            return ()
        kept = []
        for item in stored:
            try:
                if item == {}:
                    raise ValueError("it cannot be read")
                kept.append(parse(item))
            except FAULTS as error:
                self._lose(kind, error)
        return tuple(kept)

    def library(self, stored: Stored) -> Library:
        task, engine = self.task(stored["task"]), self._or(UNKNOWN, "name", _text, stored.get("engine"))
        trials, decisions = (self._or(0, "count", _count, stored.get(name)) for name in ("trials", "decisions"))
        cases = self.each("case", stored.get("cases"), lambda case: self.case(case, task))
        revisions = self.each("merge record", stored.get("revisions", []), lambda each: _revision(each, task))
        saves = None if stored.get("saves") is None else self._or(None, "merge record", _saves, stored["saves"])
        if saves is not None:
            saves = joined([saves, *(revision.saves for revision in revisions)])
        return Library(engine, task, trials, decisions, cases, saves, revisions)

    def task(self, stored: Stored) -> Task:
        features, actions = _texts(stored["features"]), _texts(stored["actions"])
        meanings = _texts(stored.get("meanings", []))
        if not (features and actions) or len(meanings) not in (0, len(features) + len(actions)):
            raise ValueError("it has no features or no actions")
        names = stored.get("scenario"), stored.get("matchup"), stored.get("bot", "")
        scenario, matchup, bot = (self._or(UNKNOWN, "name", _text, name) for name in names)
        version = self._or(1, "count", _count, stored.get("feature_version"))
        return Task(scenario, matchup, features, actions, version, bot, meanings)

    def case(self, stored: Stored, task: Task) -> Case:
        state, utilities = _numbers(stored["state"], task.features), _numbers(stored["utilities"], task.actions)
        evidence = None if stored.get("evidence") is None else _numbers(stored["evidence"], task.actions)
        if evidence and min(evidence) < 0:
            raise ValueError(f"the evidence {_shown(stored['evidence'])} is below zero")
        unmeasured = tuple(stored.get("unmeasured") or ())
        if unmeasured and not all(type(n) is int and 0 <= n < len(state) for n in unmeasured):
            raise ValueError(f"{_shown(unmeasured)} are not features")
        engine, map_name = stored.get("origin_engine", UNKNOWN), stored.get("origin_map", UNKNOWN)
        if not (type(engine) is type(map_name) is str and engine.isascii() and map_name.isascii()):
            engine, map_name = (self._or(UNKNOWN, "name", _text, name) for name in (engine, map_name))
        return Case(state, utilities, engine, map_name, evidence, unmeasured)

    def game(self, stored: Stored) -> PlayedGame:
        engine, opponent, matchup, opening = (
            _text(stored[key]) for key in ("engine", "opponent", "matchup", "opening")
        )
        map_name = self._or(UNKNOWN, "name", _text, stored.get("map"))
        result = None if stored["result"] is None else self._or(None, "result", _text, stored["result"])
        ids: tuple[str, ...] = self._or((), "merge record", _texts, stored.get("ids", []))
        return PlayedGame(engine, map_name, opponent, matchup, opening, result, _text(stored.get("bot", "")), ids)

    def _or(self, otherwise: T, kind: str, parse: Callable[[Any], T], value: Any) -> T:
        """For a value without which the rest still serves."""
        try:
            return parse(value)
        except FAULTS as error:
            self._lose(kind, error)
            return otherwise

    def _lose(self, kind: str, error: Exception) -> None:
        self._counts[kind] += 1
        self._causes.setdefault(kind, f"{error} is missing" if isinstance(error, KeyError) else str(error))


def _revision(stored: Stored, task: Task) -> Revision:
    inflated(stored["changes"], len(task.actions))
    trials, decisions = (_count(stored[name], least=-(1 << 40)) for name in ("trials", "decisions"))
    return Revision(_saves(stored["saves"]), trials, decisions, stored["changes"])


def _saves(stored: dict[str, int]) -> Saves:
    return {_text(source): _count(count) for source, count in stored.items()}


def _numbers(values: list[float], names: tuple[str, ...]) -> tuple[float, ...]:
    is_list = type(values) in (list, tuple) and len(values) == len(names) and NUMBERS.issuperset(map(type, values))
    if not (is_list and sum(map(abs, values)) < LARGEST):
        raise ValueError(f"{_shown(values)} is not one finite number for each of {', '.join(names)}")
    return tuple(map(float, values))


def _count(value: float, least: int = 0) -> int:
    if type(value) not in NUMBERS or not least <= value < 1 << 53 or value % 1:
        raise ValueError(f"{_shown(value)} is not a count")
    return int(value)


def _texts(values: list[str]) -> tuple[str, ...]:
    if not isinstance(values, list):
        raise ValueError(f"{_shown(values)} is not a list of names")
    return tuple(map(_text, values))


def _text(value: str) -> str:
    if not isinstance(value, str):
        raise ValueError(f"{_shown(value)} is not text")
    value.encode()  # JSON can spell half of a character, which SQLite cannot store.
    return value


def _shown(value: object) -> str:
    text = ascii(value)
    return text if len(text) <= 60 else f"{text[:57]}..."
