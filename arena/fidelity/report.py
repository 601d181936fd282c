"""The result of a check, and the file of it that can be sent on. That names no folder and no account."""

import json
import os
import re
import traceback
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from s2clientprotocol import sc2api_pb2 as api

from ...common.engines import engine_of
from ...common.files import whole_file
from ...common.outputs import Output, begins_with
from ...common.startup import FRAMEWORK, release
from ...gamedata.patch import Patch
from ...simulator.maps.gamemap import GameMap
from ...simulator.maps.mapfile import map_to_json
from ..code_hash import code_hash
from .readings import Quantity

FORMAT = "carl-sim-check"
VERSION = 1
ONLY_DIFFERENCES = {"tables"}
"""Of these scenarios the file has only the figures that differ. Thousands of others are the simulator's own."""


@dataclass
class ScenarioCheck:
    name: str
    quantities: list[Quantity] = field(default_factory=list)
    failures: dict[str, Exception] = field(default_factory=dict)
    """By where: `start`, `game` or `simulator`."""

    @property
    def compared(self) -> list[Quantity]:
        """Without what a failure kept one engine from measuring."""
        return [each for each in self.quantities if not self.failures or (each.game and each.simulator)]

    @property
    def differences(self) -> list[Quantity]:
        return [quantity for quantity in self.compared if quantity.differs]

    def as_json(self) -> dict[str, Any]:
        differences = self.differences
        differing = {quantity.name for quantity in differences}
        kept = differences if self.name in ONLY_DIFFERENCES else self.quantities
        return {
            "name": self.name,
            "compared": len(self.compared),
            "differences": len(differences),
            "failures": {where: shareable(error) for where, error in self.failures.items()},
            "quantities": [asdict(quantity) | {"differs": quantity.name in differing} for quantity in kept],
        }


@dataclass
class FidelityReport:
    platform: str
    seed: int
    patch: Patch | None
    """The simulator's. This and the next two are None until a game has started."""
    ping: api.ResponsePing | None = None
    game_map: GameMap | None = None
    scenarios: list[ScenarioCheck] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        ping = self.ping
        return {
            "format": FORMAT,
            "version": VERSION,
            "carl": release(),
            "code_hash": code_hash(),
            "platform": self.platform,
            "engine": ping and engine_of(ping),
            "game_version": ping and ping.game_version,
            "data_version": ping and ping.data_version,
            "patch": self.patch and self.patch.name,
            "map": self.game_map and self.game_map.name,
            "seed": self.seed,
            "differences": sum(len(scenario.differences) for scenario in self.scenarios),
            "failed": [scenario.name for scenario in self.scenarios if scenario.failures],
            "scenarios": [scenario.as_json() for scenario in self.scenarios],
        }

    def write(self, path: Path) -> None:
        """With the map's ground, so that the simulator's side can be played again without the game."""
        stored = self.as_json() | {"ground": self.game_map and map_to_json(self.game_map)}
        report_output(path).check()
        with whole_file(path) as file:
            file.write(json.dumps(stored).encode())


def report_output(path: Path) -> Output:
    start = json.dumps({"format": FORMAT, "version": VERSION}).removesuffix("}")
    return Output(path, "sim check", begins_with(f"{start},".encode()))


def shareable(error: Exception) -> str:
    """Its type, the scenario's line, and its message unless that may hold a path or the user's name."""
    message = str(error)
    accounts = {os.environ.get(name, "").casefold() for name in ("USER", "USERNAME", "LOGNAME")} - {""}
    is_private = re.search(r"[/\\]|\.SC2Map", message, re.IGNORECASE) or any(
        name in message.casefold() for name in accounts
    )
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if FRAMEWORK in Path(frame.filename).parents]
    places = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"{type(error).__name__} at {places}" + ("" if is_private else f": {message}")
