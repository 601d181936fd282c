"""How the fighting has gone lately."""

from collections import deque

from ..view import View


class RecentTrade:
    def __init__(self) -> None:
        self._looks: deque[tuple[float, float]] = deque()
        """The second, and the value traded until then."""

    def look(self, view: View, seconds: float) -> float:
        """Value destroyed less value lost since the first look of the last `seconds`."""
        self._looks.append((view.seconds, view.memory.traded_value))
        while self._looks[0][0] < view.seconds - seconds:
            self._looks.popleft()
        return view.memory.traded_value - self._looks[0][1]
