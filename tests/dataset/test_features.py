import hashlib
from dataclasses import replace

import numpy as np
import pytest

from carl_sc2.dataset.catalog import ACTIONS, LONGEST_BUILD_LOOPS, NUMBER, THINGS
from carl_sc2.dataset.columns import (
    ALL,
    BUILD,
    COLUMNS,
    FEATURE_VERSION,
    PAPER_BUILD,
    PAPER_WIN,
    SCOUTING,
    WIN,
    WIN_IN_REPLAYS,
    Columns,
)
from carl_sc2.dataset.features import Follower, features, figures
from carl_sc2.dataset.planes import planes
from carl_sc2.dataset.record import EVENT, STATS, Kind, PlayerRecord
from carl_sc2.dataset.replay.archive import Archive
from carl_sc2.dataset.replay.records import read_records
from carl_sc2.dataset.replay.scan import LOOP
from carl_sc2.dataset.replay.tracker import read_tracker
from carl_sc2.dataset.sample import paper_loops, paper_rows, start_rows, win_loops
from carl_sc2.gamedata.units import Race
from tests.dataset.replays import KEPT, mixed


def record_of(*events, loops=9000, observed=False, **stats):
    rows = np.array([(loop, kind, NUMBER[name], *(place or (0, 0))) for loop, kind, name, *place in events], EVENT)
    report = np.array([[stats.get(name, 0) for name in STATS]], np.int32)
    return PlayerRecord(Race.TERRAN, Race.ZERG, 0, (30, 30), loops, observed, np.zeros(1, np.int32), report, rows)


def figure(record, name, loops, starts=None):
    return figures(record, loops, Columns([name]), starts).ravel().tolist()


def test_a_change_of_columns_or_labels_needs_a_new_feature_version():
    def digest(names):
        described = [(name, COLUMNS[name].cap, COLUMNS[name].signed) for name in names]
        return hashlib.sha256(repr((described, list(ACTIONS.values()))).encode()).hexdigest()[:12]

    added = [*SCOUTING.names, "idle_upgraders", "supply_free_now", "supply_free_soon"]
    released = [name for name in COLUMNS if name not in added]
    assert (FEATURE_VERSION, digest(released), digest(added)) == (1, "82c591b73c3b", "97c664b0b2c7")


def test_cutting_a_game_short_changes_no_earlier_input(replay):
    assert_cut_changes_no_earlier_input(replay, 7001)


@pytest.mark.parametrize("name", KEPT[:3])
def test_nor_does_it_in_real_games_with_their_morphs_and_cancellations(shared, name):
    for cut in (7001, 11_520):
        assert_cut_changes_no_earlier_input(mixed(shared, name).read_bytes(), cut)


def assert_cut_changes_no_earlier_input(replay, cut):
    tracker = read_tracker(Archive(replay))
    wholes = read_records(tracker, int(tracker.rows[-1, LOOP]))
    shorts = read_records(replace(tracker, rows=tracker.rows[tracker.rows[:, LOOP] <= cut]), cut)
    loops, safe = np.arange(0, cut + 1, 37), cut - LONGEST_BUILD_LOOPS
    for whole, short, other_whole, other_short in zip(wholes, shorts, wholes[::-1], shorts[::-1], strict=True):
        for columns in (WIN, WIN_IN_REPLAYS, PAPER_WIN, SCOUTING):
            assert np.array_equal(features(whole, loops, columns), features(short, loops, columns))
        assert np.array_equal(planes(whole, loops[-40:]), planes(short, loops[-40:]))
        same = (features(whole, loops, ALL) == features(short, loops, ALL)).all(axis=1)
        assert same[loops <= safe].all()
        for rows, all_rows in (
            (start_rows(short), start_rows(whole)),
            (paper_rows(short, other_short), paper_rows(whole, other_whole)),
        ):
            count = len(rows.loops)
            assert safe - 500 < rows.loops[-1] < safe
            assert np.array_equal([rows.loops, rows.labels], [all_rows.loops[:count], all_rows.labels[:count]])
    late = [features(record, [cut], BUILD) for record in (*wholes, *shorts)]
    assert not np.array_equal(late[:2], late[2:])  # The leak that the win model is kept from is real.


