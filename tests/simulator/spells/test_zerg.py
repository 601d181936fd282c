import math

import pytest

from carl_sc2.simulator.engine.commands import Result


def test_injects_queue_and_each_gives_three_larvae_after_670_loops(field):
    hatchery, queen = field.own("Hatchery"), field.own("Queen", 3.5)
    field.step(730)
    assert len(field.all("Larva")) == 3
    field.cast(queen, "EFFECT_INJECTLARVA", hatchery, loops=10)
    field.cast(queen, "EFFECT_INJECTLARVA", hatchery, loops=650)
    assert len(field.all("Larva")) == 3 and field.buffs(hatchery) == {"QueenSpawnLarvaTimer"}
    field.step(20)
    assert len(field.all("Larva")) == 6
    field.step(640)
    assert len(field.all("Larva")) == 9 and not field.buffs(hatchery)


def test_transfusion_heals_75_then_50_and_only_from_creep(field):
    queen, roach = field.own("Queen", 4), field.own("Ultralisk", 8)
    roach.health = 100
    assert field.order(queen, "TRANSFUSION_TRANSFUSION", roach) != Result.Success
    field.own("Hatchery")
    field.step(400)
    roach.health = 100
    field.cast(queen, "TRANSFUSION_TRANSFUSION", roach)
    assert roach.health == pytest.approx(175, abs=1)
    field.step(176)
    assert roach.health == pytest.approx(228, abs=1)


def test_a_hovering_overlord_spreads_creep(field):
    overlord = field.own("Overlord")
    field.own("Lair", 40)
    field.cast(overlord, "BEHAVIOR_GENERATECREEPON", loops=200)
    assert field.game.memory["creep"][64, 64]
    field.cast(overlord, "BEHAVIOR_GENERATECREEPOFF", loops=1500)
    assert not field.game.memory["creep"][64, 64]


def test_a_changeling_takes_the_enemys_shape_and_is_left_alone(field):
    field.cast(field.own("Overseer"), "SPAWNCHANGELING_SPAWNCHANGELING")
    (changeling,) = field.all("Changeling")
    marine = field.enemy("Marine", 30)
    field.cast(changeling, "MOVE", (27, 0), loops=300)
    assert changeling.type.name == "ChangelingMarine" and changeling.alive and not marine.engaged_tag


def test_contamination_stops_production_for_480_loops(field):
    overseer, nexus = field.own("Overseer"), field.enemy("Nexus", 5)
    field.game.players[2].account.minerals = 50
    field.cast(nexus, "NEXUSTRAIN_PROBE")
    field.cast(overseer, "CONTAMINATE_CONTAMINATE", nexus, loops=740)
    assert not field.all("Probe")
    field.step(15)
    assert field.all("Probe")


@pytest.mark.parametrize("killed", [False, True])
def test_a_baneling_bursts_once_when_told_or_killed(field, killed):
    baneling = field.own("BanelingBurrowed")
    scv, depot, friend = field.enemy("SCV", -2), field.enemy("SupplyDepot", 2.5, 0.5), field.own("Drone", 0, 2)
    if killed:
        field.game.roster.hurt(baneling, 50, scv)
        field.step(1)
    else:
        field.cast(baneling, "EXPLODE_EXPLODE")
    assert (field.lost(scv), field.lost(depot), field.lost(friend), baneling.alive) == (35, 80, 0, False)


def test_a_baneling_that_attacks_does_not_burst_again(field):
    depot = field.enemy("SupplyDepot", 2.5, 0.5)
    field.cast(field.own("Baneling"), "ATTACK", depot, loops=30)
    assert field.lost(depot) == 80


def test_bile_is_shown_then_deals_60_to_air_and_ground_and_breaks_force_fields(field):
    ravager, prism = field.own("Ravager"), field.enemy("WarpPrism", 9)
    field.own("ForceField", 9, owner=0)
    field.cast(ravager, "EFFECT_CORROSIVEBILE", (9, 0), loops=54)
    assert field.effects(2) == ["CorrosiveBile"] and not field.lost(prism)
    field.step(5)
    assert (field.lost(prism), field.effects(2), field.all("ForceField")) == (60, [], [])


def test_an_effect_in_the_fog_is_not_shown(field):
    field.cast(field.own("Ravager"), "EFFECT_CORROSIVEBILE", (9, 0))
    assert (field.effects(1), field.effects(2)) == (["CorrosiveBile"], [])


def test_a_lunge_doubles_a_hydralisks_speed_for_16_loops(field):
    field.research("Frenzy")
    hydralisk = field.own("Hydralisk")
    field.cast(hydralisk, "HYDRALISKFRENZY_HYDRALISKFRENZY")
    assert field.pace(hydralisk) == pytest.approx(4.5)
    field.step(10)
    assert hydralisk.pace * 16 == pytest.approx(2.25)


def test_a_lurker_holds_fire_and_its_spines_are_an_effect(field):
    lurker = field.own("LurkerMPBurrowed")
    field.cast(lurker, "BEHAVIOR_HOLDFIREON")
    barracks = field.enemy("Barracks", 6)
    field.step(40)
    assert not field.lost(barracks)
    field.cast(lurker, "BEHAVIOR_HOLDFIREOFF", loops=8)
    assert (field.lost(barracks), field.effects(2)) == (29, ["LurkerSpines"])


