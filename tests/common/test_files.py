import pytest

from carl_sc2.common.errors import InputError
from carl_sc2.common.files import whole_file


def test_an_interrupted_write_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "file").write_bytes(b"old")
    with pytest.raises(KeyboardInterrupt), whole_file(path) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"file": b"old"}


def test_two_writers_at_once_do_not_mix(tmp_path):
    with whole_file(path := tmp_path / "new" / "file") as first, whole_file(path) as second:
        first.write(b"first")
        second.write(b"the second")
    assert path.read_bytes() == b"first"


def test_a_place_that_cannot_be_written_is_named(tmp_path):
    with pytest.raises(InputError, match=r"cannot write .*; move"), whole_file(tmp_path, "move"):
        pass