def test_a_rows_own_label_is_not_among_its_inputs(games):
    for view in games[1].views:
        record, rows = view.record, start_rows(view.record)
        started = np.flatnonzero(record.events["kind"] == Kind.STARTED)
        for row in range(0, len(rows.loops), 9):
            earlier = record.events["loop"] <= rows.loops[row]
            earlier[started] = np.arange(len(started)) < row
            past, at = replace(record, events=record.events[earlier]), slice(row, row + 1)
            assert np.array_equal(*(features(each, rows.loops[at], ALL, rows.starts[at]) for each in (record, past)))


def test_features_lie_in_the_unit_range_and_a_matchups_columns_are_all_that_vary(games):
    for record in (view.record for game in games for view in game.views):
        rows = features(record, win_loops(record), ALL)
        assert 0 <= rows.min() < rows.max() <= 1
        used = {name for name, column in zip(ALL.names, rows.T, strict=True) if column.any()}
        assert len(used) > 100 and used <= set(ALL.of_matchup(record.race, record.enemy_race).names)


def test_one_row_or_a_few_columns_equal_that_part_of_the_whole(games):
    record, loops = games[2].views[0].record, [9000, 160, 9000, 4321]
    whole, some = features(record, loops, ALL), Columns(ALL.names[::-7])
    assert np.allclose(np.vstack([features(record, [loop], ALL) for loop in loops]), whole, atol=1e-6)
    assert np.array_equal(features(record, loops, some), whole[:, ::-7])
    assert features(record, [], ALL).shape == (0, len(ALL))


