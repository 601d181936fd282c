import pytest

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.simulator.engine import queries
from carl_sc2.simulator.engine.commands import Result


def test_stim_costs_health_and_gives_half_again_for_240_loops(field):
    marine, marauder = field.own("Marine"), field.own("Marauder", 3)
    assert field.order(marine, "EFFECT_STIM") != Result.Success
    field.research("Stimpack")
    field.cast([marine, marauder], "EFFECT_STIM")
    assert (marine.health, marauder.health) == (35, 105)
    assert (field.buffs(marine), field.buffs(marauder)) == ({"Stimpack"}, {"StimpackMarauder"})
    assert field.pace(marine) == pytest.approx(3.375)
    assert marine.stats.weapons[0].cooldown_loops == pytest.approx(13.77 / 1.5, abs=0.01)
    field.step(225)
    assert field.buffs(marine) == {"Stimpack"}
    field.step(5)
    assert (field.buffs(marine), marine.pace * 16) == (set(), pytest.approx(2.25))


def test_stim_leaves_orders_alone_and_never_kills(field):
    field.research("Stimpack")
    marine = field.own("Marine")
    field.cast(marine, "MOVE", (30, 0))
    field.cast(marine, "EFFECT_STIM")
    assert marine.order_count == 1
    marine.health = 10
    assert field.order(marine, "EFFECT_STIM") == Result.NotEnoughLife


def test_a_bunker_stims_all_its_passengers(field):
    field.research("Stimpack")
    bunker, marine, marauder = field.own("Bunker"), field.own("Marine", 3), field.own("Marauder", -3)
    field.cast([marine, marauder], "SMART", bunker, loops=40)
    field.cast(bunker, "EFFECT_STIM")
    assert (marine.health, marauder.health) == (35, 105)


def test_concussive_shells_halve_the_speed_of_all_but_the_massive(field):
    field.research("PunisherGrenades")
    field.own("Marauder"), field.own("Marauder", 0, 30)
    infestor, ultralisk = field.enemy("Infestor", 5), field.enemy("Ultralisk", 5, 30)
    field.step(28)
    assert (field.buffs(infestor), infestor.stats.speed * 16) == ({"Slow"}, 1.125)
    assert field.lost(ultralisk) and not field.buffs(ultralisk)


def test_a_mule_lands_after_64_loops_mines_and_expires(field):
    orbital, minerals = field.own("OrbitalCommand"), field.own("MineralField", 7.5, owner=0)
    minerals.contents = 1800
    assert field.order(orbital, "CALLDOWNMULE_CALLDOWNMULE", orbital) == Result.MustTargetResources
    assert field.order(orbital, "CALLDOWNMULE_CALLDOWNMULE", (50, 50)) == Result.MustTargetVisibleLocation
    field.cast(orbital, "CALLDOWNMULE_CALLDOWNMULE", minerals, loops=62)
    assert not field.all("MULE") and orbital.energy == pytest.approx(152, abs=1)
    field.step(1438)
    assert field.all("MULE")
    field.step(10)
    assert not field.all("MULE")
    assert 200 <= field.bank.collected_minerals <= 250


def test_a_mule_called_onto_a_point_lands_on_ground_within_two_cells_of_it(field):
    orbital = field.own("OrbitalCommand")
    field.own("MineralField", 7.5, owner=0)
    assert field.order(orbital, "CALLDOWNMULE_CALLDOWNMULE", (0, 0)) == Result.CantFindPlacementLocation
    field.cast(orbital, "CALLDOWNMULE_CALLDOWNMULE", (7, 0), loops=70)
    (mule,) = field.all("MULE")
    assert mule.position == pytest.approx(field.place(7), abs=2) and field.game.ground.is_walkable(mule.position)


def test_a_scan_shows_and_detects_for_196_loops_without_stopping_production(field):
    orbital, templar = field.own("OrbitalCommand"), field.enemy("DarkTemplar", 40, 12)
    field.bank.minerals = 50
    field.cast(orbital, "COMMANDCENTERTRAIN_SCV")
    field.cast(orbital, "SCANNERSWEEP_SCAN", (40, 0), loops=190)
    assert templar.exposed[1] and field.effects() == ["ScannerSweep"]
    assert orbital.orders[0].progress > 190
    field.step(12)
    assert not templar.seen[1] and not field.effects()


