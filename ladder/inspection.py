"""The rules that can be checked without running a zip or unpacking it: its size, its layout and its secrets."""

import zipfile
from collections.abc import Iterator
from pathlib import PureWindowsPath

from ..arena.external.ladder_bots import ENTRY, MIB, pieces
from .findings import Finding, some

FREE_LIMIT_MIB = 50
CODE_AND_MODELS = (".py", ".pt", ".pth", ".onnx", ".safetensors", ".h5", ".keras")
OTHER_LANGUAGES = (".dll", ".exe", ".jar", ".js")


def size_findings(archive: zipfile.ZipFile, size: int, limit_mib: int) -> Iterator[Finding]:
    if size > limit_mib * MIB:
        members = sorted(archive.infolist(), key=lambda member: -member.compress_size)[:3]
        largest = ", ".join(f"{member.filename} ({member.compress_size / MIB:.1f} MiB)" for member in members)
        remedy = f"Leave out what the bot does not read; the largest are {largest}. Supporters can pass --size-limit."
        yield Finding("size", f"The zip is {size / MIB:.1f} MiB, over the limit of {limit_mib} MiB.", remedy)


def layout_findings(archive: zipfile.ZipFile) -> Iterator[Finding]:
    names = [member.orig_filename for member in archive.infolist() if not member.is_dir()]
    if backslashed := [name for name in names if "\\" in name]:
        problem = f"Linux reads the backslashes in {some(backslashed)} as part of a name, not as folders."
        yield Finding("layout", problem, "Make the zip with 7-Zip or `python -m zipfile -c`.")
    if outside := [name for name in names if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts]:
        problem = f"{some(outside)} would unpack outside the bot's folder."
        yield Finding("layout", problem, "Make the zip from inside that folder.")
    if ENTRY not in names:
        yield Finding("layout", f"There is no {ENTRY} at the top of the zip.", _entry_remedy(names))
    folders = {name[:place] for name in names for place, letter in enumerate(name) if letter == "/"}
    if doubled := sorted(folders.intersection(names)):
        yield Finding("layout", f"{some(doubled)} is both a file and a folder.", "Make the zip again from one folder.")
    in_data = [each.filename for each in archive.infolist() if each.filename.startswith("data/") and each.file_size]
    masked = [name for name in in_data if name.endswith(CODE_AND_MODELS)]
    if in_data:
        problem = f"Saved data is unpacked over data/, so an old copy will mask {some(masked or in_data)} for good."
        remedy = "Ship such files in another folder. If the bot changes one, have it copy that into data/ first."
        yield Finding("layout", problem, remedy, fatal=bool(masked))


def _entry_remedy(names: list[str]) -> str:
    if below := min((name for name in names if name.endswith(f"/{ENTRY}")), key=len, default=None):
        return f"Zip what is inside {below.removesuffix(ENTRY)}, not the folder itself."
    top = [name for name in names if "/" not in name]
    if alike := [name for name in top if name.lower().startswith(("run", "main")) and ".py" in name.lower()]:
        return f"Rename {alike[0]} to {ENTRY}, the only name that the ladder starts."
    if any(name.endswith(OTHER_LANGUAGES) for name in top):
        return "If this bot is not written in Python, this check cannot judge it."
    return f"Add a {ENTRY} that joins the ladder's game, or make the zip with `carl ladder build`."


def secret_findings(archive: zipfile.ZipFile, token: bytes) -> Iterator[Finding]:
    """Reads each file to its end even with no token, which shows that none is damaged."""
    holders = {}
    for member in archive.infolist():
        window = b""
        for piece in pieces(archive, member):
            if token and token in (window := window[-len(token) :] + piece):
                holders[member.filename] = True
    if holders:
        problem = f"Your AI Arena token is in {some(list(holders))}."
        yield Finding("secret", problem, "Take it out, and make the zip again.")
