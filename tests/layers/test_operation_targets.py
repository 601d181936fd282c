"""When the operations that any fighters can make are on offer, where they go, and what they do there."""

from dataclasses import replace
from functools import cache

from carl_sc2 import OPERATIONS, Agent, Mode, Operation, Phase, ScenarioGame, Side, Spawn, Stance, Strategy
from carl_sc2.layers.geometry import cell
from tests.layers.test_operations import parts_with, played_out, scenario

THIRD = 2
"""The place of a third base, among those by the walk from a start."""


class Pressing(Strategy):
    def stance(self, view, situation):
        return Stance.PRESS


def none(offers):
    return None


def game_with(parts, ours, theirs):
    return ScenarioGame(
        replace(scenario({"Marine": 1}, theirs), ours=Side(ours)), Agent(replace(parts, choose_operation=none)), seed=1
    )


def base_at(place):
    return [Spawn("Nexus", at=place), Spawn("Probe", 8, at=place, forward=-5, orders="stand")]


def first_offers(game):
    operations = game.players[0].operations
    game.play(until=lambda game, loop=game.loop: game.loop > loop + 20)
    return operations.offers()


@cache
def their_third():
    game = game_with(parts_with(), [Spawn("Marine")], [])
    game.step()
    view = game.players[0].view
    place = view.terrain.bases_by_walk(view.memory.enemy_start)[THIRD].pos
    return [place.real, place.imag]


def test_a_new_base_is_denied_and_the_natural_is_not_taken_for_one():
    third = their_third()
    ours = [Spawn("Stalker", 24, at="our natural"), Spawn("Observer", at=third), Spawn("Observer", at="their natural")]
    game = game_with(parts_with("deny a base"), ours, [Spawn("Nexus", at=third), Spawn("Nexus", at="their natural")])
    offers = first_offers(game)
    assert {offer.target for offer in offers} == {complex(*third)}
    game.players[0].operations.start(offers[-1])
    told = played_out(game)
    assert (told["tactic"], told["ending"], told["killed_value"], told["reward"]) == ("Conquer", "done", 400, 0.4)


def test_a_second_prong_goes_to_the_base_that_the_attack_does_not():
    third = their_third()
    eyes = [Spawn("Observer", at=third), Spawn("Observer", at="their natural")]
    ours, theirs = [Spawn("Stalker", 20, at=0.4), *eyes], base_at(third) + base_at("their natural")
    assert not first_offers(game_with(parts_with("second prong"), ours, theirs))
    game = game_with(parts_with("second prong", strategy=Pressing), ours, theirs)
    offer, agent = first_offers(game)[-1], game.players[0]
    agent.operations.start(offer)
    told = played_out(game, until=lambda told: agent.operations.running[0].ledger.killed_workers >= 3)
    rest = [unit for unit in agent.view.named("Stalker") if unit.tag not in offer.tags]
    assert 3 <= told["units"] <= 8 and min(abs(unit.pos - offer.target) for unit in rest) > 10


def test_a_counter_attack_waits_until_their_army_is_out_and_does_not_turn_back_for_it():
    def with_their_army(place):
        ours = [Spawn("Zergling", 60, at="our home"), Spawn("Overseer", at=place, aside=8)]
        return game_with(parts_with("counter-attack"), ours, [Spawn("Zealot", 10, at=place, orders="hold")])

    assert not first_offers(with_their_army("their natural"))
    game = with_their_army(0.4)
    offer = first_offers(game)[-1]
    game.players[0].operations.start(offer)
    assert not offer.answers_home and played_out(game)["killed_workers"] >= 6


def test_an_army_that_is_approached_holds_a_ramp_or_a_choke():
    ours = [Spawn("SiegeTankSieged", at="our ramp"), Spawn("Marine", 12, at="our ramp"), Spawn("VikingFighter", at=0.4)]
    game = game_with(parts_with("hold a position"), ours, [Spawn("Zealot", 5, at=0.42, orders="hold")])
    (offer,), agent = first_offers(game), game.players[0]
    agent.operations.start(offer)
    game.play(until=lambda game, loop=game.loop: game.loop > loop + 200)
    view = agent.view
    assert view.terrain.height[cell(offer.target)] > view.terrain.height[cell(view.to_enemy.ahead(offer.target, 9))]
    assert agent.operations.running and all(abs(unit.pos - offer.target) < 8 for unit in view.named("Marine"))


def test_flyers_go_on_to_the_next_base_once_a_mineral_line_is_empty():
    ours = [Spawn("Mutalisk", 9, at=0.7), Spawn("Overlord", at="their natural")]
    game = game_with(parts_with("mutalisk harassment"), ours, base_at("their natural"))
    offer = first_offers(game)[-1]
    game.players[0].operations.start(offer)
    assert abs(offer.then.target - offer.target) > 15 and played_out(game)["killed_workers"] == 12 + 8


def test_a_row_of_a_users_own_is_offered_without_being_enabled():
    row = replace(OPERATIONS["hellion harassment"], units=("Cyclone",), sizes=(1, 2, 3))
    game = game_with(parts_with(operations=OPERATIONS | {"cyclones": row}), [Spawn("Cyclone", 2, at="centre")], [])
    assert [(offer.name, len(offer.tags)) for offer in first_offers(game)] == [("cyclones", 1), ("cyclones", 2)]


def test_units_that_have_just_left_are_no_longer_on_offer():
    ours = [Spawn("Zergling", 16, at="centre")]
    game = game_with(
        parts_with("zergling run-by", operations=OPERATIONS | {"run": OPERATIONS["zergling run-by"]}), ours, []
    )
    operations = game.players[0].operations
    operations.start(small := first_offers(game)[0])
    game.play(until=lambda game: operations.running)
    (offer,) = operations.offers()
    assert len(offer.tags) == 8 and set(offer.tags).isdisjoint(small.tags)


def test_an_adept_that_is_called_back_does_not_follow_its_shade():
    guard = Spawn("Zealot", at=0.65, aside=7, orders="hold")
    game = game_with(parts_with(), [Spawn("Adept", at=0.65)], [guard])
    game.step()
    agent = game.players[0]
    start = agent.view.memory.enemy_start.pos
    agent.operations.start(Operation("visit", agent.view.army, start, [Phase(Mode.SNEAK)], least_odds=0))
    assert game.play(until=lambda game: agent.view.named("AdeptPhaseShift")) is None
    agent.operations.recall()
    before = abs(agent.view.named("Adept")[0].pos - start)
    game.play(until=lambda game, loop=game.loop: game.loop > loop + 168)
    assert abs(agent.view.named("Adept")[0].pos - start) > before
