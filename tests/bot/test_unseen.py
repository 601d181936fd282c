"""What CARL makes of attackers in the fog, of burrowed units and of the quirks of its own structures."""

import pytest
from s2clientprotocol import raw_pb2

from carl_sc2 import Mode, Parts, Side, Spawn
from carl_sc2.arena.fights.sides import AttackMove, Carl, OneMission
from carl_sc2.arena.fights.stage import Fight, Setting
from carl_sc2.arena.fights.stage import Stage as StagedFight
from carl_sc2.dataset.catalog import NUMBER
from carl_sc2.dataset.live.observer import Observer
from carl_sc2.dataset.record import Kind
from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.buffs import EFFECTS
from carl_sc2.gamedata.units import Race
from carl_sc2.layers.geometry import centre
from carl_sc2.testing import stage
from tests.bot.staging import FIELD, MAP, Stage, first_frame, point

PATCHES = "5.0.14", "5.0.16"


def army(mode):
    """CARL's unit control, which attacks the enemy's main or holds the place where it starts."""
    posts = []

    def order():
        posts.append(centre(carl.view.army))
        return mode, carl.view.memory.enemy_start.pos if mode == Mode.FIGHT else posts[0]

    carl = Carl(None, 1, order)
    return carl


def at_their_ramp(carl, ours, theirs, patch, *, below=16, seconds=30, seed=1):
    sides = {
        "ours": Side([Spawn(name, count, "their ramp", -below) for name, count in ours.items()]),
        "theirs": Side([Spawn(name, count, "their ramp", -2) for name, count in theirs.items()]),
    }
    return stage(carl, opponent="stand", map=MAP, seconds=seconds, seed=seed, patch=patch, **sides)


@pytest.mark.parametrize("patch", PATCHES)
def test_an_army_goes_up_a_ramp_and_never_aims_at_what_it_cannot_target(patch):
    fight = at_their_ramp(carl := army(Mode.FIGHT), {"Stalker": 10}, {"Marine": 12}, patch)
    assert fight.won and not carl.report.refusals


@pytest.mark.parametrize("patch", PATCHES)
def test_ten_stalkers_do_not_die_under_a_ramp_that_22_marines_hold(patch):
    fights = (Fight({"Stalker": 10}, {"Marine": 22}, Setting.RAMP, MAP, seed, patch) for seed in range(3))
    assert sum(StagedFight(fight, Carl, AttackMove).play() for fight in fights) > 0


@pytest.mark.parametrize("patch", PATCHES)
def test_a_few_units_leave_the_range_of_tanks_above_them_and_count_each_once(patch):
    fight = at_their_ramp(carl := army(Mode.HOLD), {"Thor": 1}, {"SiegeTankSieged": 2}, patch, below=7, seconds=20)
    assert 0.2 < fight.measures["life"] < 1
    assert [unit.kind.name for unit in carl.view.enemy_army] == ["SiegeTankSieged"] * 2


@pytest.mark.parametrize("patch", PATCHES)
def test_a_flyer_shows_the_high_ground_to_an_army_that_holds_below_it(patch):
    ours, theirs = {"Stalker": 8, "Observer": 1}, {"SiegeTankSieged": 1}
    assert at_their_ramp(army(Mode.HOLD), ours, theirs, patch, below=7).won


def reveal_tank(game, at):
    game.wait(2)
    return game.add("SiegeTankSieged", at, enemy=True, display_type=raw_pb2.Snapshot, health=0, health_max=0)


def test_one_tank_is_counted_once_whatever_tags_its_snapshots_get():
    game = Stage(Race.PROTOSS, enemy_race=Race.TERRAN)
    observer = Observer(game.tape._info.game_info)
    zealot = game.add("Zealot", FIELD + 8)

    def look():
        game.step()
        observer.observe(game.shown())

    for _ in range(4):
        zealot.health -= 10
        tank = reveal_tank(game, FIELD)
        look()
        game.remove(tank)
        game.wait(6)
        look()
    assert len(game.bot.view.enemy_army) == 1
    seen = game.add("SiegeTankSieged", FIELD, enemy=True)
    game.wait(1)
    look()
    assert [unit.tag for unit in game.bot.view.enemy_army] == [seen.tag]
    zealot.health -= 10
    reveal_tank(game, FIELD + 3j)
    look()
    game.wait(11)
    look()
    assert len(game.bot.view.enemy_army) == 2
    record = observer.record()
    met, forgotten = (record.of_kind(kind)["thing"].tolist() for kind in (Kind.MET, Kind.FORGOTTEN))
    assert met[0] == NUMBER["SiegeTank"] and len(met) - len(forgotten) in (1, 2)


