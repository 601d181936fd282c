import io
import os

import pytest
from matplotlib.image import imread, imsave

from carl_sc2.common.errors import InputError
from carl_sc2.common.outputs import RECEIPTS, Output, begins_with


def picture():
    imsave(stream := io.BytesIO(), [[0, 1], [2, 3]], format="png")
    return stream.getvalue()


WRITINGS = [("write", b"a,b\r\n1,2\r\n"), ("write_sealed", b"<!doctype html>hello"), ("write_sealed", picture())]
each_writing = pytest.mark.parametrize(("how", "contents"), WRITINGS, ids=["table", "page", "picture"])


@each_writing
def test_a_command_replaces_its_own_file_and_no_other_commands(tmp_path, how, contents):
    path = tmp_path / "new" / "file"
    getattr(Output(path, "watch"), how)(b"<p>first")
    getattr(Output(path, "watch"), how)(contents)
    written = path.read_bytes()
    assert written.startswith(contents[:-12])
    assert b"first" not in written
    Output(path, "watch").check()
    with pytest.raises(InputError, match="not as `carl analyze` wrote it"):
        getattr(Output(path, "analyze"), how)(contents)
    assert path.read_bytes() == written


@each_writing
@pytest.mark.parametrize("edit", [lambda data: data + b"my note", lambda data: data[:9] + b"#" + data[10:]])
def test_an_edited_file_is_the_users(tmp_path, how, contents, edit):
    output = Output(tmp_path / "file", "arena", begins_with(b"a,b"))
    getattr(output, how)(contents)
    output.path.write_bytes(edit(output.path.read_bytes()))
    with pytest.raises(InputError, match="exists"):
        output.check()


def test_a_sealed_picture_is_the_same_picture_and_stands_alone(tmp_path):
    Output(tmp_path / "map.png", "maps show").write_sealed(picture())
    assert (imread(tmp_path / "map.png") == imread(io.BytesIO(picture()))).all()
    assert os.listdir(tmp_path) == ["map.png"]  # noqa: PTH208


def test_receipts_move_with_their_folder_and_do_not_pile_up(tmp_path):
    for _ in range(3):
        Output(tmp_path / "a" / "games.csv", "arena").write(b"1")
    (tmp_path / "a").rename(tmp_path / "b")
    Output(tmp_path / "b" / "games.csv", "arena").write(b"2")
    assert (tmp_path / "b" / RECEIPTS).read_text().count("\n") == 2


def test_a_file_with_no_receipt_is_judged_by_its_contents(tmp_path):
    output = Output(tmp_path / "games.csv", "arena", begins_with(b"bot,race"))
    for own in (b"", b"bot,race\r\n"):
        output.path.write_bytes(own)
        output.check()
    output.path.write_bytes(b"my,games\r\n")
    with pytest.raises(InputError, match="exists"):
        output.check()


def test_a_folder_or_a_place_that_cannot_hold_a_file_is_refused_and_nothing_is_made(tmp_path):
    (tmp_path / "file").write_text("mine")
    for path in (tmp_path, tmp_path / "file" / "page.html", tmp_path / ("x" * 300)):
        with pytest.raises(InputError):
            Output(path, "watch").check()
    Output(tmp_path / "new" / "page.html", "watch").check()
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


@pytest.mark.skipif(os.name == "nt", reason="links take rights on Windows")
def test_a_link_stays_and_is_judged_by_what_it_leads_to(tmp_path):
    (link := tmp_path / "latest.html").symlink_to(real := tmp_path / "real.html")
    Output(link, "watch").write_sealed(b"page")
    assert link.is_symlink()
    assert real.read_bytes().startswith(b"page")
    real.write_text("mine")
    with pytest.raises(InputError, match="exists"):
        Output(link, "watch").check()
