import math

import pytest

from carl_sc2.gamedata.spells import SPELLS
from carl_sc2.simulator.engine.commands import Result


def test_a_chrono_boost_trains_half_again_as_fast_for_448_loops(field):
    nexus = field.own("Nexus")
    field.bank.minerals = 50
    assert field.order(nexus, "EFFECT_CHRONOBOOSTENERGYCOST", field.own("Pylon", 8)) == Result.CantTargetThatUnit
    field.cast(nexus, "EFFECT_CHRONOBOOSTENERGYCOST", nexus)
    field.cast(nexus, "NEXUSTRAIN_PROBE", loops=180)
    assert not field.all("Probe")
    field.step(3)
    assert field.all("Probe") and field.buffs(nexus) == {"ChronoBoostEnergyCost"}
    field.step(265)
    assert not field.buffs(nexus)


def test_energy_recharge_gives_100_near_a_nexus_and_all_nexuses_wait(field):
    nexus, sentry, far = field.own("Nexus"), field.own("Sentry", 8), field.own("Sentry", 30)
    sentry.energy = far.energy = 0
    assert field.order(nexus, "ENERGYRECHARGE_ENERGYRECHARGE", far) == Result.TargetIsOutOfRange
    field.cast(nexus, "ENERGYRECHARGE_ENERGYRECHARGE", sentry, loops=40)
    assert sentry.energy - far.energy == pytest.approx(100)
    assert field.order(field.own("Nexus", 36), "ENERGYRECHARGE_ENERGYRECHARGE", far) == Result.Cooldown


@pytest.mark.parametrize(("name", "taken"), [("Nexus", 1), ("Mothership", 2)])
def test_a_recall_brings_those_in_its_radius_after_80_loops(field, name, taken):
    caster, zealots = field.own(name), [field.own("Zealot", 40), field.own("Zealot", 44), field.own("Zealot", 50)]
    assert field.order(caster, "EFFECT_MASSRECALL", (-40, 0)) == Result.CantFindEnoughTargets
    field.cast(caster, "EFFECT_MASSRECALL", (40, 0), loops=78)
    assert all(zealot.x > 100 for zealot in zealots)
    field.step(6)
    assert sum(math.dist(zealot.position, caster.position) < 5 for zealot in zealots) == taken


def test_a_zealot_charges_by_itself_until_it_strikes(field):
    field.research("Charge")
    zealot, infestor = field.own("Zealot"), field.enemy("Infestor", 5)
    field.until(lambda: field.buffs(zealot))
    field.step(1)
    assert field.buffs(zealot) == {"Charging"} and zealot.pace * 16 == pytest.approx(3.375 * 2.2)
    field.step(12)
    assert field.lost(infestor) and not field.buffs(zealot)
    assert "EFFECT_CHARGE" not in field.offered(zealot)


@pytest.mark.parametrize(("name", "upgrade"), [("Stalker", "BlinkTech"), ("DarkTemplar", "DarkTemplarBlinkUpgrade")])
def test_a_blink_goes_eight_at_most_and_crosses_walls(field, name, upgrade):
    field.research(upgrade)
    unit = field.own(name)
    field.own("Barracks", 4)
    field.cast(unit, "EFFECT_BLINK", (30, 0))
    assert unit.x - 64.5 == pytest.approx(8, abs=0.6)
    assert field.order(unit, "EFFECT_BLINK", (30, 0)) == Result.Cooldown


def test_a_force_field_stands_240_loops_unless_something_massive_touches_it(field):
    sentry = field.own("Sentry")
    field.cast(sentry, "FORCEFIELD_FORCEFIELD", (6, 0))
    zealot = field.own("Zealot", 3)
    field.cast(zealot, "MOVE", (6, 0), loops=230)
    assert math.dist(zealot.position, field.place(6)) > 1.7
    field.step(10)
    assert not field.all("ForceField")
    field.cast(sentry, "FORCEFIELD_FORCEFIELD", (0, 6))
    field.cast(field.own("Archon", 0, 10), "MOVE", (0, 6), loops=30)
    assert not field.all("ForceField")


