import copy
import pickle
from dataclasses import replace

import pytest
from sc2.data import Race

from carl_sc2 import Agent, Scenario, ScenarioGame, Side, Spawn, read_scenario
from carl_sc2.arena.engines.choice import EngineChoice
from carl_sc2.arena.engines.connection import running_engine
from carl_sc2.arena.errors import EngineError
from carl_sc2.arena.scenarios.link import open_link
from carl_sc2.arena.scenarios.names import RESEARCHED
from carl_sc2.arena.scenarios.sides import players_of
from carl_sc2.arena.scenarios.simulator_link import SimulatorLink
from carl_sc2.common.errors import InputError
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP
from carl_sc2.testing import stage


def views(scenario, seed=0):
    """Each side's first."""
    agents = Agent(), Agent()
    ScenarioGame(scenario, *agents, seed=seed)
    return [agent.view for agent in agents]


def test_a_side_has_its_units_with_their_life_and_energy_and_nothing_else_but_a_townhall():
    units = [Spawn("Stalker", 3, life=20, shields=0), Spawn("Sentry", 2, forward=-5, energy=[100, 200])]
    ours, theirs = views(Scenario(units, {"Queen": 1}, distance=30))
    assert {name: len(own) for name, own in ours.own_by_name.items()} == {"Nexus": 1, "Stalker": 3, "Sentry": 2}
    assert set(theirs.own_by_name) == {"Hatchery", "Larva", "Queen"}
    assert [round(unit.life) for unit in ours.own_by_name["Stalker"]] == [20] * 3
    first, second = (unit.proto.energy for unit in ours.own_by_name["Sentry"])
    assert first != second and min(first, second) >= 100
    assert abs(ours.own_by_name["Stalker"][0].pos - theirs.own_by_name["Queen"][0].pos) == pytest.approx(30, abs=2)
    assert (ours.minerals, ours.supply_used, ours.enemies) == (0, 10, [])


@pytest.mark.parametrize(("minerals", "vespene"), [(50, 0), (400, 0), (0, 150), (5000, 5000), (12_350, 50)])
def test_each_side_has_just_the_money_that_it_was_given(minerals, vespene):
    ours, theirs = views(Scenario(Side({"Marine": 1}, minerals=minerals, vespene=vespene), {"minerals": 100}))
    assert [(view.minerals, view.vespene) for view in (ours, theirs)] == [(minerals, vespene), (100, 0)]
    assert set(ours.own_by_name) == {"CommandCenter", "Marine"}


@pytest.mark.parametrize("race", [Race.Terran, Race.Protoss, Race.Zerg])
def test_every_upgrade_can_be_given_and_no_other_comes_with_it(race):
    every = {name for name, upgrade in RESEARCHED.items() if upgrade.race == race.value}
    theirs = Side(upgrades=["ZergMeleeWeaponsLevel2"])
    ours, theirs = views(Scenario(Side(upgrades=sorted(every), workers=True), theirs, map=DEFAULT_MAP))
    assert (ours.upgrades, theirs.upgrades) == (every, {"ZergMeleeWeaponsLevel1", "ZergMeleeWeaponsLevel2"})
    assert (len(ours.structures), len(ours.workers), len(theirs.structures), theirs.army) == (1, 12, 1, [])


def test_the_cheats_are_off_again_when_the_bot_starts():
    game = ScenarioGame(Scenario(Side({"Marine": 1}, upgrades="Stimpack", minerals=100)), Agent())
    for player in game.link.simulation.game.players.values():
        account = player.account
        assert not (account.free or account.fast_build or account.ignores_supply or player.ignores_tech)


def test_the_seed_decides_all_that_is_drawn():
    scenario = Scenario([Spawn(["Marine", "Reaper"], [1, 30], [0.3, 0.6], aside=[-9, 9])])

    def drawn(seed):
        return [(unit.kind.name, unit.pos) for unit in views(scenario, seed)[0].army]

    armies = [drawn(seed) for seed in range(6)]
    assert armies[0] == drawn(0) and len({len(army) for army in armies}) > 2


