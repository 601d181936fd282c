import csv
import io
import json
import random
import shutil
import tracemalloc
from collections import Counter
from pathlib import Path

import mpyq
import pytest
from sc2reader.decoders import BitPackedDecoder

from carl_sc2.common.errors import InputError
from carl_sc2.dataset.parse import parse_replay, read_replay
from carl_sc2.dataset.replay.archive import MOST_STREAM_BYTES, Archive
from carl_sc2.dataset.replay.scan import read_value
from carl_sc2.dataset.replay.summary import METADATA
from carl_sc2.dataset.replay.tracker import STREAM
from carl_sc2.dataset.skips import Reason, UnusableError
from carl_sc2.dataset.store import read_file_log
from tests.dataset.made_up import made_up_replay
from tests.dataset.replays import mixed, stream_of, with_stream

WIN, LOSS, TIE, UNDECIDED = 1, 2, 3, 0


def reason(data, **options):
    with pytest.raises(UnusableError) as refusal:
        parse_replay(data, "name", **options)
    return refusal.value.reason


def with_players(replay, *players):
    listed = [{"PlayerID": number, **player} for number, player in enumerate(players, 1)]
    return with_stream(
        replay, METADATA, b'{"Title": "a "quoted" name", "Players": %s}' % json.dumps(listed, indent=40).encode()
    )