def test_a_guardian_shield_follows_its_sentry_and_takes_two_off_ranged_hits(field):
    sentry, probe = field.own("Sentry", -4), field.own("WarpPrism")
    field.cast(sentry, "GUARDIANSHIELD_GUARDIANSHIELD")
    marine = field.enemy("Marine", 5)
    field.until(lambda: field.lost(probe))
    assert field.lost(probe) == 4
    field.game.roster.kill(marine)
    field.cast(sentry, "MOVE", (-20, 0), loops=150)
    assert [area.points for area in field.game.spells.effects(1)] == [[sentry.position]]
    assert (field.buffs(sentry), field.buffs(probe)) == ({"GuardianShield"}, set())
    field.step(140)
    assert not field.effects() and not field.buffs(sentry)


@pytest.mark.parametrize(
    "spell", [spell for spell in SPELLS.values() if "hallucination" in spell.traits], ids=lambda spell: spell.summons
)
def test_a_hallucination_is_harmless_costs_no_supply_and_casts_nothing(field, spell):
    field.cast(field.own("Sentry", -20), spell.ability)
    copies = field.all(spell.summons)
    counts = {"Probe": 4, "Zealot": 2, "Stalker": 2, "Adept": 2, "HighTemplar": 2}
    assert [copy.hallucination for copy in copies] == [True] * counts.get(spell.summons, 1)
    assert field.bank.supply_used == 2 and not field.offered(copies[0]) & set(SPELLS)
    barracks = field.enemy("Barracks", -9)
    field.order(copies, "ATTACK", barracks)
    field.step(950)
    assert not field.lost(barracks) and field.all(spell.summons)
    field.step(15)
    assert not field.all(spell.summons)


def test_an_adept_takes_its_shades_place_after_160_loops(field):
    adept = field.own("Adept")
    field.cast(adept, "ADEPTPHASESHIFT_ADEPTPHASESHIFT", (60, 0), loops=158)
    assert adept.position == field.place(0) and field.bank.supply_used == 2
    field.step(4)
    assert adept.x - 64.5 == pytest.approx(40, abs=1)
    assert adept.order_count == 1 and not field.all("AdeptPhaseShift")


@pytest.mark.parametrize("canceller", ["Adept", "AdeptPhaseShift"])
def test_a_cancelled_shade_leaves_the_adept_where_it_is(field, canceller):
    adept = field.own("Adept")
    field.cast(adept, "ADEPTPHASESHIFT_ADEPTPHASESHIFT", (20, 0), loops=50)
    field.cast(field.all(canceller), "CANCEL", loops=150)
    assert adept.position == field.place(0) and not field.all("AdeptPhaseShift")


def test_storms_deal_80_in_64_loops_to_friend_and_foe_and_do_not_stack(field):
    templars = [field.own("HighTemplar"), field.own("HighTemplar", 0, 1)]
    field.research("PsiStormTech")
    foe, friend, depot = (
        field.enemy("WarpPrism", 8, 1),
        field.own("Medivac", 8, -1),
        field.enemy("SupplyDepot", 9.5, 0.5),
    )
    for unit in (foe, friend):
        field.cast(unit, "HOLDPOSITION")
    field.order(templars[0], "PSISTORM_PSISTORM", (8, 0))
    field.cast(templars[1], "PSISTORM_PSISTORM", (8, 0), loops=30)
    assert field.effects(2) == ["PsiStorm"] * 2 and field.buffs(friend) == {"PsiStorm"}
    field.step(50)
    assert (field.lost(foe), field.lost(friend), field.lost(depot), field.effects()) == (80, 80, 0, [])


def test_one_of_several_templar_casts(field):
    field.research("PsiStormTech")
    templars = [field.own("HighTemplar", x) for x in range(3)]
    field.cast(templars, "PSISTORM_PSISTORM", (8, 0))
    assert sorted(round(templar.energy) for templar in templars) == [125, 200, 200]


