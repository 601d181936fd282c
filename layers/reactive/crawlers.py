"""Spine crawlers that held the main walk down to the natural once the army waits there."""

from ..cover import COVER_RADIUS
from ..geometry import Point, within
from ..goals import Stance
from ..kinds import KINDS
from .layout import Layout
from .placement import Sites
from .scene import Scene

SAFE_CELLS = 22
"""A crawler is helpless for some 25 seconds, so it moves only with no enemy this close to where it goes."""


class Crawlers:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._sites: dict[int, Point] = {}
        """By tag, where each walking crawler means to take root."""

    def __call__(self, scene: Scene) -> None:
        view, rally, kind = scene.view, scene.goal.rally, KINDS["SpineCrawler"]
        rooted, walking = scene.named("SpineCrawler"), scene.named("SpineCrawlerUprooted")
        if not (rooted or walking):
            return
        self._sites = {one.tag: self._sites[one.tag] for one in walking if one.orders and one.tag in self._sites}
        sites = Sites(scene, self._layout, [(kind, site) for site in self._sites.values()])
        for crawler in (crawler for crawler in walking if not crawler.orders):
            site = sites.find(kind, rally) or sites.find(kind, crawler.pos)
            if site and scene.cast(crawler, "SPINECRAWLERROOT_SPINECRAWLERROOT", site):
                self._sites[crawler.tag] = site
                sites.take(kind, site)
        if not _is_natural_the_front(scene):
            return
        for crawler in within(rooted, view.terrain.home.pos, COVER_RADIUS):
            if crawler.is_ready and sites.find_again(kind, rally):
                scene.cast(crawler, "SPINECRAWLERUPROOT_SPINECRAWLERUPROOT")
                return


def _is_natural_the_front(scene: Scene) -> bool:
    view, rally = scene.view, scene.goal.rally
    natural = view.terrain.bases[min(1, len(view.terrain.bases) - 1)]
    is_held = natural is not view.terrain.home and natural in view.bases and view.bases[natural].is_ready
    if not is_held or abs(rally - natural.pos) > COVER_RADIUS or scene.goal.stance == Stance.PRESS:
        return False
    is_needed_at_home = not scene.goal.threats.isdisjoint(("rush", "raids"))
    return not is_needed_at_home and not view.is_attacked and not within(view.fresh_fighters, rally, SAFE_CELLS)
