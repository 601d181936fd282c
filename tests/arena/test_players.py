import pytest
from sc2.data import Difficulty, Race

from carl_sc2.arena.players import Carl, Computer, ExternalBot, Human, read_difficulty, read_first_player, read_opponent
from carl_sc2.common.errors import InputError


@pytest.fixture
def bots(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my bots").mkdir()
    for name in ("my bots/rush.py", "human.py", "Rush.ZIP", "notes.txt"):
        (tmp_path / name).touch()
    return tmp_path


@pytest.mark.parametrize("typed", ["veryhard", "VeryHard", "very hard", "very_hard"])
def test_a_difficulty_is_read_in_any_spelling(typed):
    assert read_difficulty(typed) is Difficulty.VeryHard


def test_each_form_of_opponent_is_read(bots):
    def read(typed):
        return read_opponent(typed, Difficulty.Hard)

    assert read("ZERG") == Computer(Race.Zerg, Difficulty.Hard)
    assert read("Human") == Human(Race.Random)
    assert read("human:protoss") == Human(Race.Protoss)
    assert read("my bots/rush.py:Rush:Zerg") == ExternalBot(Race.Zerg, bots / "my bots/rush.py", "Rush")
    assert read("human.py:Rush:zerg") == ExternalBot(Race.Zerg, bots / "human.py", "Rush")
    assert read(".:terran") == ExternalBot(Race.Terran, bots)
    assert read("my bots:terran") == ExternalBot(Race.Terran, bots / "my bots")
    assert read(f"{bots / 'Rush.ZIP'}:random") == ExternalBot(Race.Random, bots / "Rush.ZIP")


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("zreg", "choose from: terran, protoss, zerg, random, human"),
        ("", "unknown opponent"),
        ("x" * 5000, "unknown opponent"),
        ("missing.py:Rush:zerg", "no file or folder"),
        ("my bots/rush.py", "names no class"),
        ("my bots/rush.py:zerg", "names no class"),
        ("my bots/rush.py:Rush", "names no race"),
        ("my bots", "names no race"),
        ("my bots:elf", "unknown race 'elf'"),
        ("notes.txt:zerg", "cannot read the bot"),
    ],
)
def test_a_bad_opponent_is_refused_with_its_cause(bots, typed, message):
    with pytest.raises(InputError, match=message):
        read_opponent(typed, Difficulty.Easy)


def test_the_first_players_race_is_given_once(bots):
    assert read_first_player(None, None) == Carl(Race.Terran)
    assert read_first_player("human.py:Rush", "zerg").race is Race.Zerg
    assert read_first_player("human.py:Rush:zerg", None).race is Race.Zerg
    with pytest.raises(InputError, match="give the race once"):
        read_first_player("human.py:Rush:zerg", "terran")


def test_a_built_in_bot_is_read_on_either_side(bots):
    assert read_opponent("carl-no-models:protoss", Difficulty.Easy) == Carl(Race.Protoss, "carl-no-models")
    assert read_opponent("CARL", Difficulty.Easy) == Carl(Race.Random)
    assert read_first_player("carl_no_cases", "zerg") == Carl(Race.Zerg, "carl-no-cases")
    assert read_first_player("carl", None) == read_first_player(None, None)
    with pytest.raises(InputError, match="give the race once"):
        read_first_player("carl:zerg", "terran")
    with pytest.raises(InputError, match="unknown race 'elf'"):
        read_first_player("carl:elf", None)
    with pytest.raises(InputError, match="write carl, carl-no-models or carl-no-cases"):
        read_first_player("carl-no-model:zerg", None)


def test_a_folder_named_carl_takes_the_built_in_bots_place_only_if_it_is_a_ladder_bot(bots):
    (bots / "carl").mkdir()
    assert read_first_player("carl:zerg", None) == Carl(Race.Zerg)
    assert read_first_player("./carl:zerg", None) == ExternalBot(Race.Zerg, bots / "carl")
    (bots / "carl/run.py").touch()
    assert read_first_player("carl:zerg", None) == ExternalBot(Race.Zerg, bots / "carl")