def test_a_supply_drop_adds_eight_once(field):
    orbital, depot = field.own("OrbitalCommand"), field.own("SupplyDepot", 6.5, 0.5)
    field.cast(orbital, "SUPPLYDROP_SUPPLYDROP", depot)
    assert field.order(orbital, "SUPPLYDROP_SUPPLYDROP", depot) == Result.AlreadyTargeted
    field.step(64)
    field.cast(depot, "MORPH_SUPPLYDEPOT_LOWER", loops=30)
    assert (field.bank.supply_provided, depot.health, field.buffs(depot)) == (31, 500, {"SupplyDrop"})


@pytest.mark.parametrize(("name", "upgrade"), [("Banshee", "BansheeCloak"), ("Ghost", "PersonalCloaking")])
def test_a_cloak_hides_until_the_energy_is_gone(field, name, upgrade):
    field.research(upgrade)
    unit = field.own(name)
    field.enemy("Overlord", 10)
    unit.energy = 35
    field.cast(unit, "BEHAVIOR_CLOAKON", loops=160)
    assert unit.seen[2] and not unit.exposed[2]
    assert unit.energy == pytest.approx(10 - 9.14, abs=0.2)
    assert f"BEHAVIOR_CLOAKOFF_{name.upper()}" in field.offered(unit)
    field.step(30)
    assert unit.exposed[2] and not field.buffs(unit)


def test_a_ghost_holding_fire_does_not_shoot(field):
    ghost = field.own("Ghost")
    field.cast(ghost, "BEHAVIOR_HOLDFIREON")
    overlord = field.enemy("Overlord", 3)
    field.step(40)
    assert not field.lost(overlord)
    field.cast(ghost, "BEHAVIOR_HOLDFIREOFF", loops=20)
    assert field.lost(overlord)


def test_emp_takes_100_shields_and_energy_and_uncloaks(field):
    ghost, nexus, observer = field.own("Ghost"), field.enemy("Nexus", 11), field.enemy("Observer", 9)
    field.cast(ghost, "EMP_EMP", (9, 0), loops=12)
    assert (nexus.shields, nexus.energy) == (900, pytest.approx(100, abs=1))
    assert (observer.shields, observer.health, observer.exposed[1]) == (0, 40, True)


def test_snipe_deals_130_and_40_more_to_the_psionic_after_32_loops(field):
    ghost, overseer, queen = field.own("Ghost"), field.enemy("Overseer", 9), field.enemy("Queen", 0, 11)
    field.cast(ghost, "EFFECT_GHOSTSNIPE", overseer, loops=30)
    assert not field.lost(overseer) and field.buffs(ghost) == {"ChannelSnipeCombat"}
    field.step(4)
    assert field.lost(overseer) == pytest.approx(130, abs=0.1)
    field.cast(ghost, "EFFECT_GHOSTSNIPE", queen, loops=35)
    assert field.lost(queen) == pytest.approx(170, abs=0.1)
    assert field.order(ghost, "EFFECT_GHOSTSNIPE", field.enemy("Probe", -9)) == Result.MustTargetBiologicalUnits


def test_damage_breaks_a_snipe_and_returns_its_energy(field):
    ghost, overlord = field.own("Ghost"), field.enemy("Overlord", 9)
    field.cast(ghost, "EFFECT_GHOSTSNIPE", overlord, loops=10)
    field.game.roster.hurt(ghost, 1)
    field.step(40)
    assert (field.lost(overlord), ghost.energy) == (0, 200)


def test_a_nuke_must_be_armed_and_falls_after_320_loops(field):
    academy, ghost = field.own("GhostAcademy", -20), field.own("Ghost")
    field.own("Factory", -30)
    near, far = field.enemy("CommandCenter", 12), field.enemy("Barracks", 12, 7)
    assert field.order(ghost, "TACNUKESTRIKE_NUKECALLDOWN", (12, 0)) == Result.NotSupported
    field.bank.minerals = field.bank.vespene = 100
    field.cast(academy, "BUILD_NUKE", loops=965)
    assert (field.bank.minerals, field.bank.vespene) == (0, 0)
    field.cast(ghost, "TACNUKESTRIKE_NUKECALLDOWN", (12, 0), loops=315)
    assert field.effects(2) == ["NukeDot"] and "NuclearLaunchDetected" in field.game.players[2].alerts
    assert not field.lost(near)
    field.step(10)
    assert (field.lost(near), field.lost(far), field.effects(2)) == (500, 250, [])
    assert "TACNUKESTRIKE_NUKECALLDOWN" not in field.offered(ghost)


