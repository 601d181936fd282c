"""What each type of unit does, given one observation."""

import pytest
from s2clientprotocol import raw_pb2

from carl_sc2.gamedata.buffs import BUFFS, EFFECTS
from carl_sc2.layers.kinds import KINDS
from carl_sc2.layers.reactive.abilities import BEHAVIOURS
from carl_sc2.layers.reactive.units.spells import Spell
from tests.bot.staging import FIELD, Stage, point, tags
from tests.layers.test_tactical import Greedy


@pytest.fixture
def stage():
    """With supply full and an escort, so that the army presses and stays in the fight."""
    stage = Stage(bot=Greedy())
    stage.common.food_used, stage.common.minerals = 200, 3000
    stage.add("Ultralisk", FIELD - 3 - 3j, 8)
    return stage


def test_every_unit_has_the_abilities_that_its_spells_name():
    spells = [(name, one.ability) for name, listed in BEHAVIOURS.items() for one in listed if isinstance(one, Spell)]
    assert len(spells) > 10
    assert [(name, ability) for name, ability in spells if ability not in KINDS[name].abilities] == []


@pytest.mark.parametrize(
    ("caster", "research", "victim", "ability"),
    [
        ("HighTemplar", "PsiStormTech", "Hydralisk", "PSISTORM_PSISTORM"),
        ("Disruptor", None, "Hydralisk", "EFFECT_PURIFICATIONNOVA"),
        ("Ghost", None, "Stalker", "EMP_EMP"),
        ("Infestor", None, "Hydralisk", "FUNGALGROWTH_FUNGALGROWTH"),
        ("Viper", None, "Stalker", "BLINDINGCLOUD_BLINDINGCLOUD"),
    ],
)
def test_an_area_spell_goes_to_the_knot_and_only_one_caster_spends_it(stage, caster, research, victim, ability):
    if research:
        stage.research(research)
    stage.add(caster, FIELD, 2, energy=110)
    stage.add(victim, FIELD + 6j, enemy=True)
    stage.add(victim, FIELD + 6 + 4j, 8, enemy=True)
    (cast,) = stage.step()[ability]
    assert abs(point(cast) - (FIELD + 7.2 + 4.4j)) < 1


@pytest.mark.parametrize("is_among_them", [True, False])
def test_no_storm_falls_on_our_own_army(stage, is_among_them):
    stage.research("PsiStormTech")
    stage.add("HighTemplar", FIELD, energy=110)
    stage.add("Hydralisk", FIELD + 6j, 8, enemy=True)
    stage.add("Stalker", FIELD + (5.5j if is_among_them else -1j), 8)
    assert ("PSISTORM_PSISTORM" in stage.step()) != is_among_them


@pytest.mark.parametrize(
    ("caster", "victim", "fields", "ability"),
    [
        ("HighTemplar", "Viper", {"energy": 150}, "FEEDBACK_FEEDBACK"),
        ("Viper", "Colossus", {}, "EFFECT_ABDUCT"),
        ("Raven", "SiegeTankSieged", {}, "EFFECT_INTERFERENCEMATRIX"),
        ("Ghost", "LurkerMP", {}, "EFFECT_GHOSTSNIPE"),
    ],
)
def test_a_spell_for_one_unit_passes_over_a_cheap_one(stage, caster, victim, fields, ability):
    stage.research("InterferenceMatrix")
    stage.add(caster, FIELD, energy=80)
    stage.add("Zergling", FIELD + 5j, enemy=True)
    dear = stage.add(victim, FIELD + 8j, enemy=True, **fields)
    assert [cast.target_unit_tag for cast in stage.step()[ability]] == [dear.tag]


def test_spent_templar_merge_in_one_action_and_a_charged_one_is_kept(stage):
    stage.research("PsiStormTech")
    stage.add("HighTemplar", FIELD, energy=100)
    spent = {stage.add("HighTemplar", FIELD + offset, energy=10).tag for offset in (1, 2)}
    (merge,) = stage.step()["MORPH_ARCHON"]
    assert set(merge.unit_tags) == spent


