"""Starts, through pysc2, the build of the game that a replay needs, and keeps it for the next replay."""

import logging
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from ..common.errors import InputError
from .skips import Reason, UnusableError

logging.disable(logging.WARNING)  # pysc2 logs its settings as a warning when it is imported.
try:
    from pysc2_evolved import run_configs
    from pysc2_evolved.lib import features, protocol, remote_controller, sc_process
    from pysc2_evolved.run_configs.lib import Version
except ImportError:
    raise InputError("--route game needs pysc2-evolved; run: pip install pysc2-evolved") from None
finally:
    logging.disable(logging.NOTSET)

unpack_layer = features.Feature.unpack_layer
SIMULATOR_VERSION = "latest"
"""The version to start for a simulator replay, which the simulator of any later build plays back."""
_FAILURES = (
    *(OSError, RuntimeError, ValueError, sc_process.SC2LaunchError),
    *(protocol.ConnectionError, protocol.ProtocolError, remote_controller.ConnectError, remote_controller.RequestError),
)


def check_installed() -> None:
    try:
        run_configs.get()
    except _FAILURES as error:
        raise InputError(
            f"--route game found no StarCraft II ({error}); set SC2PATH to its folder, or leave out --route"
        ) from error


def version_in(metadata: bytes) -> Version:
    """By pattern, since a quote in the map's title makes the metadata invalid as JSON."""
    fields = dict(re.findall(r'"(GameVersion|BaseBuild|DataVersion)": *"([\w.-]*)"', metadata.decode(errors="replace")))
    if "GameVersion" not in fields or not re.fullmatch(r"Base[0-9]{1,9}", fields.get("BaseBuild", "")):
        raise UnusableError(Reason.NOT_PLAYED_BACK, "it is older than the game's API")
    # With every field given pysc2 takes the version as it is, so builds newer than its own list work too.
    return Version(
        fields["GameVersion"].rpartition(".")[0], int(fields["BaseBuild"][4:]), fields.get("DataVersion"), "SC2"
    )


class Engines:
    """At most one running game. Close it when done."""

    def __init__(self) -> None:
        self._version: Version | str | None = None
        self._config: Any = None
        self._process: Any = None

    @contextmanager
    def running(self, version: Version | str) -> Iterator[Any]:
        """A pysc2 controller. If the game fails, that replay is skipped and the next one gets a fresh game."""
        try:
            if version != self._version:
                self.close()
                self._config = run_configs.get(version)
                self._process = self._config.start(want_rgb=False, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
                self._version = version
            yield self._process.controller
        except _FAILURES as error:
            if not isinstance(error, remote_controller.RequestError):
                self.close()
            cause = " ".join(str(error).split())
            needed = "the simulator as SC2PATH" if isinstance(version, str) else f"build {version.build_version}"
            raise UnusableError(Reason.NOT_PLAYED_BACK, f"it needs {needed}: {cause}") from error

    def map_data(self, local_map_path: str) -> bytes | None:
        """A game that a bot played names a map file. A ladder game's map is in Battle.net's cache."""
        with suppress(ValueError, OSError):
            return self._config.map_data(local_map_path) if local_map_path else None
        return None

    def close(self) -> None:
        process, self._process, self._version = self._process, None, None
        if process:
            with suppress(*_FAILURES):
                process.close()