def test_a_grenade_is_its_reapers_unit_that_deals_5_and_knocks_back(field):
    reaper, probe = field.own("Reaper"), field.own("Probe", 5, 1)
    field.cast(reaper, "KD8CHARGE_KD8CHARGE", (5, 0), loops=30)
    assert [charge.owner for charge in field.all("KD8Charge")] == [1]
    field.step(6)
    assert (field.lost(probe), probe.y - 64.5) == (5, pytest.approx(3, abs=0.1))
    assert field.order(reaper, "KD8CHARGE_KD8CHARGE", (5, 0)) == Result.Cooldown


def test_a_mine_fires_after_24_loops_and_is_seen_while_it_reloads(field):
    mine = field.own("WidowMineBurrowed")
    first, second = field.enemy("Overlord", 4), field.enemy("WarpPrism", 6)
    field.step(24)
    assert not field.lost(first) and not mine.exposed[2]
    field.step(16)
    assert (field.lost(first), field.lost(second)) == (pytest.approx(125, abs=0.5), 65)
    assert mine.exposed[2]
    field.step(600)
    assert first.alive
    field.step(80)
    assert not first.alive


def test_a_right_click_turns_a_mine_on_another_target(field):
    mine, near, far = field.own("WidowMineBurrowed"), field.enemy("Overlord", 3), field.enemy("Overlord", -5)
    field.step(10)
    field.cast(mine, "SMART", far, loops=50)
    assert not field.lost(near) and field.lost(far) == pytest.approx(125, abs=1)


def test_a_mine_that_unburrows_in_time_keeps_its_shot(field):
    mine, overlord = field.own("WidowMineBurrowed"), field.enemy("Overlord", 4)
    field.step(12)
    field.cast(mine, "BURROWUP", loops=40)
    assert not field.lost(overlord)
    field.cast(mine, "BURROWDOWN", loops=100)
    assert field.lost(overlord) > 120


@pytest.mark.parametrize(("upgrades", "damage"), [((), 400), (("CycloneLockOnDamageUpgrade",), 600)])
def test_a_cyclone_locks_on_by_itself_and_fires_while_it_drives_off(field, upgrades, damage):
    field.research(*upgrades)
    cyclone, nexus = field.own("Cyclone"), field.enemy("Nexus", 8)
    field.cast(cyclone, "MOVE", (-7, 0), loops=100)
    assert field.buffs(nexus) == {"LockOn"}
    field.step(240)
    assert (field.lost(nexus), field.buffs(nexus)) == (damage, set())


def test_a_lock_breaks_beyond_15(field):
    cyclone, nexus = field.own("Cyclone"), field.enemy("Nexus", 8)
    field.cast(cyclone, "MOVE", (-30, 0), loops=150)
    assert 40 <= field.lost(nexus) <= 80


def test_autocast_can_be_turned_off(field):
    cyclone = field.own("Cyclone")
    assert field.game.toggle_autocast(1, 2350, [cyclone.tag]) == Result.Success
    field.step(1)
    nexus = field.enemy("Nexus", 10)
    field.step(12)
    assert not field.buffs(nexus)


def test_afterburners_give_70_percent_for_128_loops(field):
    medivac = field.own("Medivac")
    field.cast(medivac, "EFFECT_MEDIVACIGNITEAFTERBURNERS")
    assert field.pace(medivac) == pytest.approx(4.25)
    field.step(125)
    assert medivac.pace * 16 == pytest.approx(2.5)


