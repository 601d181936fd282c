"""A timing attack that has left: whether it is still worth all of the income."""

from collections import deque

from ..view import View


class PushProgress:
    def __init__(self, view: View) -> None:
        self._left_seconds, self._army_value, self._traded = view.seconds, view.army_value, _traded(view)
        self._lately = deque([(view.seconds, self._traded)])
        """The second and the balance of each recent look."""

    def goes_on(self, view: View) -> bool:
        """It may fall behind while it is young. After that it must keep gaining, or the enemy is outgrowing it."""
        settings, traded = view.settings.strategic, _traded(view)
        self._lately.append((view.seconds, traded))
        while self._lately[0][0] < view.seconds - settings.push_headway_seconds:
            self._lately.popleft()
        if view.seconds < self._left_seconds + settings.push_grace_seconds:
            return traded - self._traded > -settings.push_failed_share * self._army_value
        return view.build_seconds < settings.push_ends_seconds and traded > max(self._traded, self._lately[0][1])


def _traded(view: View) -> float:
    return view.memory.killed_value - view.memory.lost_value
