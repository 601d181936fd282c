"""A timing attack that has left: whether it is still worth all of the income."""

from ..view import View
from .trades import RecentTrade


class PushProgress:
    def __init__(self, view: View) -> None:
        self._left_seconds, self._army_value, self._traded = view.seconds, view.army_value, view.memory.traded_value
        self._lately = RecentTrade()
        self._lately.look(view, 0)

    def goes_on(self, view: View) -> bool:
        """It may fall behind while it is young. After that it must keep gaining, or the enemy is outgrowing it."""
        settings, gained = view.settings.strategic, view.memory.traded_value - self._traded
        lately = self._lately.look(view, settings.push_headway_seconds)
        if view.seconds < self._left_seconds + settings.push_grace_seconds:
            return gained > -settings.push_failed_share * self._army_value
        return view.build_seconds < settings.push_ends_seconds and min(gained, lately) > 0
