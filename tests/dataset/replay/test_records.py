from collections import Counter
from dataclasses import replace

import numpy as np

from carl_sc2.dataset.catalog import NUMBER, THINGS
from carl_sc2.dataset.columns import Columns
from carl_sc2.dataset.features import figures
from carl_sc2.dataset.record import CONTACT_RANGE, STATS, Kind
from carl_sc2.dataset.replay.archive import Archive
from carl_sc2.dataset.replay.records import read_records
from carl_sc2.dataset.replay.scan import LOOP
from carl_sc2.dataset.replay.tracker import read_tracker
from carl_sc2.dataset.sample import win_loops
from carl_sc2.gamedata.units import Race
from tests.dataset.made_up import LOOPS
from tests.dataset.replays import KEPT, mixed


def starts(record, name):
    events = record.of_kind(Kind.STARTED)
    return events["loop"][events["thing"] == NUMBER[name]].tolist()


def test_workers_followed_through_births_morphs_and_deaths_equal_the_games_own_count(real_games):
    columns = Columns(["own_SCV", "own_Probe", "own_Drone"])
    for record in (view.record for game in real_games for view in game.views):
        followed = figures(record, record.stat_loops, columns).sum(axis=1)
        gap = np.abs(followed - record.stats[:, STATS.index("workers")])
        assert (gap == 0).mean() > 0.95
        assert gap.max() <= 2


def test_starts_are_dated_to_the_loop_that_the_live_game_showed(shared):
    """The loops are from the progress of orders in observations/ladder-game."""
    tracker = read_tracker(Archive((shared / "observations/ladder-game/game.SC2Replay").read_bytes()))
    record = read_records(tracker, 15232)[1]
    assert starts(record, "Marine")[:4] == [2729, 2733, 3133, 3173]
    assert starts(record, "VikingFighter") == [4757]
    assert starts(record, "SupplyDepot")[:2] == [338, 2469]


def test_zerglings_start_once_a_pair_at_the_loop_their_egg_was_laid(shared, real_games):
    tracker = read_tracker(Archive(mixed(shared, KEPT[1]).read_bytes()))
    born, changed = tracker.events["born"], tracker.events["type_changed"]
    record = real_games[1].views[1].record
    hatched = (born["name"] == tracker.names.index("Zergling")) & (born["loop"] <= record.loops)
    assert 2 * len(starts(record, "Zergling")) == hatched.sum() > 20
    assert set(starts(record, "Zergling")) <= set(changed["loop"][changed["name"] == tracker.names.index("Egg")])


def test_one_players_kills_are_among_the_others_losses(games):
    for game in games:
        for view in game.views:
            killed = Counter(view.record.of_kind(Kind.KILLED)[["loop", "thing"]].tolist())
            lost = Counter(game.opponent(view).of_kind(Kind.LOST)[["loop", "thing"]].tolist())
            assert not killed - lost
            assert killed.total() > 0.9 * lost.total()


def test_in_real_games_nothing_is_known_of_the_enemy_away_from_the_players_own_units(real_games):
    for record in (view.record for game in real_games for view in game.views):
        own, enemy = record.of_kind(Kind.OWN_FIGHTING), record.of_kind(Kind.ENEMY_FIGHTING)
        assert len(enemy) > 0
        gaps = np.hypot(*(enemy[axis].astype(int)[:, None] - own[axis] for axis in "xy"))
        assert ((gaps <= CONTACT_RANGE) & (enemy["loop"][:, None] == own["loop"])).any(axis=1).all()
        met = record.of_kind(Kind.MET)
        assert met["loop"].min() > 900
        assert {THINGS[thing].race for thing in met["thing"]} == {record.enemy_race}


def test_a_random_opponents_race_is_unknown_until_first_contact(replay):
    first, second = read_records(read_tracker(Archive(replay)), LOOPS, chose_random=(False, True))
    against = Columns(["against_terran"])
    assert (first.enemy_race, second.enemy_race_loop) == (Race.TERRAN, 0)
    assert figures(first, [first.enemy_race_loop - 1, first.enemy_race_loop], against).ravel().tolist() == [0, 1]
    assert first.enemy_race_loop > 900


def test_no_row_comes_after_the_loser_has_left_however_long_the_replay_runs_on(replay):
    tracker = read_tracker(Archive(replay))
    assert [record.loops for record in read_records(tracker, 30_000)] == [tracker.rows[-1, LOOP]] * 2
    left_on_the_beat = replace(tracker, rows=tracker.rows[tracker.rows[:, LOOP] <= 11_840])
    assert win_loops(read_records(left_on_the_beat, 30_000)[0])[-1] == 11_840