def test_an_auto_turret_needs_room_and_fires_for_176_loops(field):
    raven, overlord = field.own("Raven"), field.enemy("Nexus", 8)
    assert field.order(raven, "BUILDAUTOTURRET_AUTOTURRET", (8, 0)) != Result.Success
    field.cast(raven, "BUILDAUTOTURRET_AUTOTURRET", (1.5, 0.5), loops=170)
    assert field.all("AutoTurret")
    field.step(10)
    assert not field.all("AutoTurret") and 12 * 18 <= field.lost(overlord) <= 14 * 18


@pytest.mark.parametrize("ability", ["BUILDAUTOTURRET_AUTOTURRET", "RAVENBUILD_AUTOTURRET"])
def test_a_placement_query_finds_room_for_an_auto_turret(field, ability):
    field.own("Barracks")
    free, taken = (queries.placement(field.game, 1, ABILITIES[ability].id, field.place(x)) for x in (6, 0))
    assert (free, taken) == (Result.Success, Result.CantBuildLocationInvalid)


def test_a_matrix_silences_and_disarms_for_240_loops(field):
    field.research("InterferenceMatrix")
    raven, sentry = field.own("Raven"), field.enemy("Sentry", 9)
    assert field.order(raven, "EFFECT_INTERFERENCEMATRIX", field.enemy("Zergling", 0, 9)) != Result.Success
    field.cast(raven, "EFFECT_INTERFERENCEMATRIX", sentry, loops=10)
    assert field.order(sentry, "GUARDIANSHIELD_GUARDIANSHIELD") == Result.NotSupported
    field.cast(raven, "MOVE", (6, 0), loops=225)
    assert not field.lost(raven)
    field.step(60)
    assert field.lost(raven)


def test_an_anti_armor_missile_takes_two_armour_from_friend_and_foe(field):
    raven, corruptor, medivac = field.own("Raven"), field.enemy("Overseer", 9), field.own("Medivac", 9, 2)
    field.cast(raven, "EFFECT_ANTIARMORMISSILE", corruptor, loops=5)
    assert field.buffs(corruptor) == {"RavenShredderMissileTint"}
    field.step(10)
    assert (corruptor.stats.armor, medivac.stats.armor, raven.stats.armor) == (-1, -1, 1)


def test_yamato_deals_240_and_a_later_order_waits_for_it(field):
    field.research("BattlecruiserEnableSpecializations")
    cruiser, barracks = field.own("Battlecruiser"), field.enemy("Barracks", 12)
    field.cast(cruiser, "YAMATO_YAMATOGUN", barracks, loops=10)
    field.cast(cruiser, "MOVE", (-20, 0), loops=35)
    assert not field.lost(barracks)
    field.step(30)
    assert field.lost(barracks) == 240 and cruiser.x < 64


def test_a_jump_crosses_the_map_and_is_safe_on_arrival(field):
    cruiser = field.own("Battlecruiser")
    field.cast(cruiser, "EFFECT_TACTICALJUMP", (50, 50), loops=20)
    assert cruiser.position == field.place(0) and not cruiser.stats.invulnerable
    field.step(20)
    assert cruiser.position == field.place(50, 50) and cruiser.stats.invulnerable
    field.step(75)
    assert not cruiser.stats.invulnerable


def test_a_liberator_fires_only_into_its_zone(field):
    liberator = field.own("Liberator")
    inside, outside = field.enemy("Infestor", 8), field.enemy("Infestor", -3)
    field.cast(liberator, "MORPH_LIBERATORAGMODE", (5, 0), loops=30)
    assert field.effects(2) == ["LiberatorDefenderZoneSetup"] and not field.lost(inside)
    field.step(120)
    assert field.effects(2) == ["LiberatorDefenderZone"]
    assert field.lost(inside) >= 70 and not field.lost(outside)
    field.cast(liberator, "MORPH_LIBERATORAAMODE", loops=40)
    assert not field.effects()


def test_salvage_returns_three_quarters_unless_the_bunker_is_hit(field):
    bunker = field.own("Bunker")
    field.cast(bunker, "SALVAGEEFFECT_SALVAGE", loops=40)
    field.game.roster.hurt(bunker, 1)
    field.step(60)
    before = field.bank.minerals
    field.cast(bunker, "SALVAGEEFFECT_SALVAGE", loops=85)
    assert (field.all("Bunker"), field.bank.minerals - before) == ([], 75)
