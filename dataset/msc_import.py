"""MSC's published global features: its `.npz` and split files to a dataset."""

import json
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from ..common.errors import InputError
from ..gamedata.units import Race
from .catalog import matchup
from .msc import ACTIONS
from .skips import DatasetReport, Reason, UnusableError
from .source_names import place_of, without_folders
from .sources import Source
from .split import game_id
from .store import MSC_ROUTE
from .writer import open_writer

OWN_WIDTH = {Race.TERRAN: 753, Race.PROTOSS: 653, Race.ZERG: 1121}
ENEMY_WIDTH = {Race.TERRAN: 0, Race.PROTOSS: -90, Race.ZERG: 378}
"""A file's width is the sum of these two."""
RESULT, ACTION, FIRST_INPUT = 0, 1, 15
SPLIT_FILES = {"train.json": "train", "val.json": "validation", "test.json": "test"}
MOST_UNPACKED_BYTES = 128 * 2**20
MOST_ROWS = 20_000
"""Two hours at one row every 8 loops."""
SHARD_GAMES = 64

Listed = tuple[str, list[tuple[Race, Path]]]
"""A game in a split file: its split, and each player's race and file."""


def import_msc(
    root: Path,
    folder: Path,
    progress: Callable[[int, int], object] = lambda done, total: None,
    *,
    forget_lost: bool = False,
) -> DatasetReport:
    """Add the games that the split files under `root` list, with the splits that they give. Counts are of games."""
    listed = list(_listed_games(root))
    if not listed:
        raise InputError(f"no MSC split files under {root}; name the folder with train_val_test and parsed_replays")
    reasons: Counter[str] = Counter()
    with open_writer(folder, {"route": MSC_ROUTE}, forget_lost=forget_lost) as writer:
        stored = set(writer.games)
        new = [game for game in listed if _id(game) not in stored]
        waiting = iter(new)
        for done in range(0, len(new), SHARD_GAMES):
            rows, entries = [], []
            for game in islice(waiting, SHARD_GAMES):
                entry = {"source": _name(game[1][0][1]), "game": _id(game)}
                try:
                    if _id(game) in stored:
                        raise UnusableError(Reason.DUPLICATE, "the split files list it twice")
                    rows += _rows(game)
                    stored.add(_id(game))
                except UnusableError as error:
                    entry |= {"reason": error.reason.value, "detail": without_folders(error.detail)}
                    reasons[error.reason.value] += 1
                entries.append(entry)
            writer.add(pa.Table.from_pylist(rows), entries)
            progress(done + len(entries), len(new))
    return DatasetReport(len(listed), len(listed) - reasons.total(), dict(reasons.most_common()), len(new), len(stored))


def _listed_games(root: Path) -> Iterator[Listed]:
    for path in sorted(path for name in SPLIT_FILES for path in root.rglob(name)):
        try:
            for game in json.loads(path.read_bytes()):
                players = [
                    (Race[race.upper()], _find(player.get("global_path", "missing"), path))
                    for race, of_race in game.items()
                    for player in of_race
                ]
                if len(players) != 2 or any(race not in ACTIONS for race, _ in players):
                    raise ValueError("a game does not have two players")
                yield SPLIT_FILES[path.name], players
        except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{path} is not one of MSC's split files ({error}); move it away") from error


def _find(listed: str, split_file: Path) -> Path:
    """MSC's paths start from a folder above the split file, and have the slashes of the system that ran it."""
    places = [parent / PureWindowsPath(listed).as_posix() for parent in split_file.resolve().parents]
    return next((place for place in places if place.is_file()), places[min(2, len(places) - 1)])


def _id(game: Listed) -> str:
    """A file is named as the player's id, `@`, and the replay's name."""
    return game_id(max(path.name.partition("@")[2] or path.name for _, path in game[1]).encode(errors="replace"))


def _name(path: Path) -> str:
    return place_of(Source.of(path).name)[0]


def _rows(game: Listed) -> list[dict[str, Any]]:
    split, players = game
    rows = []
    for (race, path), (enemy_race, _) in zip(players, reversed(players), strict=True):
        matrix = _load(path, OWN_WIDTH[race] + ENEMY_WIDTH[enemy_race])
        if not np.isin(matrix[:, ACTION], np.arange(ACTIONS[race])).all() or not np.isfinite(matrix).all():
            raise UnusableError(Reason.DAMAGED, f"{path.name} has a label or a figure that MSC's files cannot have")
        inputs = matrix[:, FIRST_INPUT:].ravel()
        places = np.flatnonzero(inputs).astype(np.int32)
        rows.append(
            {"game": _id(game), "split": split, "matchup": matchup(race, enemy_race), "source": _name(path)}
            | {"race": race.name.title(), "enemy_race": enemy_race.name.title(), "won": bool(matrix[0, RESULT] == 1)}
            | {
                "width": matrix.shape[1] - FIRST_INPUT,
                "label": (matrix[:, ACTION].astype(np.int32) + 1) % ACTIONS[race],
            }
            | {"place": places, "value": inputs[places]}
        )
    if rows[0]["won"] == rows[1]["won"]:
        raise UnusableError(Reason.TIE, "neither player beat the other")
    return rows


def _load(path: Path, width: int) -> NDArray[np.float32]:
    from scipy import sparse

    try:
        with zipfile.ZipFile(path) as packed:
            if sum(info.file_size for info in packed.infolist()) > MOST_UNPACKED_BYTES:
                raise UnusableError(Reason.TOO_LARGE, f"{path.name} unpacks to over {MOST_UNPACKED_BYTES >> 20} MiB")
        matrix = sparse.load_npz(path)
        if matrix.shape[1] != width or not 0 < matrix.shape[0] <= MOST_ROWS:
            raise UnusableError(Reason.FOREIGN, f"{path.name} has shape {matrix.shape}, and {width} columns were due")
        if hasattr(matrix, "check_format"):
            matrix.check_format()
        return np.asarray(matrix.toarray(), np.float32)
    except OSError as error:
        raise UnusableError(Reason.UNREADABLE, f"{path.name}: {error.strerror or error}") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, LookupError, NotImplementedError) as error:
        raise UnusableError(Reason.DAMAGED, f"{path.name} is not a whole sparse matrix ({error})") from error
