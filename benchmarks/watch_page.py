"""What a recording costs to write, and what its page costs to make, to open and to scrub in headless Chromium.

python -m benchmarks.watch_page RECORDING
"""

import contextlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, sync_playwright
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.arena.watch.game import read_game
from carl_sc2.arena.watch.page import page
from carl_sc2.dataset.recording import EntryKind, Recording, RecordingWriter
from carl_sc2.gamedata.clock import clock

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
JUMPS = 200
HOLD_FRAMES = "() => { window.asked = []; window.requestAnimationFrame = (draw) => asked.push(draw); }"
SCRUB = """(shares) => {
  const [scrub, board] = ["scrub", "board"].map((id) => document.getElementById(id));
  for (const share of shares) {
    scrub.value = share * scrub.max;
    scrub.dispatchEvent(new Event("input"));
    asked.pop()(0);
    document.body.offsetHeight;
    board.getContext("2d").getImageData(0, 0, 1, 1);
  }
}"""
"""Draws each frame at once, and asks for a size and a pixel, so that the browser's layout and painting count too."""


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=OFFLINE)


def writing_seconds(path: Path) -> float:
    """To write its observations again."""
    seconds = 0.0
    with path.open("rb") as stream:
        recording = Recording(stream, with_opponent=True)
        with RecordingWriter(Path(os.devnull), recording.about, recording.game_info) as writer:
            for frame in recording.frames():
                for seen in (frame.observation, *frame.opponent):
                    data, start = api.Response(observation=seen).SerializeToString(), time.process_time()
                    writer.write(EntryKind.OBSERVATION, data)
                    seconds += time.process_time() - start
    return seconds


def time_in_browser(file: Path) -> None:
    with chromium() as browser:
        tab = browser.new_page(viewport={"width": 1440, "height": 900})
        tools = tab.context.new_cdp_session(tab)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu_seconds() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "TaskDuration")

        tab.goto(file.as_uri())
        tab.wait_for_selector("#standing table")
        print(f"open: {cpu_seconds():.2f} CPU s")
        tab.evaluate(HOLD_FRAMES)
        for view in tab.locator("#views button:enabled").all():
            view.dispatch_event("click")
            start = cpu_seconds()
            tab.evaluate(SCRUB, np.random.default_rng(0).random(JUMPS).tolist())
            print(f"a jump, as seen by {view.text_content()}: {(cpu_seconds() - start) / JUMPS * 1000:.1f} CPU ms")


def main(path: Path) -> None:
    print(f"recording: {path.stat().st_size / 1e6:.1f} MB, written in {writing_seconds(path):.2f} CPU s")
    start = time.process_time()
    game = read_game(path)
    contents = page(game.page_data)
    print(f"page of {clock(game.loops)}: {len(contents) / 1e6:.2f} MB, made in {time.process_time() - start:.2f} CPU s")
    if CHROMIUM is None:
        return print("opening and scrubbing: skipped, since there is no chromium on the PATH", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "page.html")).write_bytes(contents)
        time_in_browser(file)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
