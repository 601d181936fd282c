import pytest

from carl_sc2.arena.attacks.names import ATTACKS
from carl_sc2.cli.series_options import read_opponents


def test_each_listed_attack_is_an_opponent_and_one_name_means_them_all(run_carl):
    listed = run_carl("attacks", "--json").json["attacks"]
    named = read_opponents([each["name"] for each in listed], None, None)
    assert [(each.name, each.race.name.lower()) for each in named] == [(each["name"], each["race"]) for each in listed]
    assert read_opponents(["attacks", "12-pool"], None, None) == named and len(named) == len(ATTACKS)


def test_an_attack_plays_either_side(run_carl):
    typed = ("--bot", "12-pool", "--opponent", "worker-rush", "--engine", "sim", "--time-limit", 80, "--seed", 1)
    played = run_carl("play", *typed, "--json").json
    assert played["value_lost"] + played["value_killed"] > 0 and not played["errors"]


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        (("--opponent", "attacks"), "use `carl arena`"),
        (("--opponent", "12-pool:terran"), "leave out :terran"),
        (("--bot", "12-pool", "--race", "terran"), "give the race once"),
    ],
)
def test_what_cannot_be_played_is_refused(run_carl, typed, remedy):
    assert remedy in run_carl("play", *typed).error
