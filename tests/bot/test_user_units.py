"""A user's own code beside CARL's, on the same units."""

import runpy
from pathlib import Path

import pytest
from sc2.data import Race
from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.position import Point2

from carl_sc2 import BEHAVIOURS, Agent, CarlBot, Parts, Role
from carl_sc2.gamedata.clock import LOOPS_PER_SECOND
from tests.bot.games import local_game, play_computer
from tests.bot.staging import FIELD, Stage, point, tags


def order_once(give, *, before):
    class Ordering(CarlBot):
        """Orders a marine, or a worker, to the middle of the map once, and follows it."""

        async def on_start(self):
            await super().on_start()
            self.tag, self.track = None, []
            self.goal = self.game_info.map_center
            await self.client.debug_create_unit([(UnitTypeId.MARINE, 3, self.start_location, self.player_id)])

        async def on_step(self, iteration):
            if not before:
                await super().on_step(iteration)
            if iteration == 20:
                self.tag = give(self)
            elif self.tag:
                self.track.append((self.units.by_tag(self.tag).distance_to(self.goal), self.roles.of(self.tag)))
            if before:
                await super().on_step(iteration)

    return play_computer(Ordering(), Race.Terran, 80)


def attack(bot):
    (marine := bot.units(UnitTypeId.MARINE).first).attack(bot.goal)
    return marine.tag


def move(bot):
    (worker := bot.workers.first).move(bot.goal)
    return worker.tag


def click(bot):
    (worker := bot.workers.first).smart(bot.goal)
    return worker.tag


@pytest.mark.parametrize(("give", "before"), [(attack, False), (attack, True), (move, False), (click, False)])
def test_an_order_through_python_sc2_is_carried_out_and_the_unit_then_goes_back_to_carl(give, before):
    track = order_once(give, before=before).track
    nearest = min(range(len(track)), key=lambda step: track[step][0])
    assert track[nearest][0] < 0.15 * track[0][0]
    assert {role for _, role in track[: nearest - 10]} == {"ordered"}
    assert track[-1][0] > track[nearest][0] + 20 and isinstance(track[-1][1], Role)


def test_orders_that_displace_nothing_leave_the_unit_with_carl():
    class Fussy(CarlBot):
        async def on_step(self, iteration):
            await super().on_step(iteration)
            self.townhalls.first(AbilityId.RALLY_WORKERS, self.mineral_field.closest_to(self.start_location))
            await self.distribute_workers()
            assert not self.roles.taken

    bot = play_computer(Fussy(), Race.Terran, 70)
    assert bot.supply_workers >= 16 and bot.structures(UnitTypeId.BARRACKS)


@pytest.mark.parametrize("race", [Race.Terran, Race.Protoss, Race.Zerg])
def test_carl_commands_no_unit_of_any_type_while_it_is_taken_and_takes_it_back_after(race):
    game = local_game(agent := Agent(), race)
    step, commanded = agent.step, set()

    def noted_step(observation):
        actions = step(observation)
        commanded.update(tag for action in actions for tag in action.action_raw.unit_command.unit_tags)
        return actions

    agent.step = noted_step
    for seconds in range(40, 480, 40):
        game.play(until=lambda game, seconds=seconds: game.seconds >= seconds)
        taken = set(agent.view.own)
        for tag in taken:
            agent.roles.take(tag)
        commanded.clear()
        game.play(until=lambda game, seconds=seconds: game.seconds >= seconds + 5)
        assert not commanded & taken
        for tag in taken:
            agent.roles.release(tag)
        game.play(until=lambda game, seconds=seconds: game.seconds >= seconds + 20)
        assert commanded & taken and agent.report.errors == 0