def test_feedback_drains_all_energy_for_half_as_much_damage(field):
    templar, raven = field.own("HighTemplar"), field.enemy("Raven", 9)
    field.cast(templar, "FEEDBACK_FEEDBACK", raven)
    assert (field.lost(raven), raven.energy) == (100, pytest.approx(0, abs=0.1))
    assert field.order(templar, "FEEDBACK_FEEDBACK", field.enemy("Overlord", 5)) == Result.MustTargetEnergyCapableUnits
    assert field.order(templar, "FEEDBACK_FEEDBACK", field.enemy("ShieldBattery", 0, 5)) == Result.CantTargetThatUnit


def test_a_nova_bursts_where_it_is_after_48_loops(field):
    disruptor = field.own("Disruptor")
    barracks, nexus, overlord = (
        field.enemy("Barracks", 10, 2),
        field.enemy("Nexus", 10, -3),
        field.enemy("Overlord", 10),
    )
    field.cast(disruptor, "EFFECT_PURIFICATIONNOVA", (8, 0), loops=46)
    assert field.all("DisruptorPhased") and not field.lost(barracks)
    field.step(5)
    assert (field.lost(barracks), field.lost(nexus), field.lost(overlord)) == (100, 200, 0)


def test_a_nova_dies_with_its_disruptor(field):
    disruptor, barracks = field.own("Disruptor"), field.enemy("Barracks", 10)
    field.cast(disruptor, "EFFECT_PURIFICATIONNOVA", (8, 0), loops=20)
    field.game.roster.kill(disruptor)
    field.step(40)
    assert not field.lost(barracks) and not field.all("DisruptorPhased")


def test_a_lifted_unit_is_helpless_and_is_shot_by_other_phoenixes(field):
    phoenix, tank = field.own("Phoenix"), field.enemy("SiegeTank", 4)
    assert (
        field.order(phoenix, "GRAVITONBEAM_GRAVITONBEAM", field.enemy("Archon", 0, 9)) == Result.CantTargetMassiveUnits
    )
    field.cast(phoenix, "GRAVITONBEAM_GRAVITONBEAM", tank, loops=20)
    assert field.buffs(tank) == {"GravitonBeam"} and not field.lost(tank)
    probe = field.own("Probe", 8)
    field.own("Phoenix", 2, -2)
    field.step(130)
    assert field.lost(tank) >= 48 and not field.lost(probe)
    field.step(30)
    assert not field.buffs(tank) and field.lost(probe)


def test_prismatic_alignment_adds_six_against_armour_and_slows(field):
    ray = field.own("VoidRay")
    field.cast(ray, "EFFECT_VOIDRAYPRISMATICALIGNMENT")
    barracks = field.enemy("Barracks", 5)
    while not field.lost(barracks):
        field.step(1)
    assert (field.lost(barracks), ray.stats.speed * 16) == (15, 2.75 * 0.75)
    field.cast(ray, "CANCEL")
    assert not field.buffs(ray)


def test_an_oracle_fires_only_with_its_beam_on(field):
    oracle, barracks = field.own("Oracle"), field.enemy("Barracks", 5)
    field.step(30)
    assert not field.lost(barracks)
    field.cast(oracle, "BEHAVIOR_PULSARBEAMON", loops=160)
    assert field.lost(barracks) in (11 * 15, 12 * 15) and oracle.energy == pytest.approx(175 - 14.4, abs=0.2)
    field.cast(oracle, "BEHAVIOR_PULSARBEAMOFF")
    lost = field.lost(barracks)
    field.step(30)
    assert field.lost(barracks) == lost


def test_revelation_shows_even_the_cloaked_for_448_loops(field):
    oracle, templar = field.own("Oracle"), field.enemy("DarkTemplar", 17)
    field.cast(oracle, "ORACLEREVELATION_ORACLEREVELATION", (12, 0), loops=440)
    assert templar.exposed[1]
    field.step(16)
    assert not templar.seen[1]


def test_a_stasis_ward_freezes_ground_enemies_for_480_loops(field):
    field.cast(field.own("Oracle"), "BUILD_STASISTRAP", (3, 0), loops=130)
    near, far = field.enemy("Zergling", 5), field.enemy("Zergling", 7.5)
    field.step(470)
    assert field.buffs(near) == field.buffs(far) == {"OracleStasisTrapTarget"} and near.stats.invulnerable
    assert not field.all("OracleStasisTrap")
    field.step(20)
    assert not field.buffs(near)


