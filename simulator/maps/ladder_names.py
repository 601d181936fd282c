"""The ladder's names for maps, which end in a version: `PylonAIE_v4` is a version of `PylonAIE`."""

import re
from collections.abc import Iterable

from ...common.names import fold

VERSION_ENDING = re.compile(r"(?:[\s_-]|(?<=aie))v(\d{1,4})$", re.IGNORECASE)
ON_THE_LADDER = (
    "IncorporealAIE_v4",
    "LeyLinesAIE_v3",
    "MagannathaAIE_v2",
    "PersephoneAIE_v4",
    "PylonAIE_v4",
    "TorchesAIE_v4",
    "UltraloveAIE_v2",
)
"""What bots ask for. python-sc2 wants a file of that very name, so an installation has to know these beforehand."""


def without_version(name: str) -> str:
    return VERSION_ENDING.sub("", name)


def matching_name(typed: str, names: Iterable[str]) -> str | None:
    """The very name; else for a version, the map that names none; else for no version, the map's latest."""
    by_fold = {fold(name): name for name in reversed(list(names))}
    for wanted in (typed, without_version(typed)):
        if fold(wanted) in by_fold:
            return by_fold[fold(wanted)]
    versions = [name for name in by_fold.values() if fold(without_version(name)) == fold(typed)]
    return max(versions, key=lambda name: int(VERSION_ENDING.findall(name)[0]), default=None)


def other_names(names: Iterable[str]) -> dict[str, str]:
    """Further names that bots may ask for, each with the one of `names` that it means."""
    known = list(names)
    asked = (*map(without_version, known), *ON_THE_LADDER)
    taken = {"", *map(fold, known)}
    return {name: meant for name in asked if fold(name) not in taken and (meant := matching_name(name, known))}
