"""A row for each command. Each runs in a new process, so its start-up counts."""

import os
import shutil
import subprocess
import sys
import threading
from collections.abc import Callable
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from unittest.mock import patch

from benchmarks.suite.inputs import GAME, MAP, Inputs
from benchmarks.suite.timing import ROOT, Job, carl, python
from carl_sc2.gamedata.clock import LOOPS_PER_SECOND, clock
from carl_sc2.ladder.upload import TOKEN_VARIABLE

SC2READER = "import sys, sc2reader\nfor file in sys.argv[1:]: sc2reader.load_replay(file, load_level=3, engine=None)"
PLAY_IMPORTS = "import os, gc; gc.disable(); import sc2.main, sqlalchemy, scipy.ndimage, numba, torch; os._exit(0)"


def command(text: str, *arguments: object, beside: Job | None = None) -> Job:
    """An argument that is a function gives a new value for each run."""
    return Job(text, lambda: carl(*(each() if callable(each) else each for each in arguments)), beside)


def play(inputs: Inputs, *options: object, beside: Job | None = None) -> Job:
    limit = ("--time-limit", inputs.game_seconds, "--cases", partial(inputs.new, "cases.db"))
    return command(
        f"to {clock(inputs.game_seconds * LOOPS_PER_SECOND)}", "play", *GAME, *limit, *options, beside=beside
    )


def arena(inputs: Inputs) -> Job:
    games, seconds = inputs.pick((2, 1), (4, 180))
    options = ("--games", games, "--time-limit", seconds, "--workers", 2)
    return command(f"{games} games of {seconds} s, 2 workers", "arena", *GAME, *options)


def compare(inputs: Inputs) -> Job:
    pairs, seconds = inputs.pick((1, 1), (2, 180))
    options = ("--bot", "carl", "--bot", "carl-no-models", "--games", pairs, "--time-limit", seconds, "--workers", 2)
    return command(f"{2 * pairs} games of {seconds} s, 2 workers", "compare", *GAME, *options)


def positions(inputs: Inputs) -> Job:
    seconds = inputs.pick(1, 180)
    options = ("--map", MAP, "--games", 1, "--at", seconds)
    return command(f"one at {seconds} s", "positions", inputs.new, *options)


def practice(inputs: Inputs, what: str, count: int) -> Job:
    return command(f"{count}, 1 worker", "practice", what, f"--{what}", count, "--workers", 1, "--out", inputs.new)


def practice_cases(inputs: Inputs) -> Job:
    count = inputs.pick(1, 3)
    options = "--games", count, "--race", "zerg", "--decision", "early attack", "--workers", 1
    return command(
        f"{count}, 1 worker", "practice", "cases", *options, "--out", inputs.new, "--cases", inputs.new("a.db")
    )


def transfer(inputs: Inputs) -> Job:
    trials = inputs.pick(1, 10)
    options = ("--engine", "sim", "--map", MAP, "--runs", 2, "--trials", trials, "--workers", 1, "--out", inputs.new)
    return command(f"2 runs, curves of {trials}", "transfer", "--level", 3, *options)


def dataset_build(inputs: Inputs) -> Job:
    files = inputs.files("replays/intact/*.SC2Replay")[: inputs.pick(1, None)]
    peer = Job("sc2reader, events only", partial(python, "-c", SC2READER, *files))
    options = ("--workers", 1, "--out", inputs.new)
    return command(
        inputs.pick("one replay", f"{len(files)} replays"), "dataset", "build", *files, *options, beside=peer
    )


def on_dataset(inputs: Inputs, *words: object, options: tuple[object, ...] = ()) -> Job:
    return command(f"a dataset of {inputs.replay_count} replays", *words, inputs.dataset, *options)


def on_cases(inputs: Inputs, *arguments: object) -> Job:
    return command(f"{inputs.case_count:,} cases", "cases", *arguments)


def with_maps(inputs: Inputs, *arguments: object, importing: bool = False) -> Job:
    """In a home of its own, which holds the captures unless the command is to import them."""
    captures = inputs.files("maps/*.xz")[: inputs.pick(1, None)]
    home = inputs.new()
    (home / "maps").mkdir(parents=True)
    for path in captures:
        shutil.copyfile(path, home / "maps" / path.name)
    job = command(
        inputs.pick("one real map", f"{len(captures)} real maps"), *arguments, *(captures if importing else ())
    )

    def run() -> None:
        with patch.dict(os.environ, CARL_HOME=str(inputs.new() if importing else home)):
            job.run()

    return Job(job.input, run)


