"""Keeps each curve in a file of its own: an export of its cases, with its trials beside them."""

import json
from dataclasses import asdict
from pathlib import Path

from ...common.digests import short_digest
from ...common.errors import InputError
from ...common.files import whole_file
from ...learning.cases.contents import Contents
from ...learning.cases.export import exported, from_export
from ..code_hash import own_edition
from .curve import Curve, Progress
from .trial import Trial

VERSION = 1
FOLDER = "curves"


def file_name(curve: Curve) -> str:
    return f"{FOLDER}/{curve.key}.json"


class Journal:
    def __init__(self, out: Path) -> None:
        folder = out / FOLDER
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot keep results in {folder}: {error.strerror}; name another folder") from error
        self._out = out

    def read(self, curve: Curve) -> Progress:
        if not (path := self._out / file_name(curve)).exists():
            return Progress()
        try:
            stored = json.loads(path.read_bytes())
            kept = stored["curve"]
            if kept["version"] > VERSION:
                raise InputError(f"{path} was written by a later CARL; upgrade CARL, or name another folder")
            if kept["edition"] != _edition(curve):
                raise InputError(f"{path} was played before CARL, the game or a map changed; name another folder")
            trials = tuple(Trial(**trial) for trial in kept["trials"])
            (library,) = from_export(stored, path).libraries
            return Progress(trials, library, library.engine, kept["errors"], kept["seconds"])
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise InputError(f"cannot resume from {path} ({error}); delete it to play that curve again") from error

    def write(self, curve: Curve, progress: Progress) -> None:
        assert progress.library is not None
        kept = {"version": VERSION, "edition": _edition(curve), "field": curve.field.name, "run": curve.run + 1}
        kept |= {"errors": progress.errors, "seconds": progress.seconds, "trials": list(map(asdict, progress.trials))}
        with whole_file(self._out / file_name(curve)) as file:
            file.write(json.dumps({**exported(Contents((progress.library,), ())), "curve": kept}).encode())


def _edition(curve: Curve) -> str:
    return short_digest((own_edition(), *(each.field.venue.edition for each in (curve, curve.source) if each)))
