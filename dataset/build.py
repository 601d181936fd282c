"""The whole pipeline over many files: find, parse in parallel, drop copies, store."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path

import pyarrow as pa

from dataset import recording
from dataset.copies import Copies
from dataset.executor import check_workers, open_pool
from dataset.game import Game
from dataset.skips import PASSING, Reason, Report, UnusableError
from dataset.sources import Source, find_sources, read_sources
from dataset.store import Entry, open_writer, read_ledger
from dataset.tables import to_table
from gamedata.names import InputError

BATCH_BYTES = 16 * 2**20
"""A batch is one task and one shard, and the most that a kill can cost each worker."""

Batch = list[tuple[Source, bytes | UnusableError]]


class Route(StrEnum):
    TRACKER = "tracker"
    GAME = "game"


BATCH_FILES = {Route.TRACKER: 64, Route.GAME: 4}
"""Starting the game takes seconds and playing a replay back a minute, so a few replays share a start."""


@dataclass(frozen=True)
class Settings:
    route: Route = Route.TRACKER
    strict_msc: bool = False


def build(
    paths: Sequence[Path],
    folder: Path,
    settings: Settings,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    zip_password: str = "",
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Report:
    """Add to the dataset in `folder` each file that it has not met, or that has changed since."""
    check_workers(workers)
    sources = find_sources(paths)
    if not sources:
        raise InputError(f"no replays or recordings in {', '.join(map(str, paths))}; name a folder that has some")
    if settings.route is Route.GAME and not scheduler:
        from dataset.engines import check_installed

        check_installed()
    with open_writer(folder, asdict(settings)) as writer:
        ledger, copies = read_ledger(folder), Copies(folder)
        new = [source for source in sources if not _settled(source, ledger.get(source.name), copies.source_of)]
        plan = _plan(new, BATCH_FILES[settings.route])
        done = 0
        with open_pool(workers, scheduler, tasks=len(plan)) as pool:
            progress(done, len(new))
            batches = _batches(read_sources(new, zip_password), plan)
            for table, entries in pool.map(partial(parse_batch, settings), batches):
                writer.add(copies.drop(table, entries), entries)
                ledger.update((entry["source"], entry) for entry in entries)
                done += len(entries)
                progress(done, len(new))
    reasons = Counter(ledger[source.name]["reason"] for source in sources)
    return Report(len(sources), reasons.pop(None, 0), dict(reasons.most_common()), len(new), len(copies.source_of))


def parse_batch(settings: Settings, batch: Batch) -> tuple[pa.Table, list[Entry]]:
    """A worker's task. It is sent the bytes, so the workers of a cluster need not see the files."""
    from dataset.recorded import parse_recording  # Late, as the parsers of replays are.

    games, entries = [], []
    with _replay_parser(settings.route) as parse_replay:
        for source, data in batch:
            entry: Entry = {"source": source.name, "size": source.size, "stamp": source.stamp}
            try:
                if isinstance(data, UnusableError):
                    raise data
                is_recording = data.startswith(recording.MAGIC)
                if is_recording and settings.route is Route.GAME:
                    raise UnusableError(Reason.NO_LAYERS, "it is a recording; build it without --route game")
                parse = parse_recording if is_recording else parse_replay
                games.append(parse(data, source.name, strict=settings.strict_msc))
                entries.append(entry | {"game": games[-1].id, "reason": None})
            except UnusableError as error:
                entries.append(entry | {"game": None, "reason": error.reason.value, "detail": error.detail})
    return to_table(games), entries


@contextmanager
def _replay_parser(route: Route) -> Iterator[Callable[..., Game]]:
    """Imported here, since they load numba and pysc2, which a build with nothing new to do has no need of."""
    if route is Route.TRACKER:
        from dataset.simulated import parse_any_replay

        yield parse_any_replay
    else:
        from dataset.engines import Engines
        from dataset.playback import play_back

        with closing(Engines()) as engines:
            yield partial(play_back, engines)


def _settled(source: Source, entry: Entry | None, stored: Mapping[str, str]) -> bool:
    if entry is None or (entry["size"], entry["stamp"]) != (source.size, source.stamp):
        return False
    return entry["game"] in stored if entry["game"] else entry["reason"] not in PASSING


def _plan(sources: Iterable[Source], most_files: int) -> list[int]:
    """How many files go into each batch."""
    counts: list[int] = []
    size = 0
    for source in sources:
        if not counts or counts[-1] == most_files or size + source.size > BATCH_BYTES:
            counts.append(0)
            size = 0
        counts[-1] += 1
        size += source.size
    return counts


def _batches(contents: Iterator[tuple[Source, bytes | UnusableError]], plan: Iterable[int]) -> Iterator[Batch]:
    for count in plan:
        yield [next(contents) for _ in range(count)]
