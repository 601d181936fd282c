"""Finds a patch: a shipped one by its name, a user's by its file, or the one that a stored game names."""

import functools
import json
import os
import re
from pathlib import Path
from typing import Any

from ..common.errors import InputError
from ..common.names import expanded
from ..common.toml_files import by_key, reading, settings_in
from . import TABLES
from .abilities import ABILITIES
from .buffs import BUFFS, EFFECTS
from .build_times import LADDER_BUILD
from .overlay import SECTIONS, overlaid
from .patch import Patch, PatchRules
from .production import RECIPES_BY_ABILITY
from .spells import SPELLS
from .units import UNITS
from .upgrades import UPGRADE_EFFECTS, UPGRADES
from .weapons import WEAPONS

VERSION = 1
SHIPPED = {path.stem: path for path in sorted((TABLES / "patches").glob("*.toml"))}
LADDER_PATCH = Patch(
    name="5.0.14",
    build=LADDER_BUILD,
    source='"5.0.14"',
    rules=PatchRules(),
    units=UNITS,
    weapons=WEAPONS,
    production=RECIPES_BY_ABILITY,
    upgrades=UPGRADES,
    upgrade_effects=UPGRADE_EFFECTS,
    abilities=ABILITIES,
    spells=SPELLS,
    buffs=BUFFS,
    effects=EFFECTS,
    moved_ids={},
)
"""The tables as they are, and the default."""
PATCH_NAMES = (LADDER_PATCH.name, *SHIPPED)

PatchLike = Patch | str | os.PathLike[str] | None
"""A patch, a shipped one's name, an overlay's file, or None for the ladder's."""


def find_patch(typed: PatchLike) -> Patch:
    """Raises InputError for an unknown name, and for a mistake in a file, with its line."""
    if typed is None or isinstance(typed, Patch):
        return typed or LADDER_PATCH
    if typed in PATCH_NAMES:
        return _shipped(str(typed))
    if not isinstance(typed, str | os.PathLike) or not os.path.isfile(path := expanded(os.fspath(typed))):  # noqa: PTH113
        raise InputError(f"there is no patch {str(typed)!r}; choose {', '.join(PATCH_NAMES)}, or name a TOML file")
    with settings_in(path) as table:
        if not table:
            raise InputError("it is empty; write what differs, such as `rules.starting_workers = 10`")
        overlay = by_key(table, ("version", "name", "extends", "build", *SECTIONS))
        overlay.setdefault("name", re.sub(r"[^\w.+-]", "_", Path(path).stem, flags=re.ASCII))
        with reading("name"):
            if overlay["name"] in PATCH_NAMES:
                raise InputError(f"{overlay['name']} is a shipped patch; give this one a `name` of its own")
        return stored_patch(overlay)


def stored_patch(stored: Any) -> Patch:
    """From `Patch.stored`. A file from before there were patches has None."""
    if stored is None or stored in PATCH_NAMES:
        return find_patch(stored)
    if not isinstance(stored, dict):
        raise InputError(f"this CARL has no patch {stored!r}; upgrade it")
    return _from_json(json.dumps(stored, default=str))


@functools.cache
def _shipped(name: str) -> Patch:
    if name not in SHIPPED:
        return LADDER_PATCH
    with settings_in(SHIPPED[name]) as table:
        return _made(table | {"name": name}, json.dumps(name))


@functools.cache
def _from_json(source: str) -> Patch:
    return _made(json.loads(source), source)


def _made(overlay: dict[str, Any], source: str) -> Patch:
    with reading("version"):
        if type(version := overlay.get("version", VERSION)) is not int:
            raise InputError(f"the version is {version!r}; write `version = {VERSION}`, without quotes")
        if version != VERSION:
            raise InputError(f"this CARL reads version {VERSION}, not {version!r}; upgrade it")
    with reading("extends"):
        if (parent := overlay.get("extends", LADDER_PATCH.name)) not in PATCH_NAMES:
            raise InputError(f"there is no patch {parent!r} to extend; choose {', '.join(PATCH_NAMES)}")
    with reading("name"):
        if not isinstance(name := overlay.get("name"), str) or not re.fullmatch(r"[\w.+-]{1,64}", name, re.ASCII):
            raise InputError(f"{name!r} cannot name a patch; use up to 64 of A-Z, a-z, 0-9, dots and hyphens")
    with reading("build"):
        if type(build := overlay.get("build", _shipped(parent).build)) is not int or not 0 < build < 1 << 31:
            raise InputError(f"the build is {build!r}; give a whole number, such as {LADDER_PATCH.build}")
    return overlaid(_shipped(parent), overlay, name=name, build=build, source=source)
