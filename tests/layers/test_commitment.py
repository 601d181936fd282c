"""The estimate of the enemy is bounded by scouting, and a stance or a push lasts as long as it should."""

from carl_sc2.layers.goals import Stance
from carl_sc2.layers.strategic.controller import Situation
from carl_sc2.layers.strategic.enemy import EnemyEstimate
from carl_sc2.layers.strategic.push import PushProgress
from carl_sc2.layers.strategic.stance import StanceChooser
from tests.bot.staging import Stage
from tests.layers.test_late_game import seen


def stances(*feared_each_10_seconds):
    """With 40 marines, against an unseen army of each value."""
    stage, chooser, chosen = Stage(), StanceChooser(), [Stance.GROW]
    stage.add("Marine", stage.ahead(12), 40)
    stage.townhall.ideal_harvesters = 16
    for feared in feared_each_10_seconds:
        stage.wait(10)
        chosen.append(chooser.choose(seen(stage), Situation(enemy_army_value=feared), chosen[-1]))
    return "".join(stance[0] for stance in chosen[1:])


def test_an_attack_is_neither_called_off_nor_begun_again_for_a_small_change():
    assert stances(900, 3800, 3800, 3800, 3800, 3800, 900, 900, 900) == "pppppgggp"


def test_an_attack_is_called_off_at_once_against_a_far_larger_army():
    assert stances(900, 8000) == "pg"


def test_an_army_that_has_stopped_growing_goes_to_see_the_one_that_it_fears():
    assert stances(*[10_000] * 13).replace("gg", "").endswith("pp") and "p" not in stances(*[10_000] * 9)


def estimate_after_looks(workers):
    """At 6:00, of an enemy on one base that is in sight with so many workers, but for what lies before it."""
    stage, estimate = Stage(), EnemyEstimate()
    stage.add("Nexus", stage.enemy_start, enemy=True)
    stage.add("Probe", stage.enemy_start + 4, workers, enemy=True)
    for _ in range(18):
        stage.wait(20)
        view = seen(stage)
        for base in view.terrain.bases:
            for place in (base.pos, *base.minerals):
                view.memory.seen_loops[int(place.imag), int(place.real)] = view.loop
        estimate.update(view)
    return estimate


def test_the_estimate_follows_the_workers_that_were_counted():
    few, many = estimate_after_looks(6), estimate_after_looks(20)
    assert few.workers <= 8 and many.workers >= 20
    assert few.army_value < many.army_value / 2 and many.army_value > 2000


def test_a_push_that_has_stopped_gaining_is_over():
    stage = Stage()
    stage.add("Marine", stage.ahead(12), 20)
    push, goes_on = PushProgress(seen(stage)), []
    for killed in (0, 500, 500, 500, 0, 0, 0):
        stage.wait(30)
        view = seen(stage)
        view.memory.killed_value += killed
        goes_on.append(push.goes_on(view))
    assert goes_on[:5] == [True] * 5 and not goes_on[-1]
