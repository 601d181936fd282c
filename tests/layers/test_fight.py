import pytest
from s2clientprotocol import raw_pb2

from carl_sc2.layers.fight import odds
from carl_sc2.layers.kinds import KINDS
from carl_sc2.layers.unit import Unit


def army(count, name, **fields):
    return [Unit(raw_pb2.Unit(**fields), KINDS[name], 0) for _ in range(count)]


def test_odds_follow_numbers():
    assert odds(army(10, "Marine"), army(10, "Marine")) == pytest.approx(1 / 2)
    assert 0.6 < odds(army(20, "Marine"), army(10, "Marine")) < 2 / 3  # Not all of a crowd can shoot.


@pytest.mark.parametrize(
    ("helpless", "untouchable"), [("SCV", "Mutalisk"), ("MissileTurret", "Zergling"), ("Zealot", "Banshee")]
)
def test_what_cannot_hit_back_loses_whatever_its_numbers(helpless, untouchable):
    assert odds(army(50, helpless), army(1, untouchable)) == 0
    assert odds(army(1, untouchable), army(50, helpless)) == 1


def test_one_flyer_does_not_frighten_a_ground_army_that_has_other_work():
    assert odds(army(30, "Roach"), army(4, "Marine") + army(1, "Banshee")) > 0.8


def test_an_undetected_enemy_cannot_be_fought():
    assert odds(army(10, "Marine"), army(1, "DarkTemplar", cloak=raw_pb2.Cloaked)) == 0
    assert odds(army(10, "Marine"), army(1, "DarkTemplar", cloak=raw_pb2.CloakedDetected)) > 0.7


def test_bonuses_wounds_and_upgrades_count():
    assert odds(army(5, "Immortal"), army(12, "Roach")) > 0.5 > odds(army(5, "Immortal"), army(35, "Marine"))
    assert odds(army(5, "Marine", health=20), army(5, "Marine")) < 0.45
    assert odds(army(5, "Marine", attack_upgrade_level=2), army(5, "Marine")) > 0.51
