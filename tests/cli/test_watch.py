import gzip
from pathlib import Path

from carl_sc2.arena.watch.game import read_game
from carl_sc2.dataset.recording import MAGIC
from tests.arena.watch.recordings import decision, record

RELEASED = Path(__file__).parents[1] / "released"
REPLAY = Path(__file__).parents[1] / "simulator/api/version-2.SC2Replay"


def test_the_page_takes_the_recordings_name_and_holds_no_name_as_markup(run_carl, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    report = run_carl("watch", record(tmp_path / "games" / "one.carlrec"), "--json").json
    page = (tmp_path / "one.html").read_bytes()
    facts = {"game_loops": 448, "result": "victory", "sides": 2, "decisions": 2}
    assert report == {"out": "one.html", "bytes": len(page), **facts}
    assert b"onerror" not in page


def test_a_recording_that_was_cut_off_plays_as_far_as_it_goes(run_carl, tmp_path):
    data = record(tmp_path / "game").read_bytes()
    (tmp_path / "game").write_bytes(data[: len(data) // 2])
    report = run_carl("watch", tmp_path / "game", "--out", tmp_path / "page.html", "--json").json
    assert report["result"] is None and 100 < report["game_loops"] < 300


def test_bad_input_is_named_and_leaves_the_last_page_as_it_was(run_carl, tmp_path):
    data, out = record(tmp_path / "game").read_bytes(), tmp_path / "page.html"
    run_carl("watch", tmp_path / "game", "--out", out)
    earlier = out.read_bytes()
    odd = record(tmp_path / "odd", decisions=[decision(8, "Attack", "high")]).read_bytes()
    for contents, cause in {
        b"": "no bytes",
        b"GIF89a": "make one with carl play --record",
        b"MPQ\x1b": "use carl analyze",
        (RELEASED / "replay/game.SC2Replay").read_bytes(): "49847a7",
        REPLAY.read_bytes()[:-99]: "damaged",
        data[:40]: "before its game begins",
        data.replace(MAGIC + b"1", MAGIC + b"2"): "upgrade CARL",
        data[:-3] + b"abc": "does not decode",
        odd: "what no game gives",
    }.items():
        (tmp_path / "bad").write_bytes(contents)
        assert cause in run_carl("watch", tmp_path / "bad", "--out", out).error
    assert "cannot read" in run_carl("watch", tmp_path / "missing", "--out", out).error
    assert "cannot read" in run_carl("watch", tmp_path, "--out", out).error
    assert out.read_bytes() == earlier


def test_no_recording_is_written_over(run_carl, tmp_path):
    for name in ("game.carlrec", "game.html"):
        data = (path := record(tmp_path / name)).read_bytes()
        assert "move it" in run_carl("watch", path, "--out", path).error
        assert path.read_bytes() == data


def test_only_a_page_as_watch_wrote_it_is_replaced(run_carl, tmp_path):
    game, out = record(tmp_path / "game"), tmp_path / "page.html"
    released = gzip.decompress((RELEASED / "page/watch.html.gz").read_bytes())
    out.write_bytes(released)
    for _ in range(2):
        assert run_carl("watch", game, "--out", out, "--json").json["bytes"] == out.stat().st_size != len(released)
    for mine in (
        b"<p>Mine",
        *(page.replace(b"</head>", b"<!-- mine --></head>") for page in (released, out.read_bytes())),
    ):
        out.write_bytes(mine)
        assert "move it" in run_carl("watch", tmp_path / "not even read", "--out", out).error
        assert out.read_bytes() == mine


def test_a_recording_of_the_release_opens_whole():
    game = read_game(RELEASED / "recording/game.carlrec")
    assert (game.loops, game.result, len(game.page_data["goals"]) > 0) == (448, "tie", True)
    assert [sight["loops"].tolist() for sight in game.page_data["sights"]] == [list(range(0, 449, 8))] * 2
    assert [(each["name"], each["race"]) for each in game.page_data["players"]] == [
        ("CARL", "Terran"),
        ("Computer (veryeasy)", "Zerg"),
    ]


def test_the_releases_longer_recording_opens_whole(run_carl, shared, tmp_path):
    report = run_carl("watch", shared / "released/game.carlrec", "--out", tmp_path / "page.html", "--json").json
    assert (report["game_loops"], report["result"], report["decisions"], report["sides"]) == (5376, "tie", 26, 2)


def test_a_replay_gives_the_page_that_the_games_recording_does(run_carl, tmp_path):
    files = ("--record", tmp_path / "recording", "--save-replay", tmp_path / "replay")
    assert run_carl("play", "--engine", "sim", "--seed", 1, "--time-limit", 20, *files).status == 0
    recorded, replayed = (read_game(path).page_data for path in files[1::2])
    assert replayed["players"] == recorded["players"]
    for one, other in zip(recorded["sights"], replayed["sights"], strict=True):
        assert other["figures"]["minerals"].tolist() == one["figures"]["minerals"].tolist()
        assert sorted(other["tracks"]["x"].tolist()) == sorted(one["tracks"]["x"].tolist())