@pytest.mark.parametrize("seed", [0, 1])
def test_named_places_are_each_sides_own_on_any_map(seed):
    def side(whose):
        places = {"Marine": "ramp", "Marauder": "natural", "Ghost": "third"}
        return [Spawn(kind, at=f"{whose} {place}") for kind, place in places.items()]

    for view in views(Scenario(side("our"), side("enemy"), map="any"), seed):
        wanted = view.terrain.ramp_top, view.terrain.bases[1].pos, view.terrain.bases[2].pos
        for kind, place in zip(("Marine", "Marauder", "Ghost"), wanted, strict=True):
            assert abs(view.own_by_name[kind][0].pos - place) < 2


def test_level_3_swaps_the_territories_and_level_4_has_half_as_much_again():
    basic, mirrored, larger = (
        ScenarioGame(replace(read_scenario(f"territory{level}"), map=DEFAULT_MAP), Agent()).run.layout
        for level in ("", "-level-3", "-level-4")
    )
    assert (mirrored.our_territories, mirrored.their_territories) == (basic.their_territories, basic.our_territories)
    gaps = [layout.territories[layout.ours[0].at].length(layout.ours[1].at) for layout in (basic, mirrored)]
    assert gaps[1] > 2 * gaps[0]
    assert (len(basic.territories), len(larger.territories)) == (6, 9)
    for side in ("ours", "theirs"):
        small, large = (sum(group.count for group in getattr(layout, side)) for layout in (basic, larger))
        assert large >= 1.5 * small


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({"ours": [Spawn("Marine", at="our natural")]}, "Flat128 has no natural"),
        ({"ours": [Spawn("Marine", at=[200, 3])]}, "is off Flat128"),
        ({"ours": {"Nexus": 100}}, r"did not create \d+ Nexus"),
        ({"ours": {"Marine": 1}, "territories": {}}, "Flat128 has 0 bases .* needs 6"),
    ],
)
def test_what_does_not_fit_the_map_is_refused(fields, said):
    with pytest.raises(InputError, match=said):
        stage(Agent, **fields)


def test_a_mistake_that_shows_only_on_a_map_also_has_its_line(write):
    text = "\n[[ours.units]]\ntype = 'Marine'\nat = 'our home'\n[[ours.units]]\ntype = 'Marine'\nat = 'our ramp'"
    with pytest.raises(InputError, match=r"mine.toml, line 7: .*Flat128 has no ramp"):
        stage(Agent, write("mine.toml", text))
    with pytest.raises(InputError, match=r"mine.toml, line 1: map: .*AmberRidge"):
        stage(Agent, write("mine.toml", "map = 'AmberRige'" + text))


def test_an_engine_that_ignores_debug_commands_gives_no_result(monkeypatch):
    monkeypatch.setattr(SimulatorLink, "debug", lambda link, side, request: None)
    with pytest.raises(EngineError, match="did not remove units"):
        ScenarioGame("marines-vs-zerglings", Agent())


def test_a_copy_of_a_game_plays_on_alike():
    game = ScenarioGame("marines-vs-zerglings", Agent(), seed=2)
    game.play(until=lambda game: game.loop > game.run.judge.start_loop + 50)
    twins = copy.deepcopy(game), pickle.loads(pickle.dumps(game))
    assert game.result is None and twins[0].play() == twins[1].play() == game.play()


@pytest.mark.parametrize("opponent", ["attack", "computer"])
def test_plain_calls_sockets_and_a_match_play_the_same_game(monkeypatch, opponent):
    """The sockets lead to the simulator, in StarCraft II's place."""
    scenario = replace(read_scenario("marines-vs-zerglings"), opponent=opponent, distance=5, seconds=10)
    results = [ScenarioGame(scenario, Agent(), seed=3).play(), stage(Agent, scenario, seed=3)]
    monkeypatch.setattr("carl_sc2.arena.match.lobby.running_engine", lambda _, *rest: running_engine(None, *rest))
    with open_link(EngineChoice(object(), "Flat128", "Flat128", ""), *players_of(scenario), 3) as link:
        assert not isinstance(link, SimulatorLink)
        results.append(ScenarioGame(scenario, Agent(), seed=3, link=link).play())
    assert results[0] == results[1] == results[2] and results[0].kills
