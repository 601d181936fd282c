import copy
from collections import Counter

import numpy as np
import pytest
from s2clientprotocol import common_pb2, raw_pb2
from s2clientprotocol import sc2api_pb2 as api

from benchmarks.live_against_replay import by_block, gaps, ladder_game, messages, simulated_game
from carl_sc2.dataset.catalog import THINGS
from carl_sc2.dataset.columns import ALL, Columns
from carl_sc2.dataset.features import features, figures
from carl_sc2.dataset.live.observer import Observer
from carl_sc2.dataset.record import Kind
from carl_sc2.dataset.replay.archive import Archive
from carl_sc2.dataset.replay.tracker import read_tracker
from carl_sc2.dataset.sample import starts_complete_until
from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.units import UNITS, Race


def unit(tag, name, x=30, y=30, *, enemy=False, orders=(), **fields):
    return raw_pb2.Unit(
        **{"display_type": raw_pb2.Visible, "build_progress": 1, "health": 100, **fields},
        tag=tag,
        unit_type=UNITS[name].id,
        radius=UNITS[name].radius,
        alliance=raw_pb2.Enemy if enemy else raw_pb2.Self,
        pos=common_pb2.Point(x=x, y=y),
        orders=[raw_pb2.UnitOrder(ability_id=ABILITIES[ability].id, progress=done) for ability, done in orders],
    )


class Watcher:
    def __init__(self, hall="CommandCenter", enemy_race=common_pb2.Zerg):
        players = [api.PlayerInfo(player_id=1), api.PlayerInfo(player_id=2, race_requested=enemy_race)]
        self.observer, self.hall = Observer(api.ResponseGameInfo(player_info=players)), unit(1, hall)

    def see(self, loop, *units, dead=(), workers=0, commands=()):
        response = api.ResponseObservation()
        observation = response.observation
        observation.game_loop, observation.player_common.player_id = loop, 1
        observation.player_common.food_workers = workers
        observation.raw_data.units.extend([self.hall, *units])
        observation.raw_data.event.dead_units.extend(dead)
        for ability, tag in commands:
            command = response.actions.add().action_raw.unit_command
            command.ability_id = ABILITIES[ability].id
            command.unit_tags.append(tag)
        self.observer.observe(response)

    def now(self, *names):
        record = self.observer.record()
        return figures(record, [record.loops], Columns(names))[0].tolist()

    def events(self, kind):
        return [(loop, THINGS[thing].name) for loop, _, thing, *_ in self.observer.record().of_kind(kind).tolist()]


def test_a_real_games_observations_agree_with_its_replay(shared):
    """The capture has a frame every 304 loops and the replay a report every 160, so the economy lags a little."""
    shares = by_block(gaps([ladder_game(shared / "observations/ladder-game")]))
    assert max(shares[block] for block in ("frame", "own", "placed", "queue", "due", "waited")) < 0.015
    assert max(shares[block] for block in ("resources", "lost", "recent")) < 0.05


def test_the_real_games_economy_is_its_replays_wherever_both_tell_of_the_same_loop(shared):
    live, replayed, _ = ladder_game(shared / "observations/ladder-game")
    both, ours, theirs = np.intersect1d(live.stat_loops, replayed.stat_loops, return_indices=True)
    assert len(both) == 6
    assert np.array_equal(live.stats[ours], replayed.stats[theirs])


def test_the_real_game_misses_only_kills_and_starts_that_no_frame_shows(shared):
    folder = shared / "observations/ladder-game"
    live, replayed, frames = ladder_game(folder)
    responses = map(api.ResponseObservation.FromString, messages(folder / "observations.pb.gz"))
    shown = [each.tag % 2**32 for response in responses for each in response.observation.raw_data.units]
    died = read_tracker(Archive((folder / "game.SC2Replay").read_bytes())).events["died"]
    unseen = died["loop"][~np.isin(died["index"] << 18 | died["recycle"], shown)]
    kills = replayed.of_kind(Kind.KILLED)
    assert Counter(live.of_kind(Kind.KILLED)["thing"]) == Counter(kills["thing"][~np.isin(kills["loop"], unseen)])

    starts = [record.of_kind(Kind.STARTED)[["loop", "thing"]].tolist() for record in (live, replayed)]
    ours, theirs = (
        Counter(thing for loop, thing in each if loop <= starts_complete_until(replayed)) for each in starts
    )
    between_frames = Counter(
        thing for loop, thing in starts[1] if not ((loop <= frames) & (frames < loop + THINGS[thing].loops)).any()
    )
    assert ours + between_frames == theirs


def test_a_worker_in_a_refinery_or_a_marine_in_a_medivac_is_not_lost():
    watcher = Watcher()
    watcher.see(0, unit(2, "SCV"), unit(3, "SCV"), unit(4, "Marine"), unit(5, "Medivac"), workers=2)
    watcher.see(16, unit(5, "Medivac", cargo_space_taken=1, passengers=[{"tag": 4}]), workers=2)
    assert watcher.now("own_SCV", "own_Marine", "lost_SCV") == [2, 1, 0]
    watcher.see(20, dead=[3, 5], workers=1)
    watcher.see(32, unit(2, "SCV"), workers=1)
    assert watcher.now("own_SCV", "lost_SCV", "lost_Marine", "lost_Medivac") == [1, 1, 1, 1]


