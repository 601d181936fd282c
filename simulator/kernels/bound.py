"""The kernels that Python calls, bound to one world."""

from functools import partial

from ..state.world import World
from . import basics, counters, damage, loop, paths, steering, terrain
from .compiler import unchecked


class Kernels:
    def __init__(self, world: World) -> None:
        self.advance = partial(unchecked(loop.advance), world)
        self.tally = partial(unchecked(counters.tally), world)
        self.restart = partial(unchecked(basics.restart), world)
        self.steer = partial(unchecked(steering.steer), world)
        self.hurt = partial(unchecked(damage.hurt), world)
        self.slay = partial(unchecked(damage.slay), world)
        self.find_units = partial(unchecked(terrain.find_units), world)
        self.find_spot = partial(unchecked(terrain.find_spot), world)
        self.path_length = partial(unchecked(paths.path_length), world)
