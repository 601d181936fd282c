from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from carl_sc2.dataset.catalog import NUMBER
from carl_sc2.dataset.columns import Columns
from carl_sc2.dataset.features import figures
from carl_sc2.dataset.parse import read_replay
from carl_sc2.dataset.record import STATS, Kind
from carl_sc2.dataset.replay.archive import Archive
from carl_sc2.dataset.replay.balance import balance_build, facts_of
from carl_sc2.dataset.replay.summary import read_summary
from carl_sc2.dataset.replay.tracker import read_tracker
from carl_sc2.gamedata.build_times import BUILD_TIMES, LADDER_BUILD, changed_times, gateway_time_factor
from carl_sc2.gamedata.patch_files import find_patch
from tests.dataset.replays import KEPT, mixed

EIGHT_WORKER_GAMES = ("a0ca5c746693", "0577070fa61b", "9ceb8ab0de3e")


def times_taken(record, name, first, last):
    starts, ends = (record.of_kind(kind) for kind in (Kind.STARTED, Kind.ENDED))
    starts, ends = (each["loop"][each["thing"] == NUMBER[name]] for each in (starts, ends))
    return (ends - starts)[(first < ends) & (ends < last)].tolist()


@pytest.mark.parametrize("patch_name", ["5.0.14", "5.0.15", "5.0.16"])
def test_the_history_of_build_times_agrees_with_the_patches_of_the_simulator(patch_name):
    patch, ladder = find_patch(patch_name), find_patch("5.0.14")
    trained = [
        (new.product, new.loops, ladder.production[key].loops)
        for key, new in patch.production.items()
        if new.method == "train"
    ]
    researched = [(name, new.loops, ladder.upgrades[name].loops) for name, new in patch.upgrades.items()]
    assert changed_times(patch.build) == {name: round(new) for name, new, old in trained + researched if new != old}
    assert gateway_time_factor(patch.build) == patch.rules.gateway_time_factor


def test_no_build_has_two_times_for_one_thing():
    for build in {row.from_build for row in BUILD_TIMES}:
        named = Counter(name for row in BUILD_TIMES if row.from_build <= build < row.before_build for name in row.names)
        assert max(named.values()) == 1 and named.keys() <= NUMBER.keys()


def test_units_that_left_one_structure_back_to_back_in_2021_are_their_build_time_apart(shared):
    lines = (line.split("\t") for line in (shared / "replays" / "index.tsv").read_text().splitlines())
    files = [file for file, _, build, _, races, *_ in lines if build == "84643" and "P" in races and "corpus" in file]
    gaps = {name: Counter() for name in ("Stalker", "Sentry", "VoidRay", "Observer")}
    for file in files[:25]:
        tracker, last = read_tracker(Archive((shared / "replays" / file).read_bytes())), {}
        for loop, name, maker in zip(
            *(tracker.events["born"][key] for key in ("loop", "name", "creator_index")), strict=True
        ):
            if tracker.names[name] in gaps and maker in last:
                gaps[tracker.names[name]][loop - last[maker]] += 1
            last[maker] = loop
    for name, counts in gaps.items():
        assert counts.most_common(1)[0][0] == pytest.approx(facts_of(84643)["loops"][NUMBER[name]], abs=1)


def test_on_5_0_16_a_gateway_is_quicker_once_warp_gate_is_researched(shared):
    _, (_, protoss) = read_replay(shared / "faults" / "patch_5_0_16.SC2Replay")
    researched = 6806
    assert max(times_taken(protoss, "Stalker", 0, researched)) == 608
    assert max(times_taken(protoss, "Stalker", 7500, 9400)) == round(0.6 * 608)


def test_a_ladder_map_and_a_start_with_twelve_workers_overrule_the_build(shared):
    archive = Archive(mixed(shared, KEPT[0]).read_bytes())
    summary, tracker = read_summary(archive), read_tracker(archive)
    assert balance_build(replace(summary, base_build=75689), tracker) == 75689
    assert balance_build(replace(summary, base_build=75689, map_name="Pylon AIE"), tracker) == LADDER_BUILD
    assert changed_times(balance_build(replace(summary, base_build=99000), tracker)) == changed_times(96883)


@pytest.mark.parametrize("game", EIGHT_WORKER_GAMES)
def test_the_supply_room_of_an_eight_worker_game_is_what_the_game_reported(shared, game):
    for record in read_replay(mixed(shared, game))[1]:
        early = record.stat_loops < 6000
        room = figures(record, record.stat_loops[early], Columns(["supply_room_now"]))[:, 0]
        reported = (record.stats[:, STATS.index("supply_cap")] - record.stats[:, STATS.index("supply_used")])[early]
        assert room[0] == reported[0]
        assert np.median(room - reported) == 0
