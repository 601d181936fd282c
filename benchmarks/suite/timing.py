"""Times one job, in a new process or in this one."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]
ENOUGH_SECONDS = 0.5
"""A job is repeated until it has had this much, and its median counts."""
HEADING = f"{'Row':<24}{'Input':<40}{'CPU':>10}{'Wall':>10}  Beside"


@dataclass(frozen=True)
class Job:
    input: str
    run: Callable[[], object]
    beside: "Job | None" = None
    """A peer that does the same work, or a floor that ours cannot go below. Its `input` names it."""


def python(*arguments: object) -> None:
    """Run Python in a new process. A failure is an error, since its time would mean nothing."""
    ran = subprocess.run([sys.executable, *map(str, arguments)], cwd=ROOT, capture_output=True)
    if ran.returncode:
        raise RuntimeError(f"{ran.args} failed:\n{(ran.stdout + ran.stderr).decode(errors='replace')}")


def carl(*arguments: object) -> None:
    python("-m", "carl_sc2", *arguments)


def cpu_seconds() -> float:
    """Of this process and of all that it has waited for. Windows does not tell the second, so wall time stands in."""
    times = os.times()
    return time.perf_counter() if os.name == "nt" else time.process_time() + times.children_user + times.children_system


def measure(run: Callable[[], object]) -> tuple[float, float]:
    """CPU and wall seconds."""
    cpu, wall, deadline = [], [], cpu_seconds() + ENOUGH_SECONDS
    while not cpu or cpu_seconds() < deadline:
        began, began_wall = cpu_seconds(), time.perf_counter()
        run()
        wall.append(time.perf_counter() - began_wall)
        cpu.append(cpu_seconds() - began)
    return statistics.median(cpu), statistics.median(wall)


def line(name: str, job: Job) -> str:
    cpu, wall = measure(job.run)
    text = f"{name:<24}{job.input:<40}{_duration(cpu):>10}{_duration(wall):>10}"
    if job.beside:
        theirs, _ = measure(job.beside.run)
        text += f"  {job.beside.input} {_duration(theirs)}, {theirs / cpu:.2f} times ours"
    return text


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{1000 * seconds:.3g} ms"
