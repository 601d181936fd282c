"""What a dataset says of a source file. Datasets are shared, so it says nothing of the folders that the file was in.

A source goes by its file name, as `pack.zip/NAME` inside a pack. A second file of that name is `#2/NAME`.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from pathlib import PurePosixPath

from .sources import Source, is_pack
from .store import Entry

FOLDER = "(a folder)"
"""The name of one that could not be listed."""
FOLDER_TAGS = 4096
"""A folder's tag tells it from the user's other folders. One path in every 4,096 shares it, so it identifies none."""

Place = tuple[str, int]
"""A file's name, and its folder's tag."""

_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\")
_PACK = re.compile(r"([^/]*\.zip)/", re.IGNORECASE)
_QUOTED_FOLDERS = re.compile(r"""(?<=['"])[^'"]*[\\/]""")
_FOLDERS = re.compile(r"""[^\s'"(]*[\\/](.*[\\/])?""", re.DOTALL)


def place_of(path: str, *, in_pack: bool = False, is_folder: bool = False) -> Place:
    """From a full path, which another system may have written."""
    path = _with_slashes(path)
    if in_pack and (pack := _PACK.search(path)):  # Some packers on Windows leave backslashes in a member's path.
        path = path[: pack.end()] + path[pack.end() :].replace("\\", "/")
    folder, _, name = path.rpartition("/")
    if is_folder:
        folder, name = path, FOLDER
    elif in_pack and pack:
        name = f"{pack[1]}/{name}"
    return name, zlib.crc32(folder.encode()) % FOLDER_TAGS


def parents_of(path: str) -> list[str]:
    return [str(parent) for parent in PurePosixPath(_with_slashes(path)).parents]


def without_folders(detail: str) -> str:
    """An error of the system, of a zip pack or of the game may quote a path. A folder's name may have spaces."""
    return _FOLDERS.sub("", _QUOTED_FOLDERS.sub("", detail))


class Numbering:
    """Gives each file a name of its own."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken, self._last = set(taken), Counter[str]()

    def name(self, file_name: str) -> str:
        name = file_name
        while name in self._taken:
            self._last[file_name] += 1
            name = f"#{self._last[file_name] + 1}/{file_name}"
        self._taken.add(name)
        return name


class SourceNames:
    """Matches the files that a build is offered, by their full paths, with the file log's entries."""

    def __init__(self, file_log: Mapping[str, Entry], sources: Collection[Source], current: Collection[str]) -> None:
        """`current` is the games that are stored and need no parsing again."""
        self._places = {source.name: _place(source) for source in sources}
        self._numbering = Numbering(file_log)
        self.entries: dict[str, Entry] = {}
        """The latest for each of the files."""
        unclaimed = defaultdict(list)
        for entry in file_log.values():
            unclaimed[unnumbered(entry["source"]), entry["folder_tag"]].append(entry)
        for must_be_unchanged in (True, False):  # Two folders may share a tag.
            for source in (source for source in sources if source.name not in self.entries):
                rivals = unclaimed.get(self._places[source.name], [])
                if claimed := [each for each in rivals if not must_be_unchanged or is_unchanged(source, each)]:
                    rivals.remove(claimed[0])
                    self.entries[source.name] = claimed[0]
        self._unclaimed = [(place, entry) for place, entries in unclaimed.items() for entry in entries]
        self._vacant = {
            (name, entry["game"]): entry["source"]
            for (name, tag), entry in reversed(self._unclaimed)
            if entry["game"] and (tag is None or entry["game"] not in current)
        }
        """Names that wait for their file, which may have moved."""

    def enter(self, entry: Entry) -> None:
        """Make a worker's entry, which has the full path, fit to be stored."""
        path = entry["source"]
        file_name, entry["folder_tag"] = self._places[path]
        if path in self.entries:
            entry["source"] = self.entries[path]["source"]
        else:
            entry["source"] = self._vacant.pop((file_name, entry["game"]), None) or self._numbering.name(file_name)
        entry["detail"] = without_folders(entry["detail"]) if entry["reason"] else None
        self.entries[path] = entry

    def opened(self) -> list[Entry]:
        """New entries for the packs and folders that would not open at first, and that some of the files are in."""
        closed = [
            (place, entry)
            for place, entry in self._unclaimed
            if entry["reason"] and (place[0] == FOLDER or is_pack(PurePosixPath(place[0])))
        ]
        parents = {parent for path in self._places for parent in parents_of(path)} if closed else set()
        places = {place_of(parent, is_folder=is_folder) for parent in parents for is_folder in (False, True)}
        return [as_opened(entry) for place, entry in closed if place in places]


def as_opened(entry: Entry) -> Entry:
    return entry | {"size": None, "reason": None, "detail": None}


def is_unchanged(source: Source, entry: Entry) -> bool:
    return (entry["size"], entry["stamp"]) == (source.size, source.stamp)


def _place(source: Source) -> Place:
    return place_of(source.name, in_pack=source.member is not None, is_folder=source.is_folder)


def unnumbered(name: str) -> str:
    return re.sub(r"^#\d+/", "", name)


def _with_slashes(path: str) -> str:
    return path.replace("\\", "/") if _WINDOWS_PATH.match(path) else path
