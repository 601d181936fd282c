"""Starts the build of the game that a replay needs, under a pysc2 controller, and keeps it for the next replay."""

import logging
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from typing import Any

from s2clientprotocol import sc2api_pb2

from ..common.errors import InputError
from ..common.game_process import started_game
from ..common.installation import Installation, find_installation
from .skips import Reason, UnusableError

logging.disable(logging.WARNING)  # pysc2 logs its settings as a warning when it is imported.
try:
    from pysc2_evolved.lib import features, protocol, remote_controller
    from pysc2_evolved.run_configs.lib import Version
except ImportError:
    raise InputError("--route game needs pysc2-evolved; run: pip install pysc2-evolved") from None
finally:
    logging.disable(logging.NOTSET)

unpack_layer = features.Feature.unpack_layer
PATIENCE_SECONDS = 180
"""For the game to start, and for each of its answers."""
DOWNLOAD_SECONDS = 1800
_FAILURES = (
    *(OSError, RuntimeError, ValueError),
    *(protocol.ConnectionError, protocol.ProtocolError, remote_controller.ConnectError, remote_controller.RequestError),
)


def check_installed() -> Installation:
    if (installation := find_installation()) is None:
        raise InputError("--route game found no StarCraft II; set SC2PATH to its folder, or leave out --route")
    installation.check_startable()
    return installation


def version_in(metadata: bytes) -> Version:
    """By pattern, since a quote in the map's title makes the metadata invalid as JSON."""
    fields = dict(re.findall(r'"(GameVersion|BaseBuild|DataVersion)": *"([\w.-]*)"', metadata.decode(errors="replace")))
    if "GameVersion" not in fields or not re.fullmatch(r"Base[0-9]{1,9}", fields.get("BaseBuild", "")):
        raise UnusableError(Reason.NOT_PLAYED_BACK, "it is older than the game's API")
    return Version(
        fields["GameVersion"].rpartition(".")[0], int(fields["BaseBuild"][4:]), fields.get("DataVersion"), "SC2"
    )


class Engines:
    """At most one running game. Close it when done."""

    def __init__(self) -> None:
        self._version: Version | None = None
        self._controller: Any = None
        self._game = ExitStack()
        self._downloads: set[Version] = set()

    @cached_property
    def _installation(self) -> Installation:
        return check_installed()

    @contextmanager
    def running(self, version: Version | None, replay: bytes) -> Iterator[Any]:
        """A pysc2 controller. If the game fails, that replay is skipped and the next one gets a fresh game.

        A simulator replay has no version, since the simulator of any later build plays it back.
        """
        try:
            if self._controller is None or version != self._version:
                self._start_for(version, replay)
            yield self._controller
        except _FAILURES as error:
            if not isinstance(error, remote_controller.RequestError):
                self.close()
            cause = " ".join(str(error).split())
            needed = f"build {version.build_version}" if version else "the simulator as SC2PATH"
            raise UnusableError(Reason.NOT_PLAYED_BACK, f"it needs {needed}: {cause}") from error

    def map_data(self, local_map_path: str) -> bytes | None:
        """A game that a bot played names a map file. A ladder game's map is in Battle.net's cache."""
        with suppress(OSError):
            file = self._installation.map_named_in_replay(local_map_path) if local_map_path else None
            return file.read_bytes() if file else None
        return None

    def close(self) -> None:
        self._controller = None
        with suppress(*_FAILURES):
            self._game.close()

    def _start_for(self, version: Version | None, replay: bytes) -> None:
        """The retail game has only its newest build, and fetches another when asked. The Linux build is offline."""
        try:
            self._start(version)
        except _FAILURES:
            installation = self._installation
            if (
                not version
                or version in self._downloads
                or installation.platform == "Linux"
                or installation.is_simulator
            ):
                raise
            self._downloads.add(version)
            self._start(None, DOWNLOAD_SECONDS)
            request = sc2api_pb2.RequestReplayInfo(replay_data=replay, download_data=True)
            self._controller._client.send(replay_info=request)  # pysc2's own `replay_info` cannot ask for that.
            self._start(version)

    def _start(self, version: Version | None, patience_seconds: int = PATIENCE_SECONDS) -> None:
        installation = self._installation.of_build(version.build_version) if version else self._installation
        if not installation.executable.is_file():
            raise OSError(f"there is no {installation.executable}")
        self.close()
        game = self._game.enter_context(started_game(installation, version and version.data_version, is_quiet=True))
        controller = remote_controller.RemoteController(game.host, game.port, game, patience_seconds)
        game.note_listening()
        self._game.callback(controller.close)
        self._controller, self._version = controller, version
