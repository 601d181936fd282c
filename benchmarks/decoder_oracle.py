"""Our tracker decoder against Blizzard's, event for event: python benchmarks/decoder_oracle.py FOLDER

A build that s2protocol has no module for is compared with its newest one, and counted apart.
"""

import runpy
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import mpyq
import s2protocol

from carl_sc2.dataset.replay.archive import Archive
from carl_sc2.dataset.replay.scan import ABSENT, FIRST_FIELD, KIND, LOOP, STATS
from carl_sc2.dataset.replay.tracker import EVENT_FIELDS, STREAM, Tracker, read_tracker

MODULES = {
    int(path.stem.removeprefix("protocol")): path
    for path in Path(s2protocol.__file__).with_name("versions").glob("protocol*.py")
}
Event = tuple[int, int, list[Any]]


@cache
def protocol(build: int) -> dict[str, Any]:
    """Run by path, since s2protocol's own loader needs a module that Python 3.12 lacks."""
    return runpy.run_path(str(MODULES[build]))


def theirs(stream: bytes, build: int) -> Iterator[Event]:
    for event in protocol(build)["decode_replay_tracker_events"](stream):
        fields = [value for name, value in event.items() if name.startswith("m_")]
        yield event["_gameloop"], event["_eventid"], _trimmed([_plain(value) for value in fields])


def ours(tracker: Tracker) -> Iterator[Event]:
    layouts = list(EVENT_FIELDS.values())
    for row in tracker.rows.tolist():
        named = zip(layouts[row[KIND]], row[FIRST_FIELD:], strict=False)
        yield row[LOOP], row[KIND], _trimmed([_resolved(tracker, *field) for field in named])


def compare(path: Path) -> tuple[str, int]:
    """How the file came out, and how many events it has."""
    with path.open("rb") as file:
        archive = mpyq.MPQArchive(file, listfile=False)
        stream, header = archive.read_file(STREAM), archive.header["user_data_header"]["content"]
    if not stream:
        return "no tracker events", 0
    build = protocol(max(MODULES))["decode_replay_header"](header)["m_version"]["m_baseBuild"]
    decoded = list(ours(read_tracker(Archive(path.read_bytes()))))
    if decoded != list(theirs(stream, build if build in MODULES else max(MODULES))):
        return "DIFFERENT", len(decoded)
    return "equal" if build in MODULES else "equal, in a build that s2protocol lacks", len(decoded)


def _plain(value: Any) -> Any:
    return value.decode() if isinstance(value, bytes) else list(value.values()) if isinstance(value, dict) else value


def _resolved(tracker: Tracker, field: str, value: int) -> Any:
    if value == ABSENT:
        return None
    if field == "items":
        items = tracker.items[value + 1 : value + 1 + tracker.items[value]].tolist()
        return [item for item in items if item != ABSENT] if len(items) == STATS else items
    return tracker.names[value] if field in ("name", "ability") else value


def _trimmed(fields: list[Any]) -> list[Any]:
    """Older builds lack the last fields of some events."""
    while fields and fields[-1] is None:
        fields.pop()
    return fields


def main(folder: Path) -> None:
    files: Counter[str] = Counter()
    events = 0
    for path in sorted(folder.rglob("*.SC2Replay")):
        outcome, count = compare(path)
        files[outcome] += 1
        events += count
        if outcome == "DIFFERENT":
            print(path)
    print(f"{events:,} events", *(f"{count:,} files: {outcome}" for outcome, count in files.items()), sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