def test_following_a_growing_record_gives_the_rows_of_the_whole_and_forgets_what_is_done(games):
    for record in (view.record for view in games[1].views):
        follower, loops, rows, pending = Follower(record, ALL), np.arange(0, record.loops, 53), [], []
        for some in np.array_split(loops, len(loops) // 2):
            known = replace(record, events=record.events[record.events["loop"] <= some[-1]])
            rows.append(follower.figures(known, some))
            pending.append(len(follower._counters._pending))
        assert np.array_equal(np.vstack(rows), figures(record, loops, ALL))
        assert max(pending) < len(record.events) / 2


def test_supply_and_idle_makers_are_counted_from_what_is_owned_and_queued():
    owned = ["CommandCenter", "Barracks", "Barracks", "BarracksReactor", "SCV", "SCV", "Marauder"]
    record = record_of(
        *((1, Kind.APPEARED, name) for name in owned),
        *((8, Kind.STARTED, name) for name in ("Marine", "SupplyDepot", "OrbitalCommand")),
        (20, Kind.LOST, "SCV"),
    )
    assert figure(record, "supply_used_now", [7, 8, 20]) == [4, 5, 4]
    assert figure(record, "supply_room_soon", [8])[0] - figure(record, "supply_room_now", [8])[0] == 8
    assert figure(record, "idle_barracks", [7, 8]) == [3, 2]
    assert figure(record, "idle_bases", [7, 8]) == [1, 0]
    assert figure(record, "lost_workers", [19, 20]) == [0, 1]
    assert figure(record, "loops_since_loss", [20, 50]) == [0, 30]
    assert figure(record, "loss_burst", [19, 115, 116]) == [0, 1, 0]


def test_the_papers_vector_has_its_seven_groups_in_order():
    names = ["loop", "minerals", "alert_nuke", "upgrade_Stimpack", "research_Stimpack", "own_Marine", "seen_Marine"]
    assert sorted(names, key=PAPER_BUILD.names.index) == names
    assert "research_Stimpack" not in PAPER_WIN.names


def test_counts_and_fights_are_in_their_own_units():
    record = record_of(
        *[(10, Kind.APPEARED, "Marine")] * 3,
        (100, Kind.LOST, "Marine", 40, 40),
        (100, Kind.KILLED, "Roach", 150, 150),
        minerals=2500,
        supply_used=20,
        supply_cap=16,
    )
    assert figure(record, "own_Marine", [9, 10, 100]) == [0, 3, 2]
    assert figure(record, "own_army_value", [100]) == [100]
    assert figure(record, "lost_at_home_480", [99, 100, 579, 580]) == [0, 50, 50, 0]
    assert figure(record, "killed_away_1440", [600]) == [100]
    assert features(record, [0], Columns(["minerals", "supply_left"])).ravel() == pytest.approx([0.5, 0.4])


def test_the_queue_and_the_budget_follow_starts():
    record = record_of(
        (8, Kind.STARTED, "Marine"), (8, Kind.STARTED, "Marauder"), (408, Kind.ENDED, "Marine"), minerals=200
    )
    assert figure(record, "queue_Marine", [7, 8, 408]) == [0, 1, 0]
    assert figure(record, "minerals_now", [7, 7, 7], starts=[0, 1, 2]) == [200, 150, 50]
    assert figure(record, "last_Marine", [7, 7, 7], starts=[0, 1, 2]) == [0, 1, 0]
    assert figure(record, "waited_Marine", [7, 108]) == [4480, 100]
    assert figure(record, "due_Marine", [7, 108, 407, 408]) == [448, 300, 1, 448]
    assert figure(record, "done_Marine", [407, 408, 500]) == [448, 0, 92]
    assert figure(record, "recent_Marauder", [679, 680]) == [1, 0]


def test_the_papers_rows_are_the_grid_and_either_players_commands():
    own = record_of((17, Kind.STARTED, "SCV"), (24, Kind.STARTED, "Marine"), (97, Kind.STARTED, "Stimpack"))
    other = record_of((41, Kind.STARTED, "Drone"))
    rows = paper_rows(own, other)
    named = [(loop, ACTIONS[Race.TERRAN][label]) for loop, label in zip(rows.loops.tolist(), rows.labels, strict=True)]
    assert named[:5] == [(0, "Nothing"), (16, "SCV"), (40, "Nothing"), (96, "Stimpack"), (192, "Nothing")]
    assert rows.loops[-1] <= 9000 - LONGEST_BUILD_LOOPS < 8900 < paper_loops(own, other)[-1]


def test_observed_games_are_labelled_by_commands_to_their_end():
    record = record_of((17, Kind.STARTED, "SCV"), (8990, Kind.ORDERED, "Marine"), observed=True)
    rows = paper_rows(record, None)
    assert rows.loops[rows.labels > 0].tolist() == [8984]


def test_each_race_has_actions_of_all_four_groups():
    for names in ACTIONS.values():
        assert {str(THINGS[NUMBER[name]].verb) for name in names[1:]} == {"Build", "Train", "Research", "Morph"}


def test_free_supply_counts_supply_drops_and_an_overlord_in_its_cocoon():
    dropped = record_of((0, Kind.APPEARED, "SupplyDepot"), (50, Kind.APPEARED, "SupplyDepot"), supply_cap=16)
    assert figure(dropped, "supply_free_now", [10, 60]) == [16, 24]
    events = (0, Kind.APPEARED, "Overlord"), (50, Kind.GONE, "Overlord"), (50, Kind.STARTED, "Overseer")
    morphing = replace(record_of(*events, supply_cap=8), race=Race.ZERG)
    assert figure(morphing, "supply_free_now", [10, 60]) == figure(morphing, "supply_free_soon", [10, 60]) == [8, 8]
    assert figure(morphing, "supply_room_now", [10, 60]) == [8, 0]  # As the networks of 0.1.0 learned it.


def test_a_forge_is_an_upgrader():
    events = (1, Kind.APPEARED, "Forge"), (8, Kind.STARTED, "ProtossGroundWeaponsLevel1")
    record = replace(record_of(*events, (20, Kind.STARTED, "ProtossGroundArmorsLevel1")), race=Race.PROTOSS)
    assert figure(record, "idle_upgraders", [7, 8, 20]) == [1, 0, 0]
