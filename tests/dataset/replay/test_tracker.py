import random
from collections import Counter

from benchmarks.decoder_oracle import compare
from carl_sc2.dataset.replay.records import read_records
from carl_sc2.dataset.replay.tracker import STREAM, decode
from carl_sc2.dataset.skips import Reason, UnusableError
from tests.dataset.replays import stream_of


def test_events_equal_s2protocols_in_every_build_of_a_mixed_folder(shared):
    small = [path for path in (shared / "replays" / "mixed").iterdir() if path.stat().st_size < 120_000]
    outcomes = Counter(compare(path)[0] for path in small)
    assert "DIFFERENT" not in outcomes
    assert outcomes["equal"] >= 20
    assert outcomes["equal, in a build that s2protocol lacks"] >= 10


def test_fields_and_events_that_a_later_build_adds_are_passed_over():
    head = b"\x03\x00\x09\x0e"  # Seven loops on.
    nested = b"\x05\x04\x00\x00\x04\x06\x01\x07abcd\x02\x02\x04hi"
    done = head + b"\x09\x0e\x05\x06\x00\x09\x0a\x02\x09\x02\x28" + nested
    unknown = head + b"\x09\x50\x05\x02\x28" + nested
    done_events = decode(unknown + done).events["done"]
    assert [done_events[field].tolist() for field in ("loop", "index", "recycle")] == [[14], [5], [1]]


def test_fuzzed_streams_decode_or_are_called_damaged(replay):
    """The kernels check bounds, so a read past an array would come out of here as an IndexError."""
    stream, dice, outcomes = stream_of(replay, STREAM)[:40_000], random.Random(4), Counter()
    stream = stream[: stream.rindex(b"\x03\x00\x09")]
    for _ in range(2000):
        bent = bytearray(stream[: dice.choice([len(stream)] * 3 + [dice.randrange(1, 400)])])
        for _ in range(dice.randint(1, 3)):
            at = dice.randrange(len(bent))
            patch = dice.choice(
                [dice.randbytes(1), bytes([dice.randrange(10)]), b"\xfe" * 6 + b"\x7f", b"\x00\x02" * 40]
            )
            bent[at : at + dice.choice([1, 1, len(patch)])] = patch
        try:
            read_records(decode(bytes(bent)), 20_000)
            outcomes["read"] += 1
        except UnusableError as error:
            outcomes[error.reason] += 1
    assert outcomes["read"] > 20
    assert outcomes[Reason.DAMAGED] > 1000


def test_the_densest_stream_fits_the_outputs():
    assert len(decode(b"\x03\x00\x09\x00\x09\x50\x05\x00" * 10_000).rows) == 10_000
