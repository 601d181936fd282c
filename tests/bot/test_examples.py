import shutil
from pathlib import Path

import pytest

from carl_sc2.common.errors import InputError
from carl_sc2.layers.parts import Parts
from examples.own_behaviour import Merciful
from examples.own_learning import Careful
from examples.own_opening import TwoBarracks
from examples.own_strategy import Impatient
from examples.own_tactic import Raider
from tests.bot.staging import Stage, point, tags


def test_an_own_opening_is_played():
    stage = Stage(bot=TwoBarracks())
    stage.common.food_used, stage.common.minerals = 13, 150
    commands = stage.step()
    assert stage.bot.report.opening == "two_barracks"
    assert point(commands["MOVE_MOVE"][0]) in stage.bot.view.terrain.wall.depots


def test_an_own_strategy_sets_the_stance():
    stage = Stage(bot=Impatient())
    stage.add("Marine", stage.ahead(8), 10)
    assert point(stage.step()["ATTACK_ATTACK"][0]) == stage.enemy_start


def test_an_own_tactic_is_chosen_and_carried_out():
    stage = Stage(bot=Raider())
    stage.add("Marine", stage.ahead(8), 8)
    (attack,) = stage.step()["ATTACK_ATTACK"]
    assert stage.bot.report.tactic == "Raid"
    assert abs(point(attack) - stage.bot.view.memory.enemy_start.mineral_line) < 0.01


def test_own_features_and_reward_reach_the_learner():
    decisions = []
    stage = Stage(bot=Careful(on_decision=decisions.append))
    stage.add("Medivac", stage.ahead(8))
    marine = stage.add("Marine", stage.ahead(8))
    stage.step()
    stage.observation.raw_data.event.dead_units.append(marine.tag)
    stage.remove(marine)
    stage.wait(6)
    stage.step()
    assert [(made["features"]["air_share"], made["reward"]) for made in decisions] == [(0.5, 0), (1, -0.1)]


def test_an_own_behaviour_comes_before_the_usual_ones():
    stage = Stage(bot=Merciful())
    hurt, fit = stage.add("Marine", stage.ahead(5), health=10), stage.add("Marine", stage.ahead(6))
    stage.add("Drone", stage.ahead(9), enemy=True)
    commands = stage.step()
    assert (tags(commands["MOVE_MOVE"]), tags(commands["ATTACK_ATTACK"])) == ({hurt.tag}, {fit.tag})


def test_the_models_advise_a_bot_that_has_its_own_bot_and_ladder_modules(run_carl, tmp_path):
    example = (Path(__file__).parents[2] / "examples" / "with_advice.py").read_text(encoding="utf-8")
    assert sum("dvisor" in line for line in example.splitlines()) == 5
    for module in ("bot", "ladder"):
        (tmp_path / f"{module}.py").write_text("IS_THEIRS = True")
    own = "import bot, ladder\nassert bot.IS_THEIRS and ladder.IS_THEIRS\n"
    logged = f"def print(*words): open({str(tmp_path / 'advice.txt')!r}, 'a').write(str(words))\n"
    (tmp_path / "main.py").write_text(own + logged + example)
    ran = run_carl("play", "--bot", f"{tmp_path / 'main.py'}:Advised:terran", "--engine", "sim", "--time-limit", "2")
    assert ran.status == 0, ran.err
    assert "00:00 50%" in (advice := (tmp_path / "advice.txt").read_text()) and "SCV" in advice


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"behaviours": {"marine": (print,)}}, "write 'marine' as 'Marine'"),
        ({"behaviours": {"Queen": (print,)}}, "unknown army unit 'Queen'"),
        ({"behaviours": {"Marine": print}}, "needs a tuple"),
        ({"openings": ["two_barracks.toml"]}, "read_opening"),
    ],
)
def test_a_part_that_could_never_run_is_refused(parts, cause):
    with pytest.raises(InputError, match=cause):
        Parts(**parts)


def test_a_mistake_in_an_own_opening_is_told_without_a_traceback(run_carl, tmp_path):
    examples = Path(__file__).parents[2] / "examples"
    shutil.copy(examples / "own_opening.py", tmp_path)
    (tmp_path / "two_barracks.toml").write_text('race = "terran"\nsteps = ["14 Baracks"]')
    ran = run_carl("play", "--bot", f"{tmp_path / 'own_opening.py'}:TwoBarracks:terran", "--engine", "sim")
    assert ran.status == 2 and "two_barracks.toml, line 2: unknown Terran unit or upgrade 'Baracks'" in ran.err
    assert "Traceback" not in ran.err and "InputError" not in ran.err