def test_drones_templar_and_eggs_that_become_something_are_not_lost():
    zerg = Watcher("Hatchery")
    zerg.see(0, unit(2, "Drone", 40, 40), unit(3, "Larva"), workers=1)
    zerg.see(
        16,
        unit(4, "SpawningPool", 40, 40, build_progress=0.005),
        unit(3, "Egg", orders=[("LARVATRAIN_ZERGLING", 0.02)]),
    )
    zerg.see(
        400, unit(4, "SpawningPool", 40, 40, build_progress=0.4), unit(5, "Zergling"), unit(6, "Zergling"), dead=[3]
    )
    zerg.see(416, unit(4, "SpawningPool", 40, 40, build_progress=0.4), unit(5, "BanelingCocoon"), unit(6, "Zergling"))
    assert zerg.events(Kind.STARTED) == [(8, "Zergling"), (11, "SpawningPool"), (416, "Baneling")]
    assert zerg.now("own_Drone", "own_Zergling", "own_Egg", "placed_SpawningPool", "queue_Zergling") == [0, 1, 1, 1, 0]
    protoss = Watcher("Nexus")
    protoss.see(0, unit(2, "HighTemplar"), unit(3, "DarkTemplar"), unit(9, "Phoenix", is_hallucination=True))
    protoss.see(16, unit(4, "Archon", build_progress=0.05), dead=[2, 3, 9])
    assert protoss.events(Kind.LOST) == zerg.events(Kind.LOST) == []


def test_only_orders_with_progress_have_started():
    watcher, marine = Watcher(), "BARRACKSTRAIN_MARINE"
    watcher.see(0, unit(2, "Barracks", orders=[(marine, 0)]))
    watcher.see(400, unit(2, "Barracks", orders=[(marine, 0.98), (marine, 0.5), (marine, 0)]))
    watcher.see(416, unit(2, "Barracks", orders=[(marine, 0.54), (marine, 0.02)]))
    assert watcher.events(Kind.STARTED) == [(8, "Marine"), (200, "Marine"), (408, "Marine")]
    assert watcher.now("queue_Marine") == [2]


def test_generic_commands_are_labelled_by_the_unit_that_got_them():
    watcher = Watcher()
    watcher.see(0, unit(2, "Factory"))
    watcher.see(16, unit(2, "Factory"), commands=[("ATTACK", 2), ("BUILD_REACTOR", 2), ("COMMANDCENTERTRAIN_SCV", 1)])
    assert watcher.events(Kind.ORDERED) == [(1, "FactoryReactor"), (1, "SCV")]


def test_a_random_enemy_is_unknown_until_seen_and_earlier_rows_never_change():
    watcher = Watcher(enemy_race=common_pb2.Random)
    watcher.see(0)
    watcher.see(160)
    early = features(watcher.observer.record(), [0, 160], ALL)
    assert watcher.observer.record().enemy_race is Race.NEUTRAL
    watcher.see(176, unit(7, "Zealot", enemy=True), unit(8, "Barracks", build_progress=0.9))
    assert watcher.now("against_protoss", "seen_Zealot", "killed_Zealot") == [1, 1, 0]
    watcher.see(192, dead=[7])
    assert watcher.now("seen_Zealot", "killed_Zealot") == [0, 1]
    assert np.array_equal(features(watcher.observer.record(), [0, 160], ALL), early)


@pytest.mark.parametrize("odd", [raw_pb2.Unit(tag=9, unit_type=99_999, alliance=raw_pb2.Self), unit(0, "Barracks")])
def test_unknown_types_placeholders_and_the_closing_stub_are_passed_over(odd):
    watcher = Watcher()
    watcher.see(0, odd)
    watcher.see(2**32 - 1)
    assert watcher.observer.record().events["kind"].tolist() == [Kind.HAS_SIGHT, Kind.APPEARED]
    assert watcher.observer.record().loops == 0


@pytest.mark.parametrize("races", [(Race.TERRAN, Race.ZERG), (Race.PROTOSS, Race.ZERG)])
def test_simulator_games_agree_with_their_tracker_events(races):
    shares = by_block(gaps(simulated_game(races, seed=0, loops=11_000)))
    assert max(shares[block] for block in ("resources", "trends", "upgrade", "own", "placed", "lost")) < 0.02
    assert shares["killed"] < 0.05
    assert max(shares[block] for block in ("queue", "recent", "waited")) < 0.05


def test_a_loss_is_placed_where_the_unit_was_last_seen_in_a_copy_too():
    watcher = Watcher()
    watcher.see(0, unit(2, "Marine", 10, 10))
    watcher.see(16, unit(2, "Marine", 70, 90))
    for each in (copy.deepcopy(watcher), watcher):
        each.see(32, dead=[2])
        assert each.observer.record().of_kind(Kind.LOST)[["x", "y"]].tolist() == [(70, 90)]
