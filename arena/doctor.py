"""What this machine has of the things that CARL uses, and what to do about the rest. It changes nothing.

Each check imports what it needs, so that a package that does not load spoils only its own lines.
"""

import os
import platform
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from importlib import import_module, metadata, util
from pathlib import Path
from typing import Any

from ..common.errors import InputError
from ..common.home import default_cases, home, maps_folder

PACKAGES = {"burnysc2": "sc2.bot_ai", "numba": "numba", "torch": "torch", "SQLAlchemy": "sqlalchemy"}
"""By distribution, a module that shows whether it loads."""
EXTRAS = {
    "cluster": ("distributed", "--scheduler", '"dask[distributed]"'),
    "pysc2": ("pysc2_evolved", "dataset build --route game", "pysc2-evolved"),
}
"""For each, a module that shows whether it is there, what needs it, and what to install."""
REINSTALL = "install CARL again, in a new virtual environment"


class State(StrEnum):
    OK = "ok"
    ABSENT = "absent"
    """CARL works without it."""
    BROKEN = "broken"


@dataclass(frozen=True)
class Diagnosis:
    state: State
    found: str
    remedy: str = ""
    facts: dict[str, Any] = field(default_factory=dict)


def python() -> Diagnosis:
    for module in PACKAGES.values():
        import_module(module)
    versions = {"Python": platform.python_version(), **{name: metadata.version(name) for name in PACKAGES}}
    found = ", ".join(f"{name} {version}" for name, version in versions.items())
    return Diagnosis(State.OK, f"{found}, on {platform.system()}", facts={"versions": versions})


def game() -> Diagnosis:
    from ..common.installation import find_installation
    from .engines.trial import try_installation

    installation = find_installation()
    if installation is None:
        remedy = "games are played in the simulator; if the game is installed, set SC2PATH to its folder"
        return Diagnosis(State.ABSENT, "StarCraft II was not found", remedy, {"folder": None})
    facts = {"folder": str(installation.folder), "maps": sorted(installation.ladder_maps())}
    found = f"StarCraft II build {installation.build} in {installation.folder}, with {len(facts['maps'])} ladder maps"
    if installation.is_simulator:
        found = f"{installation.folder} holds the simulator, from `carl sim install`"
    try:
        try_installation(installation)
    except InputError as error:
        cause, remedy = _cause_and_remedy(error)
        return Diagnosis(State.BROKEN, f"{found}, but {cause}", remedy, facts)
    if installation.is_simulator:
        return Diagnosis(State.ABSENT, found, "to play StarCraft II, unset SC2PATH or set it to the game", facts)
    if not facts["maps"]:
        return Diagnosis(State.ABSENT, found, f"put .SC2Map files in {installation.maps_folder}", facts)
    remedy = f"for bots that python-sc2 starts by itself, run `ln -s Maps maps` in {installation.folder}"
    return Diagnosis(State.OK, found, "" if installation.reads_maps_folder else remedy, facts)


def simulator() -> Diagnosis:
    from ..common.jit import cache_folder
    from ..simulator.kernels.compiler import KERNELS

    folder = cache_folder()
    if KERNELS.is_compiled():
        return Diagnosis(State.OK, f"compiled, in {folder}")
    if _can_write(folder):
        return Diagnosis(State.ABSENT, "not compiled yet", "the first game compiles it, which takes up to a minute")
    found = f"{folder} cannot be written, so every run compiles for up to a minute"
    return Diagnosis(State.ABSENT, found, "set NUMBA_CACHE_DIR to a folder that you can write")


def maps() -> Diagnosis:
    from ..simulator.maps.builtin import LADDER_STYLE
    from ..simulator.maps.catalog import load_map, saved_maps

    own = saved_maps(maps_folder())
    for path in own.values():
        load_map(path)
    found = f"the simulator has {len(LADDER_STYLE)} built in, and {len(own)} of yours in {maps_folder()}"
    remedy = "" if own else "for a real map, play it once in StarCraft II, or add a capture with `carl maps import`"
    return Diagnosis(State.OK, found, remedy, {"built_in": list(LADDER_STYLE), "own": list(own)})


