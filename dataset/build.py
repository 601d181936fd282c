"""The whole pipeline over many files: find, parse in parallel, drop copies, store."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path

import pyarrow as pa

from ..common.errors import InputError
from ..common.executor import check_workers, open_pool
from . import recording
from .copies import Copies
from .game import ParsedGame
from .skips import PASSING, DatasetReport, Reason, UnusableError
from .source_names import FOLDER, SourceNames, is_unchanged, unnumbered
from .sources import Source, find_sources, read_sources
from .store import Entry, StoredGame, count_unknown
from .tables import to_table
from .terrain import Captures, new_terrain
from .writer import open_writer

BATCH_BYTES = 16 * 2**20
"""A batch is one task and one shard, and the most that a kill can cost each worker."""

Batch = list[tuple[Source, bytes | UnusableError]]


class ParseRoute(StrEnum):
    TRACKER = "tracker"
    GAME = "game"


BATCH_FILES = {ParseRoute.TRACKER: 64, ParseRoute.GAME: 4}
"""Starting the game takes seconds and playing a replay back a minute, so a few replays share a start."""


@dataclass(frozen=True)
class Settings:
    route: ParseRoute = ParseRoute.TRACKER
    strict_msc: bool = False


def build(
    paths: Sequence[Path],
    folder: Path,
    settings: Settings,
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    zip_password: str = "",
    captures: Captures | None = None,
    forget_lost: bool = False,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> DatasetReport:
    """Add to the dataset in `folder` each file that it has not met, or that has changed since.

    A file is also parsed again if the dataset has lost its game, or has it from an earlier parser.
    """
    check_workers(workers)
    sources = find_sources(paths)
    if not sources:
        raise InputError(f"no replays or recordings in {', '.join(map(str, paths))}; name a folder that has some")
    if settings.route is ParseRoute.GAME and not scheduler:
        from .engines import check_installed

        check_installed()
    with open_writer(folder, asdict(settings), forget_lost=forget_lost) as writer:
        named = {source.name for source in sources}
        sources += [source for source in writer.former_sources if source.name not in named]
        current = {id_ for id_, game in writer.games.items() if not game.is_outdated}
        names, copies = SourceNames(writer.file_log, sources, current), Copies(folder, writer.games)
        earlier_ids = _earlier_ids(sources, names.entries)
        due = [source for source in sources if not _is_done(source, names.entries.get(source.name), current)]
        new_files = sum(each.name in named and earlier_ids.get(each.name) not in writer.games for each in due)
        plan = _plan(due, BATCH_FILES[settings.route])
        done = 0
        with open_pool(workers, scheduler, tasks=len(plan)) as pool:
            progress(done, len(due))
            batches = _batches(read_sources(due, zip_password), plan)
            for table, entries in pool.map(partial(parse_batch, settings), batches):
                by_path = {entry["source"]: entry for entry in entries if entry["game"] or entry["source"] in named}
                for entry in by_path.values():
                    names.enter(entry)
                fresh, reparsed = copies.sort(table, by_path, earlier_ids)
                writer.replace_games(reparsed)
                writer.add(fresh, list(by_path.values()))
                done += len(entries)
                progress(done, len(due))
        writer.add(None, names.opened())
        for name, contents in new_terrain(folder, captures or {}):
            writer.add_terrain(name, contents)
    offered = {source.name: names.entries[source.name] for source in sources if source.name in named}
    return _report(offered, writer.games.values(), new_files, len(copies.reparsed))


def _report(
    entries: Mapping[str, Entry], games: Collection[StoredGame], new_files: int, reparsed: int
) -> DatasetReport:
    reasons = Counter(entry["reason"] for entry in entries.values())
    skipped = {entry["source"]: path for path, entry in entries.items() if entry["reason"]}
    unclear = {FOLDER, *(unnumbered(each["source"]) for each in entries.values() if each["source"].startswith("#"))}
    return DatasetReport(
        files=len(entries),
        kept=reasons.pop(None, 0),
        skipped=dict(reasons.most_common()),
        new_files=new_files,
        games=len(games),
        unknown_names=count_unknown(games),
        outdated_games=sum(game.is_outdated for game in games),
        reparsed_games=reparsed,
        paths={name: path for name, path in skipped.items() if unnumbered(name) in unclear},
    )


def parse_batch(settings: Settings, batch: Batch) -> tuple[pa.Table, list[Entry]]:
    """A worker's task. It is sent the bytes, so the workers of a cluster need not see the files."""
    from .recorded import parse_recording  # Late, as the parsers of replays are.

    games, entries = [], []
    with _replay_parser(settings.route) as parse_replay:
        for source, data in batch:
            entry: Entry = {"source": source.name, "size": source.size, "stamp": source.stamp}
            try:
                if isinstance(data, UnusableError):
                    raise data
                is_recording = data.startswith(recording.MAGIC)
                if is_recording and settings.route is ParseRoute.GAME:
                    raise UnusableError(Reason.NO_LAYERS, "it is a recording; build it without --route game")
                parse = parse_recording if is_recording else parse_replay
                games.append(parse(data, source.name, strict=settings.strict_msc))
                entries.append(entry | {"game": games[-1].id, "reason": None})
            except UnusableError as error:
                entries.append(entry | {"game": None, "reason": error.reason.value, "detail": error.detail})
    return to_table(games), entries


@contextmanager
def _replay_parser(route: ParseRoute) -> Iterator[Callable[..., ParsedGame]]:
    """Imported here, since they load numba and pysc2, which a build with nothing new to do has no need of."""
    if route is ParseRoute.TRACKER:
        from .simulated import parse_any_replay

        yield parse_any_replay
    else:
        from .engines import Engines
        from .playback import play_back

        with closing(Engines()) as engines:
            yield partial(play_back, engines)


def _is_done(source: Source, entry: Entry | None, current: Collection[str]) -> bool:
    if entry is None or not is_unchanged(source, entry):
        return False
    return entry["game"] in current if entry["game"] else entry["reason"] not in PASSING


def _earlier_ids(sources: Iterable[Source], entries: Mapping[str, Entry]) -> dict[str, str]:
    """The game that each unchanged file gave before."""
    met = ((source, entries[source.name]) for source in sources if source.name in entries)
    return {source.name: entry["game"] for source, entry in met if entry["game"] and is_unchanged(source, entry)}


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
