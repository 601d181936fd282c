"""A case file's contents as versioned JSON."""

import base64
import contextlib
import json
import logging
import re
from pathlib import Path
from typing import Any

from ...common.errors import InputError
from ...common.files import whole_file
from ...common.outputs import Output
from .parsing import FAULTS, NUMBERS, parsed
from .values import Case, Contents, Library

logger = logging.getLogger(__name__)

FORMAT = "carl-cases"
VERSION = 3
LARGEST_BYTES = 1 << 30
ENDINGS = ("]}]}", "]}")
"""What an export lacks that was cut off after a case, and after a library or a game."""
ENTRY = re.compile(r'\{\s*"(?:state|engine)"[^{}]*\}')
"""A case or a game. Neither holds another object."""
LIST_END = re.compile(r"\}\s*\]")
LONGEST_ENTRY = 1000
"""In characters other than spaces."""


def exported(contents: Contents) -> dict[str, Any]:
    games = [{**vars(game), "ids": list(game.ids)} for game in contents.games]
    return {"format": FORMAT, "version": VERSION, "libraries": list(map(_library, contents.libraries)), "games": games}


def export_text(contents: Contents) -> str:
    return json.dumps(exported(contents))


def check_export(path: Path) -> None:
    Output(path, "cases export", is_backup=True).check()


def write_export(contents: Contents, path: Path) -> None:
    check_export(path)
    with whole_file(path) as file:
        file.write(export_text(contents).encode())


def read_export(path: Path) -> Contents:
    """All that can be read of it. A warning names the rest."""
    try:
        if path.stat().st_size > LARGEST_BYTES:
            raise InputError(f"{path} is over {LARGEST_BYTES >> 30} GiB; merge its case file instead")
        stored, losses = _decoded(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}; name a file from `carl cases export`") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON ({error}); for a case file, use `carl cases merge`") from error
    contents = _contents(stored, path, losses)
    if contents.losses:
        if not (contents.case_count or contents.games):
            raise _not_whole(path, f"it has lost {contents.lost}")
        logger.warning("%s is damaged. It is read without %s.", path, contents.lost)
    return contents


def from_export(stored: Any, path: Path) -> Contents:
    """From the JSON that was read at `path`, which must be whole."""
    contents = _contents(stored, path, ())
    if contents.losses:
        raise _not_whole(path, f"it has lost {contents.lost}")
    return contents


def _decoded(data: bytes) -> tuple[Any, tuple[str, ...]]:
    # A byte that is no text becomes half a character, which the parser refuses.
    text = data.decode(json.detect_encoding(data), errors="surrogateescape")
    with contextlib.suppress(json.JSONDecodeError):
        return json.loads(text), ()
    text, losses = _without_broken_entries(text)
    try:
        return json.loads(text), losses
    except json.JSONDecodeError as error:
        before = text[: text.rfind("}", 0, error.pos) + 1]
        for ending in ENDINGS:
            with contextlib.suppress(ValueError):
                rest = f"all after character {len(before):,}"
                return {"games": []} | json.loads(before + ending), (*losses, rest)
        raise


def _without_broken_entries(text: str) -> tuple[str, tuple[str, ...]]:
    """Blanks out each case or game that is not JSON. Every other character keeps its place."""
    parts, done, losses = [], 0, []
    for entry in ENTRY.finditer(text):
        with contextlib.suppress(ValueError):
            json.loads(entry[0])
            continue
        start, end = entry.span()
        if start < done:
            continue
        if len("".join(entry[0].split())) > LONGEST_ENTRY:
            # The damage may hide where another library begins, so the cases after it may be anyone's.
            end = last.start() + 1 if (last := LIST_END.search(text, end - 1)) else len(text)
            losses.append(f"characters {start:,} to {end:,}")
        parts += [text[done:start], "{}".ljust(end - start)]
        done = end
    return "".join([*parts, text[done:]]), tuple(losses)


def _contents(stored: Any, path: Path, losses: tuple[str, ...]) -> Contents:
    try:
        if stored["format"] != FORMAT:
            raise ValueError(f"its format is not {FORMAT}")
        if type(stored["version"]) not in NUMBERS:
            raise ValueError("its version is not a number")
        if stored["version"] > VERSION:
            raise InputError(f"{path} has format {stored['version']} and this CARL reads up to {VERSION}; upgrade CARL")
        libraries = [_with_bytes(library) for library in stored["libraries"]]
    except FAULTS as error:
        raise _not_whole(path, f"{error} is missing" if isinstance(error, KeyError) else str(error)) from error
    return parsed(libraries, stored.get("games"), losses)


def _not_whole(path: Path, cause: str) -> InputError:
    return InputError(f"{path} is not a whole export of cases: {cause}; export it again")


def _library(library: Library) -> dict[str, Any]:
    """The cases come last, so that a file which is cut off among them still says what they are."""
    task = {name: list(value) if isinstance(value, tuple) else value for name, value in vars(library.task).items()}
    revisions = [{**vars(each), "changes": base64.b64encode(each.changes).decode()} for each in library.revisions]
    about = {"engine": library.engine, "task": task, "trials": library.trials, "decisions": library.decisions}
    return {**about, "saves": library.saves, "revisions": revisions, "cases": list(map(_case, library.cases))}


def _case(case: Case) -> dict[str, Any]:
    stored = dict(vars(case))
    if not case.unmeasured:
        del stored["unmeasured"]
    return stored


def _with_bytes(library: Any) -> Any:
    """What is not as it should be stays as it is, for the parser to find."""

    def decoded(revision: Any) -> Any:
        with contextlib.suppress(*FAULTS):
            return {**revision, "changes": base64.b64decode(revision["changes"])}
        return revision

    with contextlib.suppress(*FAULTS):
        return {**library, "revisions": list(map(decoded, library["revisions"]))}
    return library