def gpu() -> Diagnosis:
    import torch

    from ..learning.training.devices import choose_device

    device = choose_device("auto").type
    if device != "cpu":
        name = torch.cuda.get_device_name() if device == "cuda" else "Apple's GPU"
        return Diagnosis(State.OK, f"{name}, which `carl train` will use", facts={"device": device})
    remedy = "playing needs none, and `carl train` runs on the CPU"
    if shutil.which("nvidia-smi"):
        remedy += "; for this machine's NVIDIA card, install a CUDA build of torch that suits its driver"
    return Diagnosis(State.ABSENT, f"torch {torch.__version__} finds none", remedy, {"device": device})


def models() -> Diagnosis:
    from ..learning.advice import Advisor
    from ..learning.weights import SHIPPED, load_model, ours_in

    try:
        Advisor.load()
        names = sorted(path.stem for path in SHIPPED.glob("*.pt"))
        for name in ours_in(SHIPPED):
            load_model(name)
    except InputError as error:
        return Diagnosis(State.BROKEN, _cause_and_remedy(error)[0], REINSTALL)
    return Diagnosis(State.OK, f"{', '.join(names)} load", facts={"names": names})


def library() -> Diagnosis:
    from ..learning.cases.contents import readable_contents

    path = default_cases()
    if not (_can_write(home()) and _can_write(path)):
        return Diagnosis(State.BROKEN, f"{path} cannot be written", "set CARL_HOME to a folder that you can write")
    if not path.exists():
        remedy = "the first game makes it, from the shipped cases"
        return Diagnosis(State.ABSENT, f"there is no {path} yet", remedy, {"file": str(path), "cases": 0, "games": 0})
    try:
        contents = readable_contents(path)
    except InputError as error:
        cause, remedy = _cause_and_remedy(error)
        return Diagnosis(State.BROKEN, cause, remedy if "upgrade" in remedy else "move it away, and a new one starts")
    facts = {"file": str(path), "cases": contents.case_count, "games": len(contents.games)}
    if contents.losses:
        found = f"{path} is damaged, and has lost {contents.lost}"
        remedy = f"the next game keeps the {contents.case_count:,} cases that can be read, and a copy of the file"
        return Diagnosis(State.BROKEN, found, remedy, facts)
    return Diagnosis(State.OK, "{file} (cases: {cases:,}, games: {games:,})".format(**facts), facts=facts)


def extras() -> Diagnosis:
    missing = [name for name, (module, *_) in EXTRAS.items() if util.find_spec(module) is None]
    if not missing:
        return Diagnosis(State.OK, f"installed: {', '.join(EXTRAS)}", facts={"missing": missing})
    uses = " and ".join(EXTRAS[name][1] for name in missing)
    remedy = f"for {uses}, run: pip install {' '.join(EXTRAS[name][2] for name in missing)}"
    return Diagnosis(State.ABSENT, f"not installed: {', '.join(missing)}", remedy, {"missing": missing})


CHECKS: tuple[Callable[[], Diagnosis], ...] = (python, game, simulator, maps, gpu, models, library, extras)


def examine() -> Iterator[tuple[str, Diagnosis]]:
    for check in CHECKS:
        try:
            diagnosis = check()
        except InputError as error:
            diagnosis = Diagnosis(State.BROKEN, *_cause_and_remedy(error))
        except Exception as error:  # A package that does not load may raise anything.
            diagnosis = Diagnosis(State.BROKEN, f"{type(error).__name__}: {' '.join(str(error).split())}", REINSTALL)
        yield check.__name__, diagnosis


def _cause_and_remedy(error: InputError) -> tuple[str, str]:
    cause, _, remedy = str(error).rpartition("; ")
    return (cause, remedy) if cause else (remedy, "")


def _can_write(path: Path) -> bool:
    """Or make it, if it does not exist."""
    nearest = next(place for place in (path, *path.absolute().parents) if os.path.exists(place))  # noqa: PTH110
    return os.access(nearest, os.W_OK) and (nearest == path or nearest.is_dir())
