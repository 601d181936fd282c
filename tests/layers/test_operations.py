import copy
import json
import pickle
from dataclasses import replace

import pytest

from carl_sc2 import (
    OPERATIONS,
    TACTICS,
    Agent,
    Mode,
    Operation,
    OperationSettings,
    Parts,
    Phase,
    Role,
    Scenario,
    ScenarioGame,
    Side,
    Spawn,
    Stance,
    Strategy,
    TacticalSettings,
    prior,
)
from carl_sc2.common.errors import InputError
from carl_sc2.learning.cases.prior_only import PriorOnly
from carl_sc2.testing import stage
from examples.own_drop import Dropper

MAP = "CopperBasin"
CREWS = {
    "medivac drop": {"Medivac": 1, "Marine": 8},
    "prism drop": {"WarpPrism": 1, "Zealot": 4},
    "overlord drop": {"OverlordTransport": 1, "Roach": 4},
    "reaper harassment": {"Reaper": 1},
    "hellion harassment": {"Hellion": 2},
    "banshee harassment": {"Banshee": 1},
    "oracle harassment": {"Oracle": 1},
    "adept harassment": {"Adept": 2},
    "mutalisk harassment": {"Mutalisk": 5},
    "zergling run-by": {"Zergling": 8},
    "zealot run-by": {"Zealot": 4},
}


class Waiting(Strategy):
    def stance(self, view, situation):
        return Stance.GROW


def first(offers):
    return offers[0]


def parts_with(*enabled, **fields):
    settings = TacticalSettings(
        operations=OperationSettings(enabled=enabled, rest_seconds=300, failed_rest_seconds=300)
    )
    usual = {"strategy": Waiting, "choose_operation": first, "parameters": PriorOnly(), "scenario": "test"}
    return Parts(tactical_settings=settings, **usual | fields)


def scenario(ours, theirs=(), at="our natural", **fields):
    """Their probes stand in their mineral line. Our depot keeps the scenario going when our units are dead."""
    spawns = [Spawn(name, count, at=at, **{"energy": 200} if name == "Oracle" else {}) for name, count in ours.items()]
    probes = Spawn("Probe", 12, at="their mineral line", orders="stand")
    sides = {"ours": Side(spawns), "theirs": Side([probes, Spawn("Pylon", at="their ramp", aside=6), *theirs])}
    return Scenario(**sides | {"map": MAP, "opponent": "hold", "seconds": 300} | fields)


def game_of(parts, *arguments, **fields):
    return ScenarioGame(scenario(*arguments, **fields), Agent(parts), seed=1)


def played_out(game, until=lambda told: told["ending"]):
    """The account of the first operation."""
    agent = game.players[0]
    game.play(until=lambda game: agent.report.operations and until(agent.report.operations[0]))
    assert agent.report.errors == 0 and not agent.report.refusals.keys() - {"ATTACK NotSupported"}
    return agent.report.operations[0]


@pytest.mark.parametrize("name", CREWS)
def test_each_raid_kills_workers_and_is_rewarded_for_them(name):
    game = game_of(parts_with(name), CREWS[name], at="centre")
    told = played_out(game)
    assert told["name"] == name and told["killed_workers"] >= 3 and told["reward"] > 0
    assert told["killed_value"] == game.players[0].view.memory.killed_value
    assert all(0 <= feature <= 1 for feature in told["features"].values())


def test_a_users_drop_loads_flies_unloads_in_the_enemys_base_and_kills():
    class Patient(Dropper):
        parts = Parts(
            strategy=Waiting, tactics=Dropper.parts.tactics, prior=Dropper.parts.prior, parameters=PriorOnly()
        )

        async def on_step(self, iteration):
            await super().on_step(iteration)
            view = self.view
            if len(view.passengers(view.army)) == 16:
                flight.append(abs(view.named("Medivac")[0].pos - view.memory.enemy_start.pos))
            landed.extend(abs(unit.pos - view.memory.enemy_start.pos) for unit in view.named("Marine") if flight)

    flight, landed = [], []
    result = stage(Patient, scenario({"Medivac": 2, "Marine": 16}, seconds=75))
    assert max(flight) > 80 and min(flight) < 12 and landed[0] < 12
    assert result.kills["Probe"] == 12 and result.bot.report.operations[0]["tactic"] == "Drop"


def test_a_small_party_keeps_its_task_and_its_identity_beside_a_large_army():
    decisions = []
    game = game_of(parts_with("medivac drop"), {"Medivac": 1, "Marine": 60})
    agent = game.players[0]
    agent.on_decision = decisions.append
    told = played_out(game, until=lambda told: True)
    (running,) = agent.operations.running
    tags = running.operation.tags
    game.play(until=lambda game: running.phase == 1)
    assert len(tags) == 9 and sum(tag in agent.view.own for tag in tags) == 1
    assert {(agent.roles.of(tag), agent.roles.squad_of(tag)) for tag in tags} == {(Role.OPERATION, told["id"])}
    assert played_out(game)["ending"] == "done" and not agent.view.passengers(agent.view.army)
    game.play(until=lambda game, loop=game.loop: game.loop > loop + 40)
    assert {agent.roles.of(tag) for tag in tags} == {Role.SQUAD}
    began, ended = [made for made in json.loads(json.dumps(decisions)) if "operation" in made]
    assert began.keys() == ended.keys() == decisions[0].keys() | {"operation"}
    assert began["reward"] == 0 < ended["reward"] == agent.report.operations[0]["reward"]


