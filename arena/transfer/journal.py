"""Keeps each curve in a file of its own: an export of its cases, with its trials beside them."""

import json
from dataclasses import asdict
from pathlib import Path

from ...common.digests import short_digest
from ...common.errors import InputError
from ...common.files import whole_file
from ...common.journal import ANOTHER_FOLDER, check_journal_version, make_journal_folder, reading_journal
from ...learning.cases.contents import Contents
from ...learning.cases.export import exported, from_export
from ..code_hash import code_hash
from .curve import Curve, CurveProgress
from .signing import signed, verified
from .trial import Trial

VERSION = 2
FOLDER = "curves"


def file_name(curve: Curve) -> str:
    return f"{FOLDER}/{curve.key}.json"


class CurveJournal:
    def __init__(self, out: Path) -> None:
        make_journal_folder(out / FOLDER)
        self._out = out

    def read(self, curve: Curve) -> CurveProgress:
        if not (path := self._out / file_name(curve)).exists():
            return CurveProgress()
        with reading_journal(path, "delete it to play that curve again"):
            stored = json.loads(path.read_bytes())
            kept = stored["curve"]
            check_journal_version(path, kept["version"], VERSION)
            if kept["edition"] != _hash(curve):
                raise InputError(f"{path} was played before CARL, the game or a map changed; {ANOTHER_FOLDER}")
            trials = tuple(Trial(**trial) for trial in kept["trials"])
            first, *_ = libraries = from_export(stored, path).libraries
            state = verified(kept["learner"], curve.key) if "learner" in kept else None
            return CurveProgress(trials, libraries, first.engine, kept["errors"], kept["seconds"], state)

    def write(self, curve: Curve, progress: CurveProgress) -> None:
        kept = {"version": VERSION, "edition": _hash(curve), "field": curve.task.name, "run": curve.run + 1}
        kept |= {"errors": progress.errors, "seconds": progress.seconds, "trials": list(map(asdict, progress.trials))}
        if progress.learner_state is not None:
            kept["learner"] = signed(progress.learner_state, curve.key)
        with whole_file(self._out / file_name(curve)) as file:
            file.write(json.dumps({**exported(Contents(progress.libraries, ())), "curve": kept}).encode())


def _hash(curve: Curve) -> str:
    return short_digest((code_hash(), *(each.task.engine_choice.map_hash for each in (curve, curve.source) if each)))
