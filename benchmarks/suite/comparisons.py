"""The speed benchmarks that have their own method and their own table, run with the suite's inputs."""

import subprocess
import sys
from collections.abc import Callable

from benchmarks.suite.inputs import Inputs
from benchmarks.suite.timing import ROOT

ARGUMENTS: dict[str, Callable[[Inputs, str | None], list[object]]] = {
    "bot_step": lambda inputs, smax: [],
    "simulator_api": lambda inputs, smax: [],
    "simulator_battles": lambda inputs, smax: [smax] if smax else [],
    "simulator_games": lambda inputs, smax: [],
    "game_copy": lambda inputs, smax: [],
    "simulator_start": lambda inputs, smax: [],
    "replay_parsing": lambda inputs, smax: [inputs.replay.parent],
    "dataset_scaling": lambda inputs, smax: [inputs.files("replays/corpus")[0], 1],
    "case_speed": lambda inputs, smax: [],
    "watch_page": lambda inputs, smax: [inputs.recording],
    "model_speed": lambda inputs, smax: [inputs.replay],
}


def run(name: str, inputs: Inputs, smax: str | None) -> None:
    arguments = ["-m", f"benchmarks.{name}", *map(str, ARGUMENTS[name](inputs, smax))]
    print("\npython", *arguments, flush=True)
    subprocess.run([sys.executable, *arguments], cwd=ROOT, check=True)
