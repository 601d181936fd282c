"""Writes a ladder zip. The same files give the same bytes."""

import contextlib
import io
import json
import os
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..arena.external.bot_files import CARL_BOT_FILE
from ..arena.external.ladder_bots import check_members, open_zip, pieces
from ..arena.players import Carl, ExternalBot
from ..common.digests import bytes_digest, stream_digest
from ..common.errors import InputError
from ..common.files import whole_file
from ..common.outputs import Output
from ..common.startup import FRAMEWORK, PACKAGE, release
from ..learning.cases.contents import read_contents
from ..learning.cases.export import export_text
from ..learning.cases.owners import to_pack
from .contents import LeftOut, ZipContents, name_in_zip
from .findings import Finding
from .live.manifest import MANIFEST, STARTING_CASES, VERSION, Manifest
from .own_data import NETWORKS

CARL = FRAMEWORK / CARL_BOT_FILE, "CarlBot"
MOST_SOURCE_BYTES = 2 << 30
UNIX, READABLE_FILE = 3, 0o100644 << 16


@dataclass(frozen=True)
class Built:
    archive: bytes
    manifest: Manifest
    files: list[str]
    own_files: dict[str, str]
    """Those that came from the user's folder, with why each is packed."""
    from_options: dict[str, str]
    """Those that --cases and --models gave, with the option."""
    left_out: list[LeftOut]
    findings: list[Finding]


def build(
    player: Carl | ExternalBot,
    included: Sequence[Path] = (),
    cases: Path | None = None,
    models: Path | None = None,
    out: Path | None = None,
) -> Built:
    """It writes nothing. `out` is named so that the last zip is never packed into the next."""
    if isinstance(player, ExternalBot) and not player.class_name:
        raise InputError(f"{player.path} is a ladder bot already; check it as it is, or write FILE.py:Class")
    if included and isinstance(player, Carl):
        raise InputError("--include adds files to your own bot; name that bot with --bot FILE.py:Class")
    file, class_name = (player.path, player.class_name) if isinstance(player, ExternalBot) else CARL
    try:
        chosen, networks = ZipContents(file, included, out), _own_models(models) if models else {}
        files = _read(chosen.paths | networks)
    except OSError as error:
        raise InputError(f"cannot read {error.filename}: {error.strerror}; make it readable or move it") from error
    if not re.search(rf"\b{class_name}\b", files[name_in_zip(chosen.bot_file)].decode(errors="replace")):
        raise InputError(f"{file} has no class {class_name}; write FILE.py:Class with your bot's class")
    from_options = dict.fromkeys(networks, "--models")
    if cases is not None:
        # Its games stay behind, since they name the user's opponents.
        files[STARTING_CASES] = export_text(to_pack(read_contents(cases), chosen.paths.values())).encode()
        from_options[STARTING_CASES] = "--cases"
    digests = {name: bytes_digest(data) for name, data in files.items()}
    version = f"v{release().replace('.', '-')}_{_digest(digests, class_name)}"
    manifest = Manifest(player.race.name.lower(), chosen.bot_file, class_name, version)
    files[MANIFEST] = manifest.text().encode()
    own = {name_in_zip(name): why for name, why in sorted(chosen.own.items())}
    left_out = [chosen.left_out[name] for name in sorted(chosen.left_out)]
    return Built(_zipped(files), manifest, sorted(files), own, from_options, left_out, list(chosen.findings()))


def check_destination(out: Path) -> None:
    if out.suffix.lower() != ".zip" or os.path.isdir(out):  # noqa: PTH112  It takes any text.
        raise InputError(f"--out is {out}; name a file that ends in .zip")
    Output(out, "ladder build", _is_as_built).check()


def save(built: Built, out: Path) -> None:
    check_destination(out)
    with whole_file(out) as file:
        file.write(built.archive)


def _is_as_built(path: Path) -> bool:
    """The version in its manifest is a digest of its other files, so a zip that was edited since is the user's."""
    with contextlib.suppress(InputError, KeyError, TypeError, AttributeError), open_zip(path) as archive:
        manifest = json.loads(next(pieces(archive, archive.getinfo(MANIFEST)), b""))
        if manifest.get("format_version", 1) > VERSION:
            return False
        members = (member for member in archive.infolist() if member.filename != MANIFEST)
        digests = {member.filename: stream_digest(pieces(archive, member)) for member in members}
        return manifest["version"].endswith(f"_{_digest(digests, manifest['bot_class'])}")
    return False


def _read(paths: Mapping[str, Path]) -> dict[str, bytes]:
    if unwritable := [name for name in paths if re.search("[\ud800-\udfff]", name)]:
        raise InputError(f"the name {unwritable[0]!a} is not text that a zip can hold; rename it")
    sizes = {name: path.stat().st_size for name, path in paths.items()}
    if sum(sizes.values()) > MOST_SOURCE_BYTES:
        largest = max(sizes, key=sizes.__getitem__)
        raise InputError(f"the bot's files are over {MOST_SOURCE_BYTES >> 30} GiB; the largest is {largest}, move it")
    return {name: path.read_bytes() for name, path in paths.items()}


def _own_models(folder: Path) -> dict[str, Path]:
    """The user's networks, under the names of the shipped ones that they replace."""
    from ..learning.advice import Advisor

    Advisor.load(folder)
    own = {f"{PACKAGE}/{name}": folder / Path(name).name for name in NETWORKS}
    return {name: path for name, path in own.items() if path.is_file()}


def _digest(digests: Mapping[str, str], class_name: str) -> str:
    """It must not change, since the zips of earlier releases are recognised by it."""
    files = (name.encode() + bytes.fromhex(digests[name]) for name in sorted(digests))
    return bytes_digest(class_name.encode(), *files)[:8]


def _zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)  # Dated 1980.
            member.create_system, member.external_attr = UNIX, READABLE_FILE
            archive.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    check_members(archive.infolist(), buffer.tell(), "the zip")
    return buffer.getvalue()