def test_an_own_structure_that_is_listed_again_as_a_snapshot_counts_once():
    game = Stage()
    observer = Observer(first_frame(MAP)[1])
    game.add("SupplyDepot", game.ahead(8))
    game.add("SupplyDepot", game.ahead(8), display_type=raw_pb2.Snapshot, health=0)
    game.step()
    observer.observe(game.shown())
    assert game.bot.view.counts["SupplyDepot"] == 1
    assert observer.record().of_kind(Kind.APPEARED)["thing"].tolist().count(NUMBER["SupplyDepot"]) == 1


def test_an_orbital_that_reads_unfinished_for_a_step_changes_nothing():
    commands = []
    for progress in (1, 0.998):
        game = Stage()
        game.step()
        game.townhall.unit_type, game.townhall.build_progress = game.bot.view.kind("OrbitalCommand").type.id, progress
        game.wait(3)
        commands.append(game.step())
        assert game.bot.view.townhalls[0].is_ready
    assert commands[0] == commands[1]


def spines(game, lurker, cells=range(1, 9)):
    points = [{"x": lurker.real + cell, "y": lurker.imag} for cell in cells]
    game.observation.raw_data.effects.add(effect_id=EFFECTS["LurkerMP"].id, alliance=raw_pb2.Enemy, pos=points)


def terran_with_a_scan():
    game = Stage()
    game.add("OrbitalCommand", game.ahead(12), energy=50)
    return game


def test_a_lurker_is_found_by_its_spines_counted_once_and_scanned():
    game = terran_with_a_scan()
    game.add("Marine", FIELD + 6, 8)
    spines(game, FIELD)
    assert [point(scan) for scan in game.step()["SCANNERSWEEP_SCAN"]] == [FIELD]
    spines(game, FIELD, range(4, 9))
    game.wait(1)
    game.step()
    assert [(unit.kind.name, unit.pos) for unit in game.bot.view.enemy_army] == [("LurkerMPBurrowed", FIELD)]
    del game.observation.raw_data.effects[:]
    lurker = game.add("LurkerMPBurrowed", FIELD + 0.2, enemy=True, is_burrowed=True)
    game.step()
    assert (
        [unit.tag for unit in game.bot.view.enemy_army] == [unit.tag for unit in game.bot.view.enemies] == [lurker.tag]
    )


def test_where_roaches_burrowed_is_scanned_and_then_forgotten():
    game = terran_with_a_scan()
    game.add("Marine", FIELD + 6, 8)
    roaches = [game.add("RoachBurrowed", FIELD + offset, enemy=True) for offset in (0, 1j, 2j)]
    game.own("OrbitalCommand")[0].energy = 0
    game.step()
    game.remove(*roaches)
    game.own("OrbitalCommand")[0].energy = 50
    game.wait(3)
    (scan,) = game.step()["SCANNERSWEEP_SCAN"]
    assert abs(point(scan) - FIELD) <= 2 and "cloak" in game.bot.agent.goal.threats
    scanned = {"x": FIELD.real, "y": FIELD.imag}
    game.observation.raw_data.effects.add(effect_id=EFFECTS["ScannerSweep"].id, alliance=raw_pb2.Self, pos=[scanned])
    for _ in range(2):
        game.wait(1)
        game.step()
    assert not game.bot.view.enemies


@pytest.mark.parametrize("ours", [{"Stalker": 10, "Observer": 1}, {"Roach": 12, "Overseer": 1}])
def test_a_detector_is_brought_to_lurkers_that_the_game_does_not_list(ours):
    (fighters, count), (detector, _) = ours.items()
    side = Side([Spawn(fighters, count, 0.45), Spawn(detector, 1, 0.35)])
    theirs = Side([Spawn("LurkerMPBurrowed", 2, 0.55)])
    assert stage(army(Mode.FIGHT), ours=side, theirs=theirs, opponent="stand", seconds=40).won


def test_an_army_with_no_detector_keeps_out_of_a_lurkers_range():
    sides = {"ours": {"Roach": 4}, "theirs": {"LurkerMPBurrowed": 2}}
    fight = stage(army(Mode.HOLD), opponent="stand", distance=6, seconds=20, **sides)
    assert 0.3 < fight.measures["life"] < 1


def test_a_tank_that_is_still_sieging_is_not_told_to_pack_up():
    game = Stage()
    tank, ultralisk = game.add("SiegeTank", FIELD), game.add("Ultralisk", FIELD + 12, enemy=True)
    game.bot.parts = Parts(commander=OneMission(lambda: (Mode.FIGHT, FIELD + 30)))
    assert "SIEGEMODE_SIEGEMODE" in game.step()
    tank.unit_type = game.bot.view.kind("SiegeTankSieged").type.id
    tank.orders.add(ability_id=ABILITIES["SIEGEMODE_SIEGEMODE"].id)
    game.remove(ultralisk)
    game.observation.raw_data.event.dead_units.append(ultralisk.tag)
    for packs_up in (False, True):
        game.wait(2)
        assert ("UNSIEGE_UNSIEGE" in game.step()) == packs_up
