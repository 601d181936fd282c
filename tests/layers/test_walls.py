import numpy as np
import pytest
from scipy import ndimage

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.units import Race
from carl_sc2.layers.commands import Commands
from carl_sc2.layers.geometry import box, cell
from carl_sc2.layers.goals import Want
from carl_sc2.layers.kinds import KINDS
from carl_sc2.layers.reactive.layout import Layout
from carl_sc2.layers.reactive.learner import Lessons
from carl_sc2.layers.reactive.placement import Sites
from carl_sc2.layers.reactive.scene import Scene
from carl_sc2.layers.reactive.walls import natural_wall
from tests.bot.staging import Stage, first_frame, point, real_first_frame, tags
from tests.layers.test_economy import next_round, wanting


def leads_out(terrain, start, blocked):
    ground = terrain.walkable.copy()
    for place, side in blocked:
        ground[box(place, side)] = False
    labels, _ = ndimage.label(ground)
    return labels[cell(start)] == labels[cell(next(iter(terrain.to_enemy_starts)).pos + 4)]


@pytest.fixture
def frame(request):
    """Of a generated map or, where the name has `.xz`, of a real one."""
    name = request.param
    return real_first_frame(request.getfixturevalue("shared"), name[:-3]) if name.endswith(".xz") else first_frame(name)


def terrain_of(race, frame):
    stage = Stage(race, frame=frame)
    stage.step()
    return stage.bot.view.terrain


@pytest.mark.parametrize("frame", ["AmberRidge", "AcropolisLE.xz", "GresvanAIE.xz"], indirect=True)
def test_the_protoss_wall_has_one_door(frame):
    terrain = terrain_of(Race.PROTOSS, frame)
    wall = terrain.door_wall
    standing = [(site, 3) for site in wall.structures] + [(wall.pylon, 2)]
    assert leads_out(terrain, terrain.home.pos, standing)
    assert not leads_out(terrain, terrain.home.pos, [*standing, (wall.door, 1)])


@pytest.mark.parametrize("frame", ["BasaltSteps", "AcidPlantLE.xz", "Artana.xz"], indirect=True)
@pytest.mark.parametrize("race", [Race.ZERG, Race.PROTOSS])
def test_the_wall_at_the_natural_leaves_only_its_door(frame, race):
    terrain = terrain_of(race, frame)
    wall, natural = natural_wall(terrain, race), terrain.bases[1].pos
    standing = [(piece, 3) for piece in wall.pieces]
    assert leads_out(terrain, natural, standing)
    assert not leads_out(terrain, natural, standing + [(post, 3) for post in wall.door])
    assert np.all([terrain.buildable[box(piece, 3)] for piece in wall.pieces])


@pytest.mark.parametrize(("enemy", "walls"), [(Race.ZERG, True), (Race.TERRAN, False)])
def test_protoss_walls_only_against_zerg(enemy, walls):
    stage = wanting(Want("Pylon"), race=Race.PROTOSS, enemy_race=enemy)
    commands = stage.step()
    (order,) = commands.get("PROTOSSBUILD_PYLON") or commands["MOVE_MOVE"]
    assert (point(order) == stage.bot.view.terrain.door_wall.pylon) == walls


def test_a_zealot_holds_the_door_against_zerglings():
    stage = wanting(race=Race.PROTOSS)
    stage.step()
    terrain = stage.bot.view.terrain
    for site in terrain.door_wall.structures:
        stage.add("Gateway", site)
    zealot = stage.add("Zealot", terrain.door_wall.door)
    assert "HOLDPOSITION_HOLD" not in next_round(stage)
    stage.add(
        "Zergling", terrain.to_enemy_starts[stage.bot.view.memory.enemy_start].ahead(terrain.ramp_top, 8), 6, enemy=True
    )
    assert tags(next_round(stage)["HOLDPOSITION_HOLD"]) == {zealot.tag}

    zealot.orders.add(ability_id=ABILITIES["ATTACK_ATTACK"].id, target_unit_tag=99)
    zealot.orders.add(ability_id=ABILITIES["HOLDPOSITION_HOLD"].id)
    assert "HOLDPOSITION_HOLD" not in next_round(stage)
    stage.remove(*[unit for unit in stage.units if unit.unit_type == KINDS["Zergling"].type.id])
    assert "STOP_STOP" not in next_round(stage)  # They may be just out of sight.
    stage.wait(15)
    assert tags(next_round(stage)["STOP_STOP"]) == {zealot.tag}


@pytest.mark.parametrize("frame", ["BasaltSteps", "AcidPlantLE.xz", "Artana.xz"], indirect=True)
def test_no_number_of_spines_at_the_wall_closes_its_door(frame):
    stage = Stage(Race.ZERG, frame=frame)
    stage.step()
    view = stage.bot.view
    view.creep = view.terrain.walkable
    layout, natural = Layout(view.terrain, view.race), view.terrain.bases[1].pos
    sites = Sites(Scene(view, None, Commands(), Lessons(), {}), layout, [])
    standing, spine = [(piece, 3) for piece in layout.natural_wall.pieces], KINDS["SpineCrawler"]
    layout.roads[:] = False
    while site := sites.find(spine, layout.natural_wall.pieces[-1]):
        sites.take(spine, site)
        standing.append((site, 2))
    assert len(standing) > 8 and leads_out(view.terrain, natural, standing)
