import csv
import gzip
import json

import pytest

from carl_sc2.simulator.api.position import VERSION
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

SOURCE = ("--map", DEFAULT_MAP, "--race", "zerg", "--games", 1, "--workers", 1, "--json")
ONCE = ("--games", 1, "--duration", 10, "--workers", 1, "--json")
BOTS = """
from carl_sc2 import CarlBot
from sc2.bot_ai import BotAI


class Unchanged(CarlBot):
    pass


class Notes(BotAI):
    async def on_step(self, iteration):
        if iteration < 2:
            with open(__file__ + ".log", "a") as log:
                print(self.race.name, self.player_id, round(self.time), self.workers.amount > 12, file=log)
"""


@pytest.fixture
def position(run_carl, tmp_path):
    run_carl("positions", tmp_path / "positions", "--at", 30, "--opponent", "terran", *SOURCE)
    (file,) = (tmp_path / "positions").glob("*.carlpos")
    return file


@pytest.fixture
def bots(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/mine.py").write_text(BOTS)
    return tmp_path / "mine/mine.py"


def compare(run_carl, position, *options, a="carl", b="carl-no-models"):
    return run_carl("compare", "--bot", a, "--bot", b, "--positions", position, *ONCE, *options)


def edit(file, **changes):
    header, _, commands = gzip.decompress(file.read_bytes()).partition(b"\n")
    file.write_bytes(gzip.compress(json.dumps(json.loads(header) | changes).encode() + b"\n" + commands))


def test_a_subclass_takes_over_as_carl_does_and_only_its_own_play_is_measured(run_carl, position, bots, tmp_path):
    summary = compare(run_carl, position.parent, "--out", tmp_path / "out", b=f"{bots}:Unchanged").json
    assert (summary["measure"], summary["verdict"]) == ("value", "identical")
    with (tmp_path / "out/games.csv").open(encoding="utf-8-sig") as file:
        row = next(csv.DictReader(file))
    assert (row["race"], row["opponent_race"], row["position"]) == ("Zerg", "Terran", str(position))
    assert 40 <= int(row["game_loops"]) / 22.4 < 41
    assert 500 < float(row["income_per_minute"]) < 1200


def test_any_bot_sees_the_start_and_then_the_position_also_against_its_namesake(run_carl, bots, tmp_path):
    run_carl("positions", tmp_path / "positions", "--at", 30, "--opponent", "carl-no-cases:protoss", *SOURCE)
    assert compare(run_carl, tmp_path / "positions").json["pairs"] == 1
    compare(run_carl, tmp_path / "positions", "--opponent", f"{bots}:Notes", a=f"{bots}:Notes")
    seen = set(bots.with_name("mine.py.log").read_text().splitlines())
    assert seen == {"Zerg 1 0 False", "Zerg 1 30 True", "Protoss 2 0 False", "Protoss 2 30 True"}


def test_the_time_before_a_position_is_no_silence_of_the_bot(run_carl, bots, tmp_path):
    run_carl("positions", tmp_path / "positions", "--at", 150, "--opponent", "terran", *SOURCE)
    words = ("compare", "--bot", f"{bots}:Notes", "--bot", "carl", "--positions", tmp_path / "positions")
    answer = run_carl(*words, "--games", 1, "--duration", 50, "--workers", 1, "--out", tmp_path / "out").out
    summary = json.loads((tmp_path / "out/summary.json").read_bytes())
    assert summary["a"]["income_per_minute"] > 600 and summary["a"]["frozen"] == 0
    assert "only for these positions" in answer


def test_a_replay_gives_the_same_position_and_none_after_its_end(run_carl, position, tmp_path):
    run_carl("arena", "--opponent", "terran", "--time-limit", 40, "--save-replay", tmp_path / "replays", *SOURCE)
    cut = ("positions", position.parent, "--replay", tmp_path / "replays", "--at", 50)
    assert run_carl(*cut, "--at", 30, "--json").json["files"] == [str(position)]
    assert "lower --at" in run_carl(*cut).error


def test_under_other_rules_a_position_opens_if_they_reach_it_and_is_otherwise_refused(run_carl, position):
    edit(position, rules="later")
    assert compare(run_carl, position).json["pairs"] == 1
    edit(position, checksums=[0])
    assert "rules no longer lead to the position" in compare(run_carl, position).error


def test_a_position_that_cannot_be_played_is_refused_with_the_cause(run_carl, position, tmp_path):
    for options, cause in (
        (("--map", DEFAULT_MAP), "its own map"),
        (("--opponent", "zerg"), "its own computer"),
        (("--opponent", "carl"), "the computer plays on"),
        (("--race", "terran"), "of that race"),
        (("--engine", "sc2"), "simulator"),
        (("--time-limit", 20), "raise --time-limit"),
        (("--positions", tmp_path), "holds no .carlpos"),
        (("--positions", tmp_path / "missing"), "cannot read"),
    ):
        assert cause in compare(run_carl, position, *options).error
    assert "plays Terran" in compare(run_carl, position, a="carl:terran").error
    whole = position.read_bytes()
    edit(position, version=VERSION + 1)
    assert "upgrade CARL" in compare(run_carl, position).error
    for damaged in (whole[:-20], b"", b"text", gzip.compress(b"[]"), gzip.compress(b'{"format": "CARL position"}')):
        position.write_bytes(damaged)
        assert "not a whole position" in compare(run_carl, position).error
