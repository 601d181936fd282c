"""What our units have lately taken on, so that two casters do not spend themselves on the same thing."""

from collections import defaultdict

from ..geometry import Point


class Claims:
    def __init__(self) -> None:
        self._tags: dict[str, dict[int, float]] = defaultdict(dict)
        self._places: dict[str, dict[Point, float]] = defaultdict(dict)
        """Both by purpose, with the loop at which each claim lapses."""

    def add(self, purpose: str, until_loop: float, *, tag: int | None = None, place: Point | None = None) -> None:
        if tag is not None:
            self._tags[purpose][tag] = until_loop
        if place is not None:
            self._places[purpose][place] = until_loop

    def tags(self, purpose: str, loop: int) -> list[int]:
        self._tags[purpose] = {tag: until for tag, until in self._tags[purpose].items() if until > loop}
        return list(self._tags[purpose])

    def places(self, purpose: str, loop: int) -> list[Point]:
        self._places[purpose] = {place: until for place, until in self._places[purpose].items() if until > loop}
        return list(self._places[purpose])
