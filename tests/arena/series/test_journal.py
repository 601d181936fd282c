"""When a kept game of a series stands, and when it is played again."""

import shutil
from pathlib import Path

import pytest

from carl_sc2.simulator.maps.builtin import DEFAULT_MAP, LADDER_STYLE
from carl_sc2.simulator.maps.catalog import find_map, save_map

RELEASED = Path(__file__).parents[2] / "released"
BOT = """
import json
import time
from pathlib import Path

from sc2.bot_ai import BotAI

HERE = Path(__file__).parent


class Mine(BotAI):
    async def on_step(self, iteration):
        if iteration == 0:
            for name in ("settings.json", "data/book.dat", "../elsewhere/weights.bin"):
                (HERE / name).read_text()
            memory = HERE / "memory.json"
            memory.write_text(memory.read_text() + "1" if memory.exists() else "1")
            (HERE / f"stats-{time.time_ns()}.csv").write_text("won")
            settings = json.loads((HERE / "settings.json").read_text())
            (HERE / "settings.json").write_text(json.dumps(settings))
            if settings["resign"]:
                await self.client.leave()
"""


def played(ran):
    assert ran.status == 0, ran.err
    return sum("kept" not in line for line in ran.err.splitlines() if line.startswith("Game "))


def test_a_game_is_played_again_when_a_file_that_its_bot_reads_changes_and_only_then(run_carl, write, tmp_path):
    file = write("mine/main.py", BOT)
    write("mine/settings.json", '{"resign": false}')
    write("mine/data/book.dat")
    write("elsewhere/weights.bin")

    def arena(games=1):
        options = ("--games", games, "--time-limit", 1, "--workers", 1, "--out", file.parent, "--json")
        return run_carl("arena", "--bot", f"{file}:Mine:zerg", "--map", DEFAULT_MAP, *options)

    assert [played(arena(games)) for games in (1, 2, 2)] == [1, 1, 0]
    for name in ("mine/notes.md", "mine/data/unread.json", "elsewhere/unread.json"):
        write(name, "no part of the bot")
    assert played(arena()) == 0
    for name in ("mine/data/book.dat", "elsewhere/weights.bin", "mine/config/new.json"):
        write(name, "changed")
        assert [played(arena()), played(arena())] == [1, 0], name
    write("mine/settings.json", '{"resign": true}')
    assert arena().json["losses"] == 1


def test_a_game_is_played_again_on_a_changed_map_of_the_same_name(run_carl, carl_home, tmp_path):
    arena = ("arena", "--map", "Mine", "--games", 1, "--time-limit", 1, "--out", tmp_path / "out")
    for name in sorted(LADDER_STYLE)[:2]:
        save_map(find_map(name), "Mine", carl_home / "maps", replace=True)
        assert [played(run_carl(*arena)), played(run_carl(*arena))] == [1, 0]


def test_a_series_of_the_release_is_kept_whole_and_added_to(run_carl, tmp_path):
    out = shutil.copytree(RELEASED / "series", tmp_path / "out")
    ran = run_carl("arena", "--map", DEFAULT_MAP, "--games", 1, "--time-limit", 1, "--out", out)
    assert played(ran) == 1
    old, new = ((folder / "games.jsonl").read_bytes() for folder in (RELEASED / "series", out))
    assert new.startswith(old) and new.count(b"\n") == old.count(b"\n") + 1 == 3


@pytest.mark.parametrize("mine", [b"my notes", b'{"version": 1}', b'{"game": 1}\n', b'{"version": 1, "game": 1}\n'])
def test_a_journal_that_is_the_users_own_is_left_as_it_is(run_carl, tmp_path, mine):
    (file := tmp_path / "games.jsonl").write_bytes(mine)
    assert "games.jsonl" in run_carl("arena", "--games", 1, "--time-limit", 1, "--out", tmp_path).error
    assert file.read_bytes() == mine


@pytest.mark.parametrize("writes", ["always", "if missing"])
def test_an_edit_counts_in_a_file_that_the_bot_writes_too(run_carl, write, tmp_path, writes):
    bot = f"""
    import json
    from pathlib import Path

    from sc2.bot_ai import BotAI

    class Mine(BotAI):
        async def on_start(self):
            file = Path(__file__).with_name("settings.json")
            self.settings = json.loads(file.read_text()) if file.exists() else {{"resign": False, "games": 0}}
            if {writes == "always"} or not file.exists():
                file.write_text(json.dumps(self.settings | {{"games": self.settings["games"] + 1}}))

        async def on_step(self, iteration):
            if self.settings["resign"]:
                await self.client.leave()
    """
    arena = ("arena", "--bot", f"{write('mine/main.py', bot)}:Mine:zerg", "--map", DEFAULT_MAP, "--time-limit", 1)
    arena += ("--out", tmp_path / "out", "--workers", 1, "--json", "--games")
    assert [played(run_carl(*arena, games)) for games in (1, 2, 2)] == [1, 1, 0]
    write("mine/settings.json", '{"resign": true, "games": 2}')
    assert [played(run_carl(*arena, games)) for games in (1, 2)] == [1, 1]
    assert played(ran := run_carl(*arena, 2)) == 0 and ran.json["losses"] == 2


def test_a_game_is_played_again_when_a_variable_that_its_bot_reads_changes(run_carl, write, tmp_path, monkeypatch):
    bot = """
    import os

    from sc2.bot_ai import BotAI

    class Mine(BotAI):
        async def on_step(self, iteration):
            if os.getenv("RESIGN"):
                await self.client.leave()
    """
    arena = ("arena", "--bot", f"{write('mine/main.py', bot)}:Mine:zerg", "--map", DEFAULT_MAP, "--time-limit", 1)
    arena += ("--out", tmp_path / "out", "--json", "--games", 1)
    assert run_carl(*arena).json["ties"] == 1
    monkeypatch.setenv("LOGURU_LEVEL", "INFO")  # A library reads it.
    assert played(run_carl(*arena)) == 0
    monkeypatch.setenv("RESIGN", "yes")
    assert run_carl(*arena).json["losses"] == 1


def test_a_game_is_played_again_when_its_cases_were_changed_outside_the_series(run_carl, tmp_path):
    game = ("--map", DEFAULT_MAP, "--time-limit", 1, "--cases", tmp_path / "cases.db")
    arena = ("arena", *game, "--out", tmp_path / "out", "--workers", 1, "--games")
    assert [played(run_carl(*arena, games)) for games in (1, 2)] == [1, 1]
    assert run_carl("cases", "show", *game[-2:]).status == 0
    assert played(run_carl(*arena, 2)) == 0
    assert run_carl("play", *game).status == 0
    assert played(run_carl(*arena, 2)) == 2