def test_a_behaviour_keeps_the_unit_that_it_takes_until_it_gives_it_back():
    calls = []

    def keep(fighter, scene):
        calls.append(fighter.unit.tag)
        if fighter.unit.life_share < 0.5:
            scene.roles.take(fighter.unit, "resting")
            scene.commands.move(fighter.unit, FIELD)
        else:
            scene.roles.release(fighter.unit)
        return False

    stage = Stage(bot=type("Keeping", (CarlBot,), {"parts": Parts(behaviours=BEHAVIOURS | {"Marine": (keep,)})})())
    hurt, _ = stage.add("Marine", stage.ahead(60), health=10), stage.add("Marine", stage.ahead(61), 8)
    for _ in range(3):
        calls.clear()
        mine = [one for commands in stage.step().values() for one in commands if hurt.tag in one.unit_tags]
        assert [point(command) for command in mine] == [FIELD] and calls.count(hurt.tag) == 1
        stage.wait(2)
    assert [unit.tag for unit in stage.bot.roles.units("resting")] == [hurt.tag]
    assert all(hurt.tag not in mission.tags for mission in stage.bot.agent.missions)
    hurt.health = hurt.health_max
    for _ in range(2):
        stage.step()
        stage.wait(2)
    assert stage.bot.roles.of(hurt.tag) == Role.SQUAD


def test_a_behaviour_reaches_the_bot_and_python_sc2s_unit_and_is_asked_again():
    def through_python_sc2(fighter, scene):
        scene.bot.sc2_unit(fighter.unit).move(Point2((FIELD.real, FIELD.imag)))
        return True

    bot = CarlBot()
    bot.parts = Parts(behaviours={"Marine": (through_python_sc2,)})
    stage = Stage(bot=bot)
    marine = stage.add("Marine", stage.ahead(60))
    for _ in range(2):
        assert tags(stage.step()["MOVE_MOVE"]) == {marine.tag}
        stage.observation.game_loop += round(2 * LOOPS_PER_SECOND)
    assert not bot.roles.taken


def test_the_example_keeps_a_lookout():
    bot = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "own_units.py"))["Watchful"]()
    (lookout,) = play_computer(bot, Race.Terran, 205).roles.units("lookout")
    assert abs(lookout.pos - bot.view.terrain.home.pos) > 50


class Scripted(CarlBot):
    """Does what the test has set, once, after CARL's step."""

    script = None

    async def on_step(self, iteration):
        await super().on_step(iteration)
        if script := vars(self).pop("script", None):
            script(self)


def as_point2(place):
    return Point2((place.real, place.imag))


def show_order(unit, ability, place):
    del unit.orders[:]
    unit.orders.add(ability_id=ability.value, target_world_space_pos={"x": place.real, "y": place.imag})


def test_a_unit_that_is_given_back_on_its_way_somewhere_is_called_back():
    stage = Stage(bot=Scripted())
    marine = stage.add("Marine", stage.ahead(60))
    (home,) = stage.step()["MOVE_MOVE"]
    stage.bot.roles.take(marine.tag)
    show_order(marine, AbilityId.MOVE_MOVE, stage.enemy_start)
    stage.wait(2)
    assert "MOVE_MOVE" not in stage.step()
    stage.bot.roles.release(marine.tag)
    stage.wait(2)
    assert stage.step().get("MOVE_MOVE") == [home]


def test_a_unit_is_called_off_the_move_of_a_behaviour_that_has_let_go_of_it():
    def charge(fighter, scene):
        return 1 < scene.view.seconds < 3 and scene.bot.sc2_unit(fighter.unit).move(as_point2(FIELD))

    bot = CarlBot()
    bot.parts = Parts(behaviours={"Marine": (charge,)})
    stage = Stage(bot=bot)
    marine = stage.add("Marine", stage.ahead(60))
    (home,) = stage.step()["MOVE_MOVE"]
    stage.wait(2)
    assert [point(command) for command in stage.step()["MOVE_MOVE"]] == [FIELD]
    show_order(marine, AbilityId.MOVE_MOVE, FIELD)
    stage.wait(2)
    assert stage.step().get("MOVE_MOVE") == [home]


