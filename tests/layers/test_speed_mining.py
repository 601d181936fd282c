from types import SimpleNamespace

import pytest
from s2clientprotocol import raw_pb2

from carl_sc2 import ReactiveSettings
from carl_sc2.layers.commands import Commands
from carl_sc2.layers.kinds import KINDS
from carl_sc2.layers.reactive.speed_mining import SpeedMining
from carl_sc2.layers.unit import Unit


def unit(name, x):
    return Unit(raw_pb2.Unit(tag=x + 1, pos={"x": x}), KINDS[name], 0)


@pytest.mark.parametrize(("hurried_loops", "stays_on"), [(104, True), (120, False)])
def test_speed_mining_stays_on_only_if_its_trips_are_faster(hurried_loops, stays_on):
    speed, view = SpeedMining(), SimpleNamespace(loop=0)
    townhall, worker, field = unit("CommandCenter", 0), unit("SCV", 4), unit("MineralField", 7)
    for _ in range(110):
        scene = SimpleNamespace(view=view, commands=Commands(), settings=ReactiveSettings())
        for is_returning in (True, False):
            speed.hurry(scene, worker, is_returning, field, 5.65, townhall)
        assert [command.ability for command in scene.commands] in ([], ["MOVE", "SMART"] * 2)
        view.loop += hurried_loops if scene.commands else 112
    assert speed.is_on == stays_on
