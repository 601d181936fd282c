"""Writes a ladder zip. The same files give the same bytes."""

import hashlib
import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from arena.editions import FRAMEWORK, release
from arena.players import Carl, Guest
from gamedata.files import whole_file
from gamedata.names import InputError
from ladder.contents import Sources, is_ours
from ladder.live.manifest import MANIFEST, STARTING_CASES, Manifest
from learning.cases.contents import Contents, read_contents
from learning.cases.export import export_text

CARL_FILE, CARL_CLASS = FRAMEWORK / "bot" / "carl_bot.py", "CarlBot"
MOST_SOURCE_BYTES = 2 << 30
UNIX, READABLE_FILE = 3, 0o100644 << 16


@dataclass(frozen=True)
class Built:
    archive: bytes
    manifest: Manifest
    file_count: int
    own_files: list[str]
    """Those that came from the user's folder."""


def build(
    player: Carl | Guest, included: Sequence[Path] = (), cases: Path | None = None, models: Path | None = None
) -> Built:
    if isinstance(player, Guest) and not player.class_name:
        raise InputError(f"{player.path} is a ladder bot already; check it as it is, or write FILE.py:Class")
    if included and isinstance(player, Carl):
        raise InputError("--include adds files to your own bot; name that bot with --bot FILE.py:Class")
    file, class_name = (player.path, player.class_name) if isinstance(player, Guest) else (CARL_FILE, CARL_CLASS)
    sources = Sources(file)
    try:
        paths = sources.gather(included)
        own_files = [name for name in paths if not is_ours(name)]
        files = _read(paths | (_own_models(models) if models else {}))
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}; make it readable or move it") from error
    if not re.search(rf"\b{class_name}\b", files[sources.bot_file].decode(errors="replace")):
        raise InputError(f"{file} has no class {class_name}; write FILE.py:Class with your bot's class")
    if cases is not None:
        files[STARTING_CASES] = export_text(Contents(read_contents(cases).libraries, ())).encode()
    manifest = Manifest(player.race.name.lower(), sources.bot_file, class_name, _version(files, class_name))
    files[MANIFEST] = manifest.text().encode()
    return Built(_zipped(files), manifest, len(files), own_files)


def check_destination(out: Path) -> None:
    """A zip replaces only an empty file or one that was built here."""
    if out.suffix.lower() != ".zip" or out.is_dir():
        raise InputError(f"--out is {out}; name a file that ends in .zip")
    if out.exists() and out.stat().st_size:
        try:
            with zipfile.ZipFile(out) as archive:
                archive.getinfo(MANIFEST)
        except (KeyError, OSError, zipfile.BadZipFile) as error:
            raise InputError(f"{out} is not a zip that CARL built; remove it, or name another file") from error


def save(built: Built, out: Path) -> None:
    with whole_file(out) as file:
        file.write(built.archive)


def _read(paths: Mapping[str, Path]) -> dict[str, bytes]:
    sizes = {name: path.stat().st_size for name, path in paths.items()}
    if sum(sizes.values()) > MOST_SOURCE_BYTES:
        largest = max(sizes, key=sizes.__getitem__)
        raise InputError(f"the bot's files are over {MOST_SOURCE_BYTES >> 30} GiB; the largest is {largest}, move it")
    return {name: path.read_bytes() for name, path in paths.items()}


def _own_models(folder: Path) -> dict[str, Path]:
    """The user's networks, under the names of the shipped ones that they replace."""
    from learning.advice import Advisor
    from learning.weights import SHIPPED

    Advisor.load(folder)
    own = {shipped: folder / shipped.name for shipped in SHIPPED.resolve().iterdir()}
    return {shipped.relative_to(FRAMEWORK).as_posix(): path for shipped, path in own.items() if path.is_file()}


def _version(files: Mapping[str, bytes], class_name: str) -> str:
    digest = hashlib.sha256(class_name.encode())
    for name in sorted(files):
        digest.update(name.encode() + hashlib.sha256(files[name]).digest())
    return f"v{release().replace('.', '-')}_{digest.hexdigest()[:8]}"


def _zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)  # Dated 1980.
            member.create_system, member.external_attr = UNIX, READABLE_FILE
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
