"""Many drawn fights, in parallel and resumably."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from ...common.executor import Pool
from ...common.journal import make_journal_folder
from ...learning.fights.examples import read_examples
from .drawing import FIGHTS_A_MAP, play_drawn


def practise_fights(path: Path, seeds: range, maps: Sequence[str], patch: str | None, pool: Pool) -> Iterator[int]:
    """Adds to the file the fights of those seeds that it lacks. Yields how many of the seeds are done."""
    make_journal_folder(path.parent)
    played = {example.seed for example in read_examples(path)} if path.exists() else set()
    waiting = [seed for seed in seeds if seed not in played]
    batches = [waiting[at : at + FIGHTS_A_MAP] for at in range(0, len(waiting), FIGHTS_A_MAP)]
    done = len(seeds) - len(waiting)
    with path.open("a+b", buffering=0) as file:
        file.seek(0)
        file.truncate(file.read().rfind(b"\n") + 1)
        for batch, lines in zip(batches, pool.map(partial(_lines, maps=maps, patch=patch), batches), strict=True):
            file.write(lines)
            yield (done := done + len(batch))


def _lines(seeds: Sequence[int], maps: Sequence[str], patch: str | None) -> bytes:
    examples = (play_drawn(seed, maps, patch) for seed in seeds)
    return "".join(example.line() for example in examples if example).encode()