def sim_check(inputs: Inputs) -> Job:
    """The simulator stands in for the game."""
    carl("sim", "install", folder := inputs.new())
    options = ("--out", inputs.new, *inputs.pick(("--only", "start"), ()))
    job = command(inputs.pick("one scenario", "all scenarios"), "sim", "check", *options)

    def run() -> None:
        with patch.dict(os.environ, SC2PATH=str(folder)):
            job.run()

    return Job(job.input, run)


def serve() -> None:
    arguments = [sys.executable, "-m", "carl_sc2", "sim", "serve", "--port", "0"]
    with subprocess.Popen(arguments, cwd=ROOT, stdout=subprocess.PIPE) as server:
        assert server.stdout and b"listening" in server.stdout.readline()
        server.kill()


class Site(BaseHTTPRequestHandler):
    def do_PATCH(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response_only(200)
        self.end_headers()
        self.wfile.write(b"{}")


def upload(file: Path) -> None:
    with HTTPServer(("127.0.0.1", 0), Site) as site, patch.dict(os.environ, {TOKEN_VARIABLE: "0f" * 20}):
        threading.Thread(target=site.handle_request, daemon=True).start()
        carl("ladder", "upload", file, "--bot-id", 1, "--no-play", "--site", f"http://127.0.0.1:{site.server_port}")


def size(path: Path) -> str:
    return f"{path.stat().st_size / 1000:,.0f} KB"


ROWS: dict[str, Callable[[Inputs], Job]] = {
    "help": lambda _: command("", "--help", beside=Job("importing typer", partial(python, "-c", "import typer"))),
    "attacks": lambda _: command("", "attacks"),
    "doctor": lambda _: command("", "doctor"),
    "play": lambda i: play(i, beside=None if i.large else Job("its libraries", partial(python, "-c", PLAY_IMPORTS))),
    "play --record": lambda i: play(i, "--record", i.new),
    "play --bot": lambda i: play(i, "--bot", "examples/own_opening.py:TwoBarracks:terran"),
    "arena": arena,
    "compare": compare,
    "positions": positions,
    "transfer": transfer,
    "watch": lambda i: command(f"a recording of {size(i.recording)}", "watch", i.recording, "--out", i.new("a.html")),
    "cases show": lambda i: on_cases(i, "show", i.case_file),
    "cases export": lambda i: on_cases(i, "export", i.new, "--cases", i.case_file),
    "cases import": lambda i: on_cases(i, "import", i.case_export, "--cases", i.new),
    "cases merge": lambda i: on_cases(i, "merge", i.case_file, "--cases", i.new),
    "dataset build": dataset_build,
    "dataset import-msc": lambda i: command(f"{i.msc_count} games", "dataset", "import-msc", i.msc, "--out", i.new),
    "dataset info": lambda i: on_dataset(i, "dataset", "info"),
    "dataset export": lambda i: on_dataset(i, "dataset", "export", options=("--out", i.new)),
    "train": lambda i: on_dataset(i, "train", options=("--epochs", 1, "--device", "cpu", "--out", i.new)),
    "practice fights": lambda i: practice(i, "fights", i.pick(2, 50)),
    "practice games": lambda i: practice(i, "games", i.pick(1, 4)),
    "practice cases": practice_cases,
    "evaluate": lambda i: on_dataset(i, "evaluate", options=("--split", "all", "--device", "cpu")),
    "analyze": lambda i: command(f"a replay of {size(i.replay)}", "analyze", i.replay, "--out", i.new("page.html")),
    "maps list": lambda i: with_maps(i, "maps", "list"),
    "maps import": lambda i: with_maps(i, "maps", "import", importing=True),
    "maps show": lambda i: command(
        i.pick("a generated map", "a real map"), "maps", "show", i.capture if i.large else MAP, "--out", i.new("a.png")
    ),
    "new": lambda i: command("", "new", i.new),
    "sim check": sim_check,
    "sim install": lambda i: with_maps(i, "sim", "install", i.new),
    "sim serve": lambda _: Job("until it listens", serve),
    "ladder build": lambda i: command("--no-play", "ladder", "build", "--no-play", "--out", i.new("bot.zip")),
    "ladder check": lambda i: command(
        i.pick("--no-play", "its two games"), "ladder", "check", i.ladder_zip, i.pick("--no-play", "--play")
    ),
    "ladder upload": lambda i: Job("--no-play, to a mock on loopback", partial(upload, i.ladder_zip)),
}
ONE_SIZE = {"help", "attacks", "doctor", "new", "sim serve", "ladder build", "ladder upload"}