def test_each_file_of_a_real_folder_is_used_or_skipped_for_its_true_reason(shared, mixed_dataset):
    found = {name: entry["reason"] for name, entry in read_file_log(mixed_dataset).items()}
    with (shared / "replays/index.tsv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["file"].startswith("mixed/")]
    expected = {}
    for row in rows:
        players, kind = len(row["races"].split(",")), row["kind"]
        expected[row["file"][-22:]] = (
            # Build 38996 is Legacy of the Void as released, though the index has it as older.
            "older expansion" if int(row["base_build"]) < 38996
            else "arcade" if kind == "arcade" or "TD" in row["map"]
            else "co-op" if kind == "coop" and not row["map"].endswith("LE")
            else "team game" if players > 2
            else "no tracker events" if row["has_tracker_events"] == "0"
            else "too short" if int(row["game_loops"]) <= 10_000
            else "no result" if row["results"] == "?,?"
            else "low APM" if row["file"] == "mixed/eca4fe2a4b2e.SC2Replay"
            else None
        )  # fmt: skip
    assert found == expected
    assert len(found) == 90


def test_races_and_winners_are_right_in_any_language(shared):
    game = parse_replay(mixed(shared, "aceff659ac9d").read_bytes(), "Portuguese")
    assert [(view.record.race.name, view.won) for view in game.views] == [("PROTOSS", True), ("ZERG", False)]
    summary, records = read_replay(mixed(shared, "116a6d027f33"))
    assert (summary.map_name.split()[0], [record.race.name for record in records]) == ("Яганната", ["TERRAN", "ZERG"])


def test_a_missing_mmr_is_not_a_low_one_unless_strict(replay):
    unplaced = with_players(replay, {"APM": 300, "MMR": -36400}, {"APM": 200, "MMR": 1001})
    assert [view.mmr for view in parse_replay(unplaced, "name").views] == [None, 1001]
    assert reason(unplaced, strict=True) is Reason.NO_MMR
    assert parse_replay(with_players(replay, *[{"APM": 11, "MMR": 1001}] * 2), "name", strict=True)
    assert reason(with_players(replay, {"APM": 300, "MMR": 1000}, {"APM": 200})) is Reason.LOW_MMR
    assert reason(with_players(replay, {"APM": 300}, {"APM": 10})) is Reason.LOW_APM


def test_results_from_either_players_copy():
    assert reason(made_up_replay("PvT", results=(TIE, TIE))) is Reason.TIE
    assert reason(made_up_replay("PvT", results=(UNDECIDED, UNDECIDED))) is Reason.NO_RESULT
    for copy in (made_up_replay("PvT", results=(UNDECIDED, LOSS)), made_up_replay("PvT", results=(WIN, UNDECIDED))):
        assert [view.won for view in parse_replay(copy, "name").views] == [True, False]


def test_a_real_replay_and_its_reduced_copy_have_one_id(shared, replay):
    name = next((shared / "replays/intact").iterdir()).name
    intact, reduced = ((shared / "replays" / folder / name).read_bytes() for folder in ("intact", "corpus"))
    assert intact != reduced
    assert parse_replay(intact, "a").id == parse_replay(reduced, "b").id != parse_replay(replay, "c").id


def test_a_copy_that_was_saved_early_has_the_games_id(replay):
    stream = stream_of(replay, STREAM)
    left_early = with_stream(replay, STREAM, stream[: stream.rindex(b"\x03\x00\x09\x00\x09\x00\x05", 0, -3000)])
    assert parse_replay(left_early, "a").id == parse_replay(replay, "b").id


def test_broken_files_are_named_as_what_they_are(replay):
    assert reason(b"") is Reason.EMPTY
    assert reason(b"<html>404 Not Found</html>" * 9) is Reason.FOREIGN
    assert reason(replay.replace(b"StarCraft II replay", b"Heroes of the Storm")) is Reason.FOREIGN
    assert {reason(replay[:end]) for end in (3, 20, 1030, 5000, len(replay) - 500)} == {Reason.CUT_OFF}
    assert reason(with_stream(replay, STREAM, stream_of(replay, STREAM))[:-40] + bytes(40)) is Reason.DAMAGED
    assert reason(with_stream(replay, "replay.details", b"\x00\x02" * 9000)) is Reason.DAMAGED
    assert reason(with_stream(replay, "replay.details", b"\x01" + b"\xfe" * 5 + b"\x7f")) is Reason.DAMAGED


def test_a_garbled_table_is_damage_and_not_an_absent_stream(replay):
    header = mpyq.MPQArchive(io.BytesIO(replay), listfile=False).header
    outcomes = Counter()
    for table in ("hash_table_offset", "block_table_offset"):
        for at in range(header["offset"] + header[table], header["offset"] + header[table] + 48):
            try:
                outcomes[parse_replay(replay[:at] + bytes([replay[at] ^ 0x5A]) + replay[at + 1 :], "name").id] += 1
            except UnusableError as error:
                outcomes[error.reason] += 1
    assert outcomes.pop(Reason.DAMAGED) > 80
    assert set(outcomes) <= {parse_replay(replay, "name").id, Reason.TOO_LARGE}


def test_a_stream_is_refused_before_it_unpacks_past_the_limit(replay):
    zeros = bytes(MOST_STREAM_BYTES + 1)
    honest, lying = with_stream(replay, STREAM, zeros), with_stream(replay, STREAM, zeros, stated_size=1000)
    tracemalloc.start()
    reasons = reason(honest), reason(lying)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert reasons == (Reason.TOO_LARGE, Reason.DAMAGED)
    assert peak < MOST_STREAM_BYTES / 8


def test_fuzzed_files_are_parsed_or_skipped(replay):
    dice, outcomes = random.Random(7), Counter()
    details = stream_of(replay, "replay.details")
    for round_ in range(400):
        bent = bytearray(details if round_ % 2 else replay)
        for _ in range(dice.randint(1, 4)):
            spots = [dice.randrange(130), dice.randrange(1024, 1100), -dice.randrange(1, 900)]
            bent[dice.choice(spots) % len(bent)] = dice.randrange(256)
        try:
            parse_replay(with_stream(replay, "replay.details", bytes(bent)) if round_ % 2 else bytes(bent), "name")
            outcomes["parsed"] += 1
        except UnusableError as error:
            outcomes[error.reason] += 1
    assert min(outcomes["parsed"], outcomes[Reason.DAMAGED]) > 30


def test_reading_one_replay_names_the_file_and_the_cause(tmp_path):
    (teams := tmp_path / "four.SC2Replay").write_bytes(made_up_replay("PvT", results=(WIN, LOSS) * 2))
    with pytest.raises(InputError, match=r"four.*team game"):
        read_replay(teams)
    with pytest.raises(InputError, match=r"gone\.SC2Replay.*No such file"):
        read_replay(tmp_path / "gone.SC2Replay")
    (tmp_path / "new").mkdir()
    for several in (tmp_path, shutil.make_archive(tmp_path / "pack", "zip", tmp_path / "new")):
        with pytest.raises(InputError, match="name one replay"):
            read_replay(Path(several))


def test_headers_and_details_of_every_build_decode_as_in_sc2reader(shared):
    def same(ours, theirs):
        if isinstance(theirs, dict):
            return ours.keys() == theirs.keys() and all(same(ours[tag], theirs[tag]) for tag in theirs)
        if isinstance(theirs, list):
            return len(ours) == len(theirs) and all(map(same, ours, theirs))
        return ours == theirs or (ours is None and len(theirs) == 4)  # A code of four letters is passed over.

    archives = [Archive(path.read_bytes()) for path in (shared / "replays/mixed").iterdir()]
    streams = [stream for each in archives for stream in (each.header, each.read("replay.details")) if stream]
    assert len(streams) > 170
    assert all(same(read_value(stream), BitPackedDecoder(stream).read_struct()) for stream in streams)


def test_details_that_end_early_are_damaged(replay):
    details = stream_of(replay, "replay.details")
    cuts = (details[:end] for end in range(1, len(details)))
    assert {reason(with_stream(replay, "replay.details", cut)) for cut in cuts} == {Reason.DAMAGED}
