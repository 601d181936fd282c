"""Seeded random play: what must hold whatever the players do."""

import math
import os
import subprocess
import sys

import numpy as np
import pytest

from carl_sc2.simulator.engine import debug, dispatch, queries
from carl_sc2.simulator.maps.neutrals import neutral
from carl_sc2.simulator.state.codes import AIR
from tests.simulator.engine.chaos import Chaos, check_counts, walkers
from tests.simulator.engine.stage import Stage, order_names, plateau

NEUTRALS = (
    *(neutral("MineralField", 10 + 2 * index, 20.5) for index in range(5)),
    neutral("VespeneGeyser", 21.5, 27.5),
    neutral("DestructibleRock4x4", 20, 40),
)
BANK = 3000
JUMP = 1.0
"""A unit that moves farther in a loop was put there: unloaded, blinked or evicted from a building site."""


def chaotic(seed, units=60):
    game = Stage(plateau(NEUTRALS), seed=seed, bank=BANK, supply=seed % 2)
    game.put("CommandCenter", 14.5, 27.5)
    game.put("Refinery", 21.5, 27.5)
    for index, worker in enumerate(game.put("SCV", 14, 23, count=12)):
        game.ask(worker, "HARVEST_GATHER", game.roster.slots[index % 6])
    if seed % 3:
        debug.cheat(game, 1, debug.Cheat.TECH_TREE)
        debug.cheat(game, 1, debug.Cheat.FAST_BUILD)
    chaos = Chaos(game, seed, (24, 5, 55, 45))
    chaos.reinforce(units)
    return game, chaos


@pytest.mark.parametrize("seed", range(12))
def test_random_commands_never_crash_or_corrupt_the_game(seed):
    game, chaos = chaotic(seed)
    for turn in range(100):
        chaos.reinforce(1)
        for _ in range(15):
            chaos.command()
        game.step(chaos.random.choice([1, 4, 8, 30]))
        if turn % 10 == 0:
            check_counts(game)
    assert len(game.me.actions) > 100 and game.me.deaths


@pytest.mark.parametrize("seed", range(4))
def test_resources_are_conserved(seed):
    game, chaos = chaotic(seed, units=20)
    fields = [unit for unit in game.roster.slots if unit.stats.holds]
    before = sum(field.contents for field in fields)
    dropped = 0
    for _ in range(1500):
        if game.loop % 10 == 0:
            for worker in game.all("SCV"):
                if not worker.order_count:
                    game.ask(worker, "HARVEST_GATHER", chaos.random.choice(fields))
        if game.loop % 30 == 0:
            chaos.command()
        loads = {tag: (unit.carried, unit.harvest_loops) for tag, unit in game.roster.by_tag.items() if unit.carried}
        game.step()
        for tag, (load, mining_loops) in loads.items():  # A load is lost with its worker, or for a new one.
            worker = game.find(tag)
            dropped += load if worker is None or mining_loops == 1 else 0
        for player in game.players.values():
            account = player.account
            assert account.minerals == pytest.approx(BANK + account.collected_minerals - account.spent_minerals)
            assert account.vespene == pytest.approx(BANK + account.collected_vespene - account.spent_vespene)
    banked = sum(account.collected_minerals + account.collected_vespene for account in game.world.accounts[:])
    in_hand = sum(unit.carried for unit in game.roster.by_tag.values())
    assert banked > 100 and before - sum(field.contents for field in fields) == banked + in_hand + dropped


@pytest.mark.parametrize("seed", range(4))
def test_nothing_walks_through_a_wall(seed):
    game, chaos = chaotic(seed)
    steps = 0
    for _ in range(500):
        chaos.command()
        before = {unit.tag: (unit.position, unit.stats.mobility) for unit in walkers(game)}
        version = game.world.obstacle_version
        game.step()
        for unit in walkers(game):
            assert game.ground.is_walkable(unit.position, unit.stats.mobility)
            (x, y), mobility = before.get(unit.tag, ((-9, -9), 0))
            if version == game.world.obstacle_version and 0 < math.dist((x, y), unit.position) < JUMP:
                corners = (x, unit.y), (unit.x, y)
                assert any(game.ground.is_walkable(corner, mobility) for corner in corners)
                steps += 1
    assert steps > 1000


@pytest.mark.parametrize("seed", range(4))
def test_nothing_in_the_fog_is_revealed(seed):
    """Against a plain reckoning by distance and height, which is allowed the rounding to cells."""
    game, chaos = chaotic(seed, units=30)
    game.put("Zergling", 60, 60, owner=2, count=5)
    hidden = 0
    for _ in range(150):
        chaos.command()
        game.step(4)
        game.world.vision_stale = True
        game.kernels.advance(game.loop)
        scans = [scan for scan in game.world.reveals[:] if scan.owner == 1 and scan.end_loop > game.loop]
        for enemy in game.players[2].units.values():
            slack = 1.7 + (enemy.stats.radius if enemy.stats.structure else 0)
            near = [
                unit
                for unit in game.me.units.values()
                if not unit.hidden and math.dist(unit.position, enemy.position) <= unit.stats.sight + slack
            ]
            if not (enemy.stats.flying or enemy.stats.structure):
                level = game.ground.level_at
                near = [
                    unit for unit in near if unit.stats.planes & AIR or level(unit.position) >= level(enemy.position)
                ]
            scanned = any(math.dist((scan.x, scan.y), enemy.position) <= scan.radius + slack for scan in scans)
            if not (near or scanned or enemy.stats.revealed):
                assert not enemy.seen[1] and not enemy.exposed[1]
                hidden += 1
    assert hidden > 100


def test_the_same_seed_and_commands_give_the_same_game_whatever_the_steps_and_queries():
    def play(pieces, curious):
        game, chaos = chaotic(1)
        for _ in range(40):
            for _ in range(10):
                chaos.command()
            for loops in pieces:
                game.step(loops)
                if curious:
                    queries.pathing(game, (5, 5), (50, 40))
                    queries.placeholders(game, 1)
        table = game.memory["units"][: game.world.slot_count]
        return [table[field].copy() for field in ("tag", "x", "y", "health", "energy", "order_count")]

    for whole, cut in zip(play([24], curious=False), play([1, 7, 3, 13], curious=True), strict=True):
        np.testing.assert_array_equal(whole, cut)


def test_no_kernel_indexes_out_of_bounds():
    """The kernels are compiled anew with numba's checks, which a user's are not."""
    command = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "random_commands"]
    run = subprocess.run(command, env={**os.environ, "NUMBA_BOUNDSCHECK": "1"}, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def test_the_steering_kernel_gives_the_same_game_as_the_general_actions(monkeypatch):
    def play():
        game, chaos = chaotic(2)
        for _ in range(60):
            for _ in range(20):
                chaos.command()
            game.step(8)
        return [(unit.tag, unit.position, unit.health, order_names(unit)) for unit in game.roster.by_tag.values()]

    steered = play()
    monkeypatch.setattr(dispatch.Dispatch, "_steer", lambda *_: 0)
    assert play() == steered