def test_a_barrier_absorbs_100_for_48_loops_and_returns_after_720(field):
    immortal, hurt = field.own("Immortal"), field.game.roster.hurt
    hurt(immortal, 60)
    field.step(40)
    assert (field.lost(immortal), field.buffs(immortal)) == (0, {"TakenDamage"})
    field.step(10)
    hurt(immortal, 10)
    assert field.lost(immortal) == 10
    field.step(680)
    hurt(immortal, 130)
    assert field.lost(immortal) == 30


def test_a_carrier_fights_with_interceptors_builds_up_to_eight_and_takes_them_home(field):
    carrier, barracks = field.own("Carrier"), field.enemy("Barracks", 9)
    field.bank.minerals = 0
    field.step(200)
    assert len(field.all("Interceptor")) == 4
    assert 4 * 3 * 8 <= field.lost(barracks) <= 4 * 4 * 8
    field.bank.minerals = 100
    field.step(4 * 200 + 20)
    assert field.bank.minerals == 40
    field.game.roster.kill(barracks)
    field.step(60)
    assert not field.all("Interceptor")
    field.game.roster.kill(carrier)
    field.step(2)
    assert not field.game.players[1].units


def test_a_time_warp_slows_enemies_by_40_percent(field):
    mothership, overlord = field.own("Mothership"), field.enemy("Overseer", 12)
    field.cast(mothership, "EFFECT_TIMEWARP", (9, 0), loops=12)
    assert field.effects() == ["TemporalFieldGrowing"] and not field.buffs(overlord)
    field.step(12)
    assert field.effects() == ["TemporalField"] and overlord.stats.speed * 16 == pytest.approx(1.875 * 0.6)


def test_a_mothership_cloaks_others_for_448_loops(field):
    mothership, zealot = field.own("Mothership"), field.own("Zealot", 4)
    field.cast(mothership, "MOTHERSHIPCLOAK_ORACLECLOAKFIELD", loops=440)
    assert zealot.stats.cloaked and not mothership.stats.cloaked
    field.step(20)
    assert not zealot.stats.cloaked


@pytest.mark.parametrize(("target", "damage"), [("Barracks", 79), ("BarracksFlying", 69), ("Overlord", 30)])
def test_tectonic_destabilizers_add_40_against_structures_on_the_ground_and_in_the_air(field, target, damage):
    field.research("TempestGroundAttackUpgrade")
    field.own("Tempest")
    victim = field.enemy(target, 6)
    field.step(30)
    assert field.lost(victim) == pytest.approx(damage, abs=0.5)


def test_a_powered_battery_restores_36_shields_a_normal_second_at_three_for_an_energy(field):
    battery, archon = field.own("ShieldBattery", 0.5, 0.5), field.own("Archon", 4)
    field.game.roster.hurt(archon, 300)
    field.step(16)
    assert archon.shields == 50
    field.own("Pylon", -2.5, 0.5)
    field.step(16)
    shields, energy = archon.shields, battery.energy
    field.step(32)
    assert archon.shields - shields == pytest.approx(72)
    assert energy - battery.energy == pytest.approx(72 * 0.33 - 2 * 0.5625)


def test_a_hallucinated_probe_mines_nothing(field):
    field.own("Nexus", -7)
    minerals = field.own("MineralField", 0.5, 3, owner=0)
    minerals.contents = 900
    field.cast(field.own("Sentry"), "HALLUCINATION_PROBE", loops=4)
    before = field.bank.minerals
    field.cast(field.all("Probe"), "SMART", minerals, loops=400)
    assert field.bank.minerals == before
    assert field.order(field.all("Probe"), "HARVEST_GATHER", minerals) == Result.NotSupported


def test_a_lifted_unit_cannot_be_picked_up(field):
    marine, medivac = field.enemy("Marine", 3), field.enemy("Medivac", 4)
    field.cast(field.own("Phoenix"), "GRAVITONBEAM_GRAVITONBEAM", marine, loops=8)
    assert field.order(medivac, "LOAD", marine) == Result.CantLoadImmobileUnits
