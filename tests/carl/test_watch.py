from dataset.recording import MAGIC
from tests.arena.watch.recordings import decision, record


def test_the_page_takes_the_recordings_name_and_holds_no_name_as_markup(run_carl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    told = run_carl("watch", record(tmp_path / "games" / "one.carlrec"), "--json").json
    page = (tmp_path / "one.html").read_bytes()
    facts = {"game_loops": 448, "result": "victory", "sides": 2, "decisions": 2}
    assert told == {"out": "one.html", "bytes": len(page), **facts}
    assert b"onerror" not in page


def test_a_recording_that_was_cut_off_plays_as_far_as_it_goes(run_carl, tmp_path):
    data = record(tmp_path / "game").read_bytes()
    (tmp_path / "game").write_bytes(data[: len(data) // 2])
    told = run_carl("watch", tmp_path / "game", "--out", tmp_path / "page.html", "--json").json
    assert told["result"] is None and 100 < told["game_loops"] < 300


def test_bad_input_is_named_and_leaves_the_last_page_as_it_was(run_carl, tmp_path):
    data, out = record(tmp_path / "game").read_bytes(), tmp_path / "page.html"
    out.write_text("earlier")
    odd = record(tmp_path / "odd", decisions=[decision(8, "Attack", "high")]).read_bytes()
    for contents, cause in {
        b"": "no bytes",
        b"MPQ\x1b": "make one with carl play --record",
        data[:40]: "before its game begins",
        data.replace(MAGIC + b"1", MAGIC + b"2"): "upgrade CARL",
        data[:-3] + b"abc": "does not decode",
        odd: "what no game gives",
    }.items():
        (tmp_path / "bad").write_bytes(contents)
        assert cause in run_carl("watch", tmp_path / "bad", "--out", out).error
    assert "cannot read" in run_carl("watch", tmp_path / "missing", "--out", out).error
    assert "cannot read" in run_carl("watch", tmp_path, "--out", out).error
    assert out.read_text() == "earlier"


def test_no_recording_is_written_over(run_carl, tmp_path):
    for name in ("game.carlrec", "game.html"):
        data = (path := record(tmp_path / name)).read_bytes()
        assert "give --out" in run_carl("watch", path, "--out", path).error
        assert path.read_bytes() == data
