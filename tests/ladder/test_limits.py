"""Zips that would take more memory, disk or time than a check may."""

import struct
import tracemalloc
import zipfile

import pytest

from carl_sc2.arena.external import ladder_bots
from carl_sc2.arena.external.ladder_bots import MIB, unpack
from carl_sc2.common.errors import InputError
from carl_sc2.ladder import zip_imports
from carl_sc2.ladder.check import check

DEFLATE = zipfile.ZIP_DEFLATED
PACKED_SIZE, UNPACKED_SIZE = 20, 24


def claiming(path, field, size):
    """The index gives this size for the last file."""
    data = bytearray(path.read_bytes())
    struct.pack_into("<I", data, data.rfind(b"PK\1\2") + field, size)
    path.write_bytes(data)
    return path


def told(path, fatal):
    return " ".join(each.problem for each in check(path, None).findings if each.fatal == fatal)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda make: claiming(make({"run.py": "", "x": ""}), UNPACKED_SIZE, 1200 * MIB), "over the limit of 512 MiB"),
        (lambda make: claiming(make({"run.py": ""}), PACKED_SIZE, MIB), "overlap"),
        (lambda make: make({"run.py": ""}, method=zipfile.ZIP_BZIP2), "Deflate"),
        (lambda make: make({"run.py": "", "a/" * 40 + "b": ""}), "over 32 folders"),
        (lambda make: make({f"{number}/" + "a/" * 30 + "b": "" for number in range(1700)}), "over 50,000 files"),
        (lambda make: make({f"{number}{'a' * 60_000}": "" for number in range(150)}), "8 MiB of names"),
    ],
)
def test_a_zip_past_a_limit_is_refused_before_anything_is_unpacked(zip_of, run_carl, tmp_path, make, words):
    path = make(zip_of)
    assert words in run_carl("ladder", "check", path, "--no-play").error
    with pytest.raises(InputError, match=words):
        unpack(path, tmp_path / "unpacked")
    assert not (tmp_path / "unpacked").exists()


def test_a_large_file_is_searched_in_pieces_and_never_unpacked(zip_of, monkeypatch):
    monkeypatch.setenv("AIARENA_TOKEN", "0123456789abcdef")
    monkeypatch.delattr(zipfile.ZipFile, "extractall")
    path = zip_of({"run.py": "", "big.bin": bytes(40 * MIB - 8) + b"0123456789abcdef"}, method=DEFLATE)
    tracemalloc.start()
    try:
        assert told(path, fatal=True) == "Your AI Arena token is in big.bin."
        with pytest.raises(InputError, match="Bad CRC"):
            check(claiming(path, UNPACKED_SIZE, 10), None)
        assert tracemalloc.get_traced_memory()[1] < 10 * MIB
    finally:
        tracemalloc.stop()


def test_a_larger_zip_may_unpack_to_more(zip_of):
    members = zipfile.ZipFile(claiming(zip_of({"run.py": ""}), UNPACKED_SIZE, 1200 * MIB)).infolist()
    ladder_bots.check_members(members, 120 * MIB, "it")
    with pytest.raises(InputError, match="limit of 1,190 MiB"):
        ladder_bots.check_members(members, 119 * MIB, "it")


def test_source_past_its_limits_is_not_parsed(zip_of):
    assert "run.py were not checked" in told(zip_of({"run.py": b"1\n" * MIB}, method=DEFLATE), fatal=False)
    files = {"run.py": "".join(f"import m{number}\n" for number in range(40))}
    files |= {f"m{number}.py": b"#" * 500_000 for number in range(40)}
    assert "over 16 MiB of source" in told(zip_of(files, method=DEFLATE), fatal=True)


def test_source_that_takes_too_long_to_read_fails(zip_of, monkeypatch):
    monkeypatch.setattr(zip_imports, "MOST_SECONDS", 0.001)
    assert "could not be read within" in told(zip_of({"run.py": b"1\n" * 200_000}), fatal=True)


def test_deeply_nested_source_is_read_or_reported(zip_of):
    assert "imports numba" in told(zip_of({"run.py": f"if {'a.' * 900}b: import numba"}), fatal=True)
    findings = check(zip_of({"run.py": "-" * 100_000 + "1", "carl-ladder.json": "[" * 100_000}), None).findings
    assert ["run.py" in each.problem for each in findings] == [True]
