from pathlib import Path

from carl_sc2.common.digests import (
    bytes_digest,
    file_digest,
    full_file_digest,
    short_digest,
    source_digest,
    text_digest,
)

ABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"
"""The example of the SHA-256 standard."""


def test_bytes_text_and_a_file_of_the_same_contents_have_one_digest(tmp_path: Path) -> None:
    (file := tmp_path / "abc").write_bytes(b"abc")
    assert bytes_digest(b"a", b"bc") == text_digest("abc") == full_file_digest(file) == ABC
    assert file_digest(file) == short_digest(["abc"]) == ABC[:16]


def test_what_is_no_file_has_an_empty_digest(tmp_path: Path) -> None:
    assert file_digest(tmp_path) == file_digest(tmp_path / "missing") == ""


def test_a_name_that_is_not_utf8_has_a_digest_of_its_own() -> None:
    assert text_digest("bot\udcff") != text_digest("bot\udcfe")


def test_sources_count_by_their_contents_and_not_by_line_ends_or_the_order_given(tmp_path: Path) -> None:
    first, second = tmp_path / "a.py", tmp_path / "b.py"
    first.write_bytes(b"x = 1\n")
    second.write_bytes(b"y = 2\n")
    before = source_digest([first, second])
    first.write_bytes(b"x = 1\r\n")
    assert source_digest([second, first]) == before
    first.write_bytes(b"x = 3\n")
    assert source_digest([first, second]) != before
