"""The data files of CARL's own that a zip holds. Anything else in those folders is a stray of the checkout's."""

from collections.abc import Iterator
from pathlib import Path

from ..layers.shipped import CASE_FILES
from .project import Project

TABLES = ("abilities", "buffs", "effects", "production", "spells", "units", "upgrade_effects", "upgrades", "weapons")
RACES = ("protoss", "terran", "zerg")
_WEIGHTS = ("win", "win-both", "fight", *(f"build-{race}" for race in RACES))
NETWORKS = (*(f"learning/shipped/{name}.pt" for name in _WEIGHTS), "learning/shipped/preferences.json")
FILES = (
    *(f"gamedata/tables/{name}.csv" for name in TABLES),
    "gamedata/tables/build_times.csv",
    "gamedata/tables/display_names.csv",
    *(f"gamedata/tables/patches/5.0.{minor}.toml" for minor in (15, 16, 17)),
    *(f"layers/data/races/{race}.toml" for race in RACES),
    *(f"layers/data/{name}" for name in CASE_FILES),
    *NETWORKS,
)
OPENINGS = "layers/data/openings"
"""CARL plays every opening that it finds there."""
FOLDERS = ("gamedata/tables", "layers/data", "learning/shipped")


def own_data(framework: Path) -> Iterator[tuple[str, str | None]]:
    """Each file in CARL's data folders, with the reason if it is left out."""
    # An installed CARL often lies in an ignored folder, or is made of links into a cache.
    checkout = Project(framework, "pyproject.toml") if (framework / "pyproject.toml").is_file() else None
    yield from ((name, None) for name in FILES)
    for path in sorted(path for folder in FOLDERS for path in (framework / folder).rglob("[!.]*") if path.is_file()):
        name = path.relative_to(framework).as_posix()
        if name == f"{OPENINGS}/{path.stem}.toml":
            yield name, checkout.obstacle(name) if checkout else None
        elif name not in FILES:
            yield name, "it is in CARL's folder, and is not one of CARL's files"