def test_an_order_to_carry_on_is_sent_if_carl_has_just_sent_the_unit_elsewhere():
    stage = Stage(bot=Scripted())
    marine = stage.add("Marine", stage.ahead(60))
    show_order(marine, AbilityId.MOVE_MOVE, stage.enemy_start)
    targets = []
    for _ in range(2):
        stage.bot.script = lambda bot: bot.sc2_unit(marine.tag).move(as_point2(stage.enemy_start))
        stage.step()
        targets.append([point(command) for command in stage.tape.commands if marine.tag in command.unit_tags])
        stage.wait(2)
    assert targets == [[stage.bot.agent.goal.rally, stage.enemy_start], []]


def test_a_copy_gives_an_ordered_unit_back_to_carl_as_its_original_does():
    stage = Stage(bot=Scripted())
    marine = stage.add("Marine", stage.ahead(60))
    stage.bot.script = lambda bot: bot.sc2_unit(marine.tag).move(as_point2(FIELD))
    stage.step()
    twin = stage.bot.agent.copy()
    assert twin.roles.of(marine.tag) == "ordered"
    for _ in range(2):
        stage.wait(2)
        twin.step(stage.response)
    assert twin.roles.of(marine.tag) == Role.SQUAD


@pytest.mark.parametrize(("order", "helpers"), [("TERRANBUILD_ENGINEERINGBAY", 0), (None, 1)])
def test_carl_sends_a_worker_to_a_structure_of_the_users_only_if_theirs_has_left_off(order, helpers):
    stage = Stage()
    stage.step()
    bay = stage.add("EngineeringBay", stage.ahead(10), build_progress=0.3)
    stage.bot.roles.take(stage.add("SCV", stage.ahead(11), order=order).tag)
    clicks = []
    for _ in range(3):
        stage.wait(1)
        clicks += stage.step().get("SMART", [])
    assert len(tags(one for one in clicks if one.target_unit_tag == bay.tag)) == helpers


def test_a_unit_that_is_taken_from_a_behaviour_is_no_longer_its():
    def keep(fighter, scene):
        scene.roles.take(fighter.unit, f"kept since {scene.view.loop}")
        scene.commands.move(fighter.unit, FIELD + 10 * scene.view.seconds)

    bot = CarlBot()
    bot.parts = Parts(behaviours={"Marine": (keep,)})
    stage = Stage(bot=bot)
    marine = stage.add("Marine", stage.ahead(60))
    for _ in range(3):
        assert tags(stage.step()["MOVE_MOVE"]) == {marine.tag}
        stage.wait(1)
    bot.roles.take(marine.tag, "mine")
    assert "MOVE_MOVE" not in stage.step() and bot.roles.of(marine.tag) == "mine"


@pytest.mark.parametrize("every", [1, 5])
def test_a_death_counts_though_carls_step_is_left_out_when_the_game_tells_of_it(every):
    class Killing(CarlBot):
        async def on_step(self, iteration):
            if iteration % every == 0:
                await super().on_step(iteration)
            if iteration == 6:
                self.roles.take(worker := self.workers.first)
                await self.client.debug_kill_unit(worker)
                if every == 1:
                    await self._advance_steps(2)

    bot = play_computer(Killing(), Race.Terran, 4)
    assert (bot.roles.taken, bot.view.memory.lost_value, bot.report.errors) == ({}, 50, 0)


def test_a_sieged_tank_goes_back_to_carl_once_the_target_of_a_click_is_gone():
    stage = Stage(bot=(bot := Scripted()))
    tank = stage.add("SiegeTankSieged", FIELD, order="SIEGEMODE_SIEGEMODE")
    roach = stage.add("Roach", FIELD + 8, enemy=True)
    bot.script = lambda _: bot.units.by_tag(tank.tag).smart(bot.enemy_units.first)
    stage.step()
    tank.orders.add(ability_id=AbilityId.ATTACK_ATTACK.value, target_unit_tag=roach.tag)
    for is_taken in (True, False):
        stage.wait(2)
        stage.step()
        assert (tank.tag in bot.roles.taken) == is_taken
        del tank.orders[1:]
