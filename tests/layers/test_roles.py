"""Roles, and the squads that keep their identity."""

from carl_sc2 import CarlBot, Mode, Parts, Role
from carl_sc2.gamedata.units import UNITS, Race
from carl_sc2.layers.tactical.planner import prior
from tests.bot.staging import FIELD, Stage


def next_cycle(stage):
    stage.wait(2)
    stage.step()
    return stage.bot.roles


def move(units, by):
    for unit in units:
        unit.pos.x += by


def test_every_unit_has_one_role_and_is_on_one_mission_at_most():
    stage = Stage()
    stage.wait(200)
    stage.add("Marine", stage.ahead(20), 30)
    stage.add("Refinery", stage.ahead(-7), vespene_contents=2000)
    next_cycle(stage)
    stage.add("Reaper", stage.ahead(-3), enemy=True)
    roles, view = next_cycle(stage), stage.bot.view
    by_role = {role: [unit.tag for unit in roles.units(role)] for role in Role}
    assert sorted(tag for tags in by_role.values() for tag in tags) == sorted(view.own)
    assert all(roles.of(tag) is role for role, tags in by_role.items() for tag in tags)
    assert all(by_role[role] for role in (Role.MINERALS, Role.GAS, Role.SQUAD, Role.GUARD, Role.UPKEEP))
    on_missions = [tag for mission in stage.bot.agent.missions for tag in mission.tags]
    assert sorted(on_missions) == sorted(by_role[Role.SQUAD] + by_role[Role.GUARD] + by_role[Role.EXPLORER])


def test_a_unit_with_a_job_is_in_no_squad():
    stage = Stage(Race.ZERG)
    stage.wait(200)
    stage.add("Zergling", stage.ahead(20), 8)
    next_cycle(stage)
    roles = next_cycle(stage)
    (picket,) = roles.units(Role.PICKET)
    assert roles.squad_of(picket) is None and len(roles.units(Role.SQUAD) + roles.units(Role.EXPLORER)) == 7


def test_a_users_role_may_have_the_name_of_one_of_carls_and_ends_with_the_unit():
    stage = Stage()
    stage.step()
    roles, worker = stage.bot.roles, stage.own("SCV")[0]
    roles.take(worker, "builder")
    roles.assign(worker.tag, Role.REPAIRER)
    assert [unit.tag for unit in roles.units("builder")] == [worker.tag] and not roles.units(Role.BUILDER)
    stage.observation.raw_data.event.dead_units.append(tag := worker.tag)
    stage.remove(worker)
    assert next_cycle(stage).of(tag) is None and not roles.busy


def test_a_squad_keeps_its_id_as_it_moves_grows_splits_and_merges():
    stage = Stage()
    stage.add("Marauder", FIELD, 8)
    stage.add("Ghost", FIELD, 2)
    body, rear = stage.own("Marauder"), stage.own("Ghost")
    first = next_cycle(stage).squad_of(body[0])

    def ids():
        roles = next_cycle(stage)
        return [{roles.squad_of(unit) for unit in part} for part in (body, rear)]

    move(body + rear, 20)
    body.append(stage.add("Marauder", FIELD + 20))
    assert ids() == [{first}, {first}]
    move(rear, -13)
    assert ids() == [{first}, {first}]
    move(rear, -5)
    (_, (second,)) = ids()
    assert second not in (first, None)
    move(rear, 5)
    assert ids() == [{first}, {second}]
    move(rear, 5)
    assert ids() == [{first}, {first}]


def test_passengers_stay_in_their_squad_and_count_for_it():
    squads = []
    bot = CarlBot()
    bot.parts = Parts(prior=lambda squad: squads.append(squad) or prior(squad))
    stage = Stage(bot=bot)
    stage.add("Marauder", FIELD, 4)
    stage.add("Medivac", FIELD)
    next_cycle(stage)
    riders = [unit.tag for unit in stage.own("Marauder")]
    stage.remove(*stage.own("Marauder"))
    for tag in riders:
        stage.own("Medivac")[0].passengers.add(tag=tag, unit_type=UNITS["Marauder"].id, health=100, health_max=125)
    roles = next_cycle(stage)
    before, after = squads
    assert (after.id, after.value, sorted(after.tags)) == (before.id, before.value, sorted(before.tags))
    assert [(unit.life, unit.pos) for unit in after.passengers] == [(100, after.pos)] * 4
    assert {roles.squad_of(tag) for tag in riders} == {before.id}
    assert all(mission.mode != Mode.SCOUT for mission in bot.agent.missions)