def test_a_drop_that_meets_an_army_comes_back():
    guards = [Spawn("Zealot", 14, at="their mineral line", orders="stand")]
    game = game_of(parts_with("medivac drop"), CREWS["medivac drop"], guards, at="centre")
    told = played_out(game)
    assert told["ending"] == "danger" and len(game.players[0].view.named("Marine")) >= 6


def test_passengers_that_are_shot_down_count_as_lost():
    hunters = [Spawn("Phoenix", 6, at=0.7, orders="attack")]
    told = played_out(game_of(parts_with("overlord drop"), CREWS["overlord drop"], hunters, at=0.3))
    assert told["lost_value"] >= 100 and told["reward"] < 0 and told["ending"] != "done"


def test_an_operation_turns_back_when_home_needs_it():
    attackers = [Spawn("Zealot", 5, at="our ramp", orders="patrol", route=["our home"])]
    told = played_out(game_of(parts_with("medivac drop"), CREWS["medivac drop"], attackers, at=0.45))
    assert told["ending"] == "needed at home" and not told["killed_workers"]


def test_an_operation_ends_when_its_transport_is_gone_and_leaves_a_taken_unit_alone():
    apart = Side([Spawn("Medivac", at="our home"), Spawn("Marine", 8, at="centre")])
    game = ScenarioGame(replace(scenario({"Marine": 1}), ours=apart), agent := Agent(parts_with("medivac drop")))
    played_out(game, until=lambda told: True)
    agent.roles.take(medivac := agent.view.named("Medivac")[0])
    told = played_out(game)
    assert (told["ending"], told["lost_value"], agent.roles.of(medivac)) == ("transport lost", 0, "user")


def test_each_offer_can_be_forced_in_a_copy_of_the_game():
    game = game_of(parts_with("medivac drop", "hellion harassment"), {"Medivac": 2, "Marine": 16, "Hellion": 2})
    operations = game.players[0].operations
    operations.choose = None
    game.play(until=lambda game: operations.offers())
    offers = operations.offers()
    sizes = {("medivac drop", 9), ("medivac drop", 18), ("hellion harassment", 2)}
    assert {(offer.name, len(offer.tags)) for offer in offers} == sizes and offers == operations.offers()
    for offer in offers[0], offers[-1]:
        twin = copy.deepcopy(game)
        twin.players[0].operations.start(offer)
        assert played_out(twin, until=lambda told: True)["name"] == offer.name
    twin.play(until=lambda twin: twin.loop > game.loop + 200)
    assert played_out(pickle.loads(pickle.dumps(twin))) == played_out(twin)
    game.play(until=lambda _, loop=game.loop: game.loop > loop + 300)
    assert not game.players[0].report.operations


def test_a_recalled_drop_puts_its_passengers_down_before_it_ends():
    game = game_of(parts_with("medivac drop"), CREWS["medivac drop"], at=0.55)
    agent = game.players[0]
    game.play(until=lambda game: len(agent.view.passengers(agent.view.army)) == 8)
    agent.operations.recall()
    assert played_out(game)["ending"] == "called off" and len(agent.view.named("Marine")) == 8


def broken(squad):
    raise ZeroDivisionError


def errand(squad):
    return [Operation("errand", squad.units[:2], squad.pos, [Phase(Mode.HOLD, until=broken)])]


def test_a_fault_in_a_phase_calls_the_operation_off():
    parts = parts_with(tactics=TACTICS | {"Errand": errand}, prior=lambda squad: prior(squad) | {"Errand": 9})
    game = game_of(parts, {"Marine": 6}, seconds=5)
    game.play()
    report = game.players[0].report
    assert [told["ending"] for told in report.operations] == ["called off"] and report.errors == 1


def test_carls_operations_take_nothing_from_a_users_tactic():
    own = {"tactics": TACTICS | {"Mine": lambda squad: []}, "prior": lambda squad: prior(squad) | {"Mine": 9}}
    game = game_of(parts_with("medivac drop", **own), CREWS["medivac drop"], seconds=10)
    game.play()
    assert not game.players[0].report.operations


@pytest.mark.parametrize(
    ("make", "error", "cause"),
    [
        (lambda: parts_with("medivak drop"), InputError, "the nearest are: medivac drop"),
        (lambda: OperationSettings(enabled="medivac drop"), InputError, "a tuple of names"),
        (lambda: Parts(operations=OPERATIONS | {"mine": print}), InputError, "OperationKind"),
        (lambda: Operation("raid", [], (3, 4), [Phase(Mode.HARASS)]), TypeError, "needs a point"),
        (lambda: Operation("raid", [], 0j, [Mode.HARASS]), TypeError, "list of phases"),
        (lambda: Phase(Mode.SCOUT), ValueError, "use SNEAK"),
    ],
)
def test_an_operation_that_could_never_run_is_refused(make, error, cause):
    with pytest.raises(error, match=cause):
        make()
