"""Which of a dataset's files are whole, and which are missing or damaged."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..common.errors import InputError
from .manifest import MANIFEST, Listing, Manifest, read_manifest
from .store import FILES, GAMES, MSC_ROUTE, TERRAIN, game_ids, read_shard, shard_name, shards
from .terrain import load_planes

_COLUMNS = {GAMES: {"game", "split", "matchup", "source"}, FILES: {"source", "game", "reason", "detail"}}


@dataclass
class Survey:
    whole: Manifest = field(default_factory=dict)
    lost: Manifest = field(default_factory=dict)
    """Missing or damaged, each with the games that it is known to have held."""
    damaged: list[str] = field(default_factory=list)

    def games(self) -> Counter[str]:
        return Counter(game for listing in self.whole.values() for game in listing.games)

    def last_number(self) -> int:
        return _last_number({*self.whole, *self.lost})

    def refusal(self, folder: Path, route: str) -> InputError:
        first, *rest = sorted(self.lost, key=lambda name: (not name.startswith(GAMES), name))
        cause = f"{first} is {'damaged' if first in self.damaged else 'missing'}"
        if rest:
            cause += f", and {len(rest):,} more of its files {'is' if len(rest) == 1 else 'are'} missing or damaged"
        if games := len({game for listing in self.lost.values() for game in listing.games} - set(self.games())):
            cause += f", so it lacks {games:,} of its games"
        command = "import-msc FOLDER" if route == MSC_ROUTE else "build REPLAYS"
        maps = " --maps MAPS" * any(name.startswith(TERRAIN) for name in self.lost)
        return InputError(
            f"{folder} is not whole: {cause}; copy it again, or restore it from its sources with: carl dataset "
            f"{command} --out {folder}{maps} (add --forget-lost if they are gone)"
        )


def survey(folder: Path, version: int) -> Survey:
    """A file that the manifest does not list is read through. A build that is running, or was killed, leaves some."""
    manifest = read_manifest(folder) if version > 1 else {}
    found, listed, unlisted = Survey(), manifest or {}, []
    for path in [*shards(folder, GAMES), *shards(folder, FILES), *sorted((folder / TERRAIN).glob("map-*.npz"))]:
        name, checksum = f"{path.parent.name}/{path.name}", _checksum(path)
        if name in listed and checksum in listed[name].checksums:
            found.whole[name] = replace(listed[name], checksums=(checksum,))
        elif name not in listed and (games := _read_through(path)) is not None:
            found.whole[name] = Listing((checksum,), games)
            unlisted.append(name)
        else:
            found.damaged.append(name)
    found.lost = dict.fromkeys(found.damaged, Listing(()))
    found.lost |= {name: listing for name, listing in listed.items() if name not in found.whole}
    if manifest is None:
        found.lost[MANIFEST] = Listing(())
        found.damaged += [MANIFEST] * (folder / MANIFEST).exists()
    if version == 1 and (folder / TERRAIN).is_dir() and not any((folder / TERRAIN).iterdir()):
        found.lost[f"{TERRAIN}/*.npz"] = Listing(())  # The folder is made with its first file.
    _refuse_repeats(folder, found, unlisted)
    if unlisted:
        # The newest shard's file log may be on its way, which version 1 cannot tell from its loss.
        numbers = range(_last_number(listed) + 1, found.last_number() + (version == 1))
        _infer_losses(folder, found, unlisted, numbers)
    return found


def _checksum(path: Path) -> int:
    try:
        return zlib.crc32(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; make it readable, or move it away") from error


def _read_through(path: Path) -> tuple[str, ...] | None:
    """The games in it, or None if it is damaged."""
    kind = path.parent.name
    try:
        if kind == TERRAIN:
            load_planes(path)
            return ()
        table = read_shard(path)
    except InputError:
        return None
    if not _COLUMNS[kind] <= set(table.column_names):
        raise InputError(f"{path} is not a shard of this dataset; move it away")
    return game_ids(table) if kind == GAMES else ()


def _refuse_repeats(folder: Path, found: Survey, unlisted: list[str]) -> None:
    """As when a lost shard is put back after its games were restored."""
    counts = found.games()
    for name in [*unlisted, *found.whole]:
        if any(counts[game] > 1 for game in found.whole[name].games):
            raise InputError(f"{folder / name} repeats games of other shards; move it away, and build again")


def _infer_losses(folder: Path, found: Survey, unlisted: Collection[str], numbers: range) -> None:
    """Where the manifest is silent, the file log tells which games were kept, and every number had a file log."""
    accounted = {game for listing in (*found.whole.values(), *found.lost.values()) for game in listing.games}
    entered, absent = set(), defaultdict(list)
    for name in (name for name in found.whole if name.startswith(FILES)):
        partner = name.replace(FILES, GAMES)
        for entry in read_shard(folder / name, ["game", "reason"]).to_pylist():
            entered.add(game := entry["game"])
            if game and not entry["reason"] and game not in accounted and name in unlisted:
                accounted.add(game)
                absent[f"part of {partner}" if partner in found.whole else partner].append(game)
    found.lost |= {name: Listing((), tuple(games)) for name, games in absent.items()}
    for number in numbers:
        games, file_log = found.whole.get(shard_name(GAMES, number)), shard_name(FILES, number)
        if file_log not in found.whole and not (games and entered.issuperset(games.games)):
            found.lost.setdefault(file_log, Listing(()))


def _last_number(names: Collection[str]) -> int:
    return max((int(stem) for name in names if (stem := Path(name).stem).isdecimal()), default=0)
