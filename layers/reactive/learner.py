"""Learns, within a game, what the game will not do, so that no behaviour keeps asking for it."""

from ...gamedata.clock import LOOPS_PER_SECOND
from ..commands import Commands
from ..geometry import Point

FIRST_PAUSE_LOOPS = 16
LONGEST_PAUSE_LOOPS = 10 * LOOPS_PER_SECOND
SITE_PAUSE_LOOPS = 40 * LOOPS_PER_SECOND
AIMED_ANEW = {"ATTACK", "MOVE"}
"""These fail for their target, such as one that has just died. A pause would take the unit out of its fight."""


class Lessons:
    """Each failure in a row doubles the time for which the same thing is left alone."""

    def __init__(self) -> None:
        self._commands: dict[tuple[int, str], tuple[int, float]] = {}
        self._paused_until = 0.0
        self._sites: dict[Point, tuple[int, float]] = {}

    def note_refusal(self, tag: int, ability: str, loop: int) -> None:
        if ability in AIMED_ANEW:
            return
        last_loop, pause = self._commands.get((tag, ability), (0, 0))
        is_in_a_row = loop < last_loop + pause + LONGEST_PAUSE_LOOPS
        self._commands[tag, ability] = loop, min(LONGEST_PAUSE_LOOPS, max(FIRST_PAUSE_LOOPS, 2 * pause * is_in_a_row))
        self._paused_until = max(self._paused_until, sum(self._commands[tag, ability]))

    def may_try(self, tag: int, ability: str, loop: int) -> bool:
        lesson = self._commands.get((tag, ability))
        return lesson is None or loop >= sum(lesson)

    def allowed(self, commands: Commands, loop: int) -> Commands:
        """Without those that are to be left alone for now."""
        if loop >= self._paused_until:
            return commands
        return Commands(command for command in commands if self.may_try(command.unit.tag, command.ability, loop))

    def was_refused(self, tag: int, ability: str, since_loop: int) -> bool:
        return self._commands.get((tag, ability), (-1, 0))[0] >= since_loop

    def note_bad_site(self, site: Point, loop: int) -> None:
        self._sites[site] = loop, max(SITE_PAUSE_LOOPS, 2 * self._sites.get(site, (0, 0))[1])

    def may_build_at(self, site: Point, loop: int) -> bool:
        return loop >= sum(self._sites.get(site, (0, 0)))