def test_fungal_growth_deals_25_slows_by_three_quarters_and_stops_a_blink(field):
    field.research("BlinkTech")
    infestor, stalker = field.enemy("Infestor", 11), field.own("Stalker")
    field.cast(infestor, "FUNGALGROWTH_FUNGALGROWTH", (1, 0), loops=20)
    assert field.buffs(stalker) == {"FungalGrowth"} and stalker.stats.speed * 16 == pytest.approx(2.9531 / 4)
    assert field.order(stalker, "EFFECT_BLINK", (-8, 0)) == Result.NotSupported
    field.step(65)
    assert (field.lost(stalker), field.buffs(stalker)) == (pytest.approx(25, abs=0.4), set())


@pytest.mark.parametrize(("killed", "loops"), [(False, 240), (True, 4)])
def test_a_neural_parasite_holds_a_unit_until_it_ends_or_the_infestor_dies(field, killed, loops):
    field.research("NeuralParasite")
    infestor, raven = field.own("Infestor"), field.enemy("Raven", 8)
    field.cast(infestor, "NEURALPARASITE_NEURALPARASITE", raven, loops=4)
    assert (raven.owner, field.buffs(raven)) == (1, {"NeuralParasite"})
    if killed:
        field.game.roster.kill(infestor)
    field.step(loops)
    assert (raven.owner, field.buffs(raven)) == (2, set())


def test_a_shroud_halves_damage_from_the_air(field):
    infestor, probe = field.own("Infestor", -8), field.own("Probe")
    field.cast(infestor, "AMORPHOUSARMORCLOUD_AMORPHOUSARMORCLOUD", (0, 0))
    field.enemy("Banshee", 5)
    field.step(16)
    assert field.lost(probe) == 12


def test_two_locusts_fly_to_the_enemy_land_and_expire(field):
    host, nexus = field.own("SwarmHostMP"), field.enemy("Nexus", 20)
    field.cast(host, "EFFECT_SPAWNLOCUSTS", (20, 0), loops=45)
    assert len(field.all("LocustMPFlying")) == 2
    field.step(250)
    assert len(field.all("LocustMP")) == 2 and field.lost(nexus) > 100
    field.step(150)
    assert not field.all("LocustMP")


def test_caustic_spray_grows_fivefold_after_96_loops(field):
    corruptor, nexus = field.own("Corruptor"), field.enemy("Nexus", 8)
    field.cast(corruptor, "CAUSTICSPRAY_CAUSTICSPRAY", nexus, loops=100)
    assert field.lost(nexus) == 30
    field.step(64)
    assert field.lost(nexus) == 130
    field.cast(corruptor, "MOVE", (-5, 0), loops=40)
    assert field.lost(nexus) == 130


def test_abduct_pulls_a_unit_to_the_viper(field):
    viper, tank = field.own("Viper"), field.enemy("SiegeTankSieged", 10)
    field.cast(viper, "EFFECT_ABDUCT", tank, loops=12)
    assert math.dist(tank.position, viper.position) < 2


def test_a_blinding_cloud_leaves_only_melee_range_for_128_loops(field):
    viper, tank = field.own("Viper"), field.enemy("SiegeTankSieged", 9)
    field.cast(viper, "BLINDINGCLOUD_BLINDINGCLOUD", (9, 0))
    hatchery = field.own("Nexus", 9, 9)
    field.step(120)
    assert (field.lost(hatchery), field.effects(), field.buffs(tank)) == (0, ["BlindingCloud"], {"BlindingCloud"})
    field.until(lambda: field.lost(hatchery), 40)


def test_a_parasitic_bomb_deals_120_around_its_host_and_outlives_it(field):
    viper, host, other = field.own("Viper"), field.enemy("Raven", 8), field.enemy("Raven", 10)
    host.health, host_tag = 30, host.tag
    field.cast(viper, "PARASITICBOMB_PARASITICBOMB", host, loops=100)
    assert not field.game.find(host_tag) and len(field.all("ParasiticBombDummy")) == 1
    field.step(80)
    assert (field.lost(other), field.lost(viper), field.all("ParasiticBombDummy")) == (120, 0, [])


def test_consume_trades_150_health_for_50_energy(field):
    viper, barracks = field.own("Viper"), field.own("Barracks", 6)
    viper.energy = 0
    field.cast(viper, "VIPERCONSUMESTRUCTURE_VIPERCONSUME", barracks, loops=352)
    assert (field.lost(barracks), viper.energy) == (150, pytest.approx(50 + 22 * 0.5625, abs=0.1))


def test_a_brood_lords_shot_leaves_a_broodling(field):
    field.own("BroodLord"), field.enemy("Barracks", 9)
    field.step(35)
    assert len(field.all("Broodling")) == 1


@pytest.mark.parametrize(("name", "count"), [("Hatchery", 9), ("SpawningPool", 6), ("Extractor", 0)])
def test_a_structure_dies_in_broodlings(field, name, count):
    field.game.roster.kill(field.own(name))
    field.step(120)
    assert len(field.all("Broodling")) == count
    field.step(12)
    assert not field.all("Broodling")


@pytest.mark.parametrize(("zone", "factor"), [("InhibitorZoneSmall", 0.65), ("AccelerationZoneSmall", 1.35)])
def test_a_maps_zone_changes_the_speed_of_what_is_in_it(field, zone, factor):
    field.own(zone, owner=0)
    inside, outside = field.own("Zergling", 3), field.own("Zergling", 6)
    field.step(20)
    assert inside.stats.speed / outside.stats.speed == pytest.approx(factor)
