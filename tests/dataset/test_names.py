"""Every unit and research that a game names is counted, left out on purpose, or reported."""

from collections import Counter

import pytest
from s2clientprotocol import raw_pb2

from carl_sc2.dataset.catalog import BY_UNIT_ID, BY_UNIT_NAME, NUMBER, is_known_unit, is_known_unit_id
from carl_sc2.dataset.filter import check_one_against_one
from carl_sc2.dataset.parse import read_replay
from carl_sc2.dataset.record import Kind
from carl_sc2.dataset.replay.archive import Archive
from carl_sc2.dataset.replay.records import read_records, unknown_names
from carl_sc2.dataset.replay.summary import read_summary
from carl_sc2.dataset.replay.tracker import STREAM, read_tracker
from carl_sc2.dataset.skips import Reason, UnusableError
from carl_sc2.formats.capture import read_capture
from tests.dataset.live.test_observer import Watcher, unit
from tests.dataset.made_up import event
from tests.dataset.replays import mixed, stream_of, with_stream


def count(records, kind, name):
    return sum(int((record.of_kind(kind)["thing"] == NUMBER[name]).sum()) for record in records)


def test_a_skinned_ghost_is_a_ghost_and_research_keeps_its_meaning_under_an_earlier_name(shared):
    _, records = read_replay(shared / "replays/corpus/15a02b94ff69.SC2Replay")
    assert count(records, Kind.STARTED, "Ghost") == 22
    _, records = read_replay(mixed(shared, "2429a724e8d3"))
    assert count(records, Kind.APPEARED, "EvolveMuscularAugments") == 1


def test_only_games_with_rules_of_their_own_name_what_the_catalogue_does_not_know(shared):
    outcomes = Counter()
    for path in [*(shared / "replays").rglob("*.SC2Replay"), shared / "faults/patch_5_0_16.SC2Replay"]:
        archive = Archive(path.read_bytes())
        if not archive.read(STREAM):
            continue
        tracker, summary = read_tracker(archive), read_summary(archive)
        unknown = [name for player in range(len(summary.players)) for name in unknown_names(tracker, player + 1)]
        outcomes[bool(unknown)] += 1
        if unknown:
            with pytest.raises(UnusableError) as refusal:
                check_one_against_one(summary)
                read_records(tracker, summary.loops)
            own_rules = [Reason.NOT_TWO_PLAYERS] if path.parent.name == "smac" else [Reason.ARCADE, Reason.CO_OP]
            assert refusal.value.reason in own_rules, (path.name, unknown)
    assert outcomes[False] > 3500 and outcomes[True] > 0


def test_each_type_that_the_game_calls_an_alias_counts_as_its_unit_by_name_and_by_id(shared):
    units = read_capture(shared / "maps/PylonAIE.xz").data.units
    aliases = [each for each in units if each.unit_alias in BY_UNIT_ID and each.name != "AdeptPhaseShift"]
    assert len(aliases) > 25
    for each in aliases:
        assert BY_UNIT_NAME[each.name] == BY_UNIT_ID[each.unit_id] == BY_UNIT_ID[each.unit_alias], each.name
    dummies = [each for each in units if each.name.endswith(("Escort", "Precursor", "RelayDummy", "BeaconArmy"))]
    assert len(dummies) >= 4 and all(is_known_unit(each.name) and is_known_unit_id(each.unit_id) for each in dummies)


def test_a_live_game_counts_skinned_ghosts_of_both_sides_and_reports_an_unknown_type():
    own, enemy, odd = unit(2, "Ghost"), unit(3, "Ghost", enemy=True), unit(4, "Marine")
    own.unit_type, enemy.unit_type, odd.unit_type = 144, 145, 99_999
    watcher = Watcher(enemy_race=1)
    watcher.see(0, own, enemy, odd, raw_pb2.Unit(tag=5, unit_type=143, alliance=raw_pb2.Self))
    assert watcher.now("own_Ghost", "seen_Ghost") == [1, 1]
    assert watcher.observer.record().unknown == ("unit type 99999",)


def test_an_unknown_unit_mode_or_research_is_reported_by_each_command(replay, tmp_path, run_carl):
    stream, names = stream_of(replay, STREAM), ["Goli<b", "Railguns", "SupplyDepotLaunchd"]
    stream += event(0, "type_changed", (1, 1, b"SupplyDepotLowered"))
    for known, name in zip((b"\x0cMarine", b"\x10Stimpack", b"\x24SupplyDepotLowered"), names, strict=True):
        assert known in stream
        stream = stream.replace(known, known[:1] + name.encode())
    (file := tmp_path / "new.SC2Replay").write_bytes(with_stream(replay, STREAM, stream))
    for command in (("build", file, "--out", tmp_path / "out"), ("info", tmp_path / "out")):
        assert run_carl("dataset", *command, "--json").json["unknown_names"] == dict.fromkeys(names, 1)
        assert "Goli<b (1 game), Railguns (1 game)" in run_carl("dataset", *command).out
    analyze = ("analyze", file, "--out", tmp_path / "page.html")
    assert run_carl(*analyze, "--json").json["unknown_names"] == names
    assert ", ".join(names) in run_carl(*analyze).out
    assert "Goli&lt;b, Railguns" in (tmp_path / "page.html").read_text(encoding="utf-8")