def test_one_sentry_shields_for_both(stage):
    stage.add("Sentry", FIELD, 2, energy=80)
    stage.add("Marine", FIELD + 6j, 12, enemy=True)
    assert len(tags(stage.step()["GUARDIANSHIELD_GUARDIANSHIELD"])) == 1


def test_a_baneling_rolls_past_a_marauder_to_the_marines(stage):
    baneling = stage.add("Baneling", FIELD)
    stage.add("Marauder", FIELD + 1.5j, enemy=True)
    stage.add("Marine", FIELD + 5 + 3j, 8, enemy=True)
    (move,) = [move for move in stage.step()["MOVE_MOVE"] if baneling.tag in move.unit_tags]
    assert abs(point(move) - (FIELD + 6.2 + 3.4j)) < 1.5


def test_a_liberator_lays_its_zone_toward_the_enemy(stage):
    stage.add("Liberator", FIELD)
    stage.add("Roach", FIELD + 9j, enemy=True)
    assert point(stage.step()["MORPH_LIBERATORAGMODE"][0]) == FIELD + 5j


@pytest.mark.parametrize(("alliance", "leaves"), [(raw_pb2.Enemy, True), (raw_pb2.Self, False)])
def test_a_waiting_unit_leaves_only_the_enemys_liberator_zone(alliance, leaves):
    stage = Stage(bot=Greedy())
    stage.step()
    rally = stage.bot.agent.goal.rally
    roach = stage.add("Roach", rally)
    zone = stage.observation.raw_data.effects.add(effect_id=EFFECTS["LiberatorTargetMorphPersistent"].id)
    zone.alliance = alliance
    zone.pos.add(x=rally.real + 1, y=rally.imag)
    stage.wait(1)
    assert (roach.tag in tags(stage.step().get("MOVE_MOVE", []))) == leaves


def test_a_tank_shells_the_knot_rather_than_the_nearest(stage):
    tank = stage.add("SiegeTankSieged", FIELD)
    lone = stage.add("Marine", FIELD + 6j, enemy=True)
    stage.add("Marine", FIELD + 10j, 8, enemy=True)
    (shot,) = [attack for attack in stage.step()["ATTACK_ATTACK"] if tank.tag in attack.unit_tags]
    assert shot.target_unit_tag not in (0, lone.tag)


def test_a_caster_is_shot_before_what_guards_it(stage):
    marine = stage.add("Marine", FIELD)
    stage.add("Zealot", FIELD + 3j, enemy=True)
    templar = stage.add("HighTemplar", FIELD + 5j, enemy=True)
    (shot,) = [attack for attack in stage.step()["ATTACK_ATTACK"] if marine.tag in attack.unit_tags]
    assert shot.target_unit_tag == templar.tag


def test_a_detector_goes_to_what_is_hidden(stage):
    observer = stage.add("Observer", FIELD - 3)
    stage.add("Marine", FIELD + 10, 3, enemy=True)
    stage.add("LurkerMPBurrowed", FIELD + 12, enemy=True, display_type=raw_pb2.Hidden, is_burrowed=True)
    (move,) = [move for move in stage.step()["MOVE_MOVE"] if observer.tag in move.unit_tags]
    assert abs(point(move) - FIELD - 12) < KINDS["Observer"].type.detection - 1


def test_a_cloaked_banshee_saves_its_energy_when_nothing_can_shoot_it(stage):
    banshee = stage.add("Banshee", FIELD, energy=80, buff_ids=[BUFFS["BansheeCloak"].id])
    assert tags(stage.step()["BEHAVIOR_CLOAKOFF_BANSHEE"]) == {banshee.tag}


def test_a_lifted_walker_is_shot_by_those_that_can_hit_the_air(stage):
    phoenix, immortal = stage.add("Phoenix", FIELD), stage.add("Immortal", FIELD)
    lifted = stage.add("Roach", FIELD + 4j, enemy=True, buff_ids=[BUFFS["GravitonBeam"].id])
    shooters = tags(attack for attack in stage.step()["ATTACK_ATTACK"] if attack.target_unit_tag == lifted.tag)
    assert phoenix.tag in shooters and immortal.tag not in shooters
