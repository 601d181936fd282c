"""Starts and stops one process of an installed game, for playing and for playing replays back.

python-sc2's `SC2Process` is not used. On Linux it ends with `wineserver -k`, which stops every Wine program of the
user, the games of other workers among them. pysc2's launcher knows neither WSL nor Wine.
"""

import contextlib
import os
import shutil
import signal
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

import portpicker
import psutil
from sc2 import paths, wsl

from .installation import Installation
from .processes import Family, family, kill_family

LOOPBACK = "127.0.0.1"


class GameProcess:
    """It listens some seconds after it has started."""

    def __init__(
        self, installation: Installation, scratch: Path, members: Family, data_version: str | None, is_quiet: bool
    ) -> None:
        self._installation, self._scratch, self._members = installation, scratch, members
        # Under WSL2 the game is on another host. The simulator in its place is not.
        hosts = {} if installation.is_simulator else dict(os.environ)
        self.host, self.port = hosts.get("SC2CLIENTHOST", LOOPBACK), portpicker.pick_unused_port()
        command = [str(installation.executable), "-listen", hosts.get("SC2SERVERHOST", self.host)]
        command += ["-port", str(self.port), "-dataDir", str(installation.folder), "-tempDir", str(scratch)]
        command += ["-displayMode", "0", *(["-dataVersion", data_version.upper()] if data_version else [])]
        folder = installation.working_folder
        self._child: subprocess.Popen
        if installation.is_under_wsl:
            self._child = wsl.run(command, folder)
        else:
            starter = paths.get_runner_args(folder) if installation.is_under_wine else []
            output = subprocess.DEVNULL if is_quiet else None
            self._child = subprocess.Popen([*starter, *command], cwd=folder, stdout=output, stderr=subprocess.DEVNULL)
        members.adopt(self._child.pid)
        self._is_stopped = False

    @property
    def url(self) -> str:
        return f"ws://{self.host}:{self.port}/sc2api"

    @property
    def exit_status(self) -> int | None:
        """None while it may be running. Under Wine and WSL a starter exits with 0, and the game runs on."""
        has_starter = self._installation.is_under_wine or self._installation.is_under_wsl
        status = self._child.poll()
        return None if has_starter and status == 0 else status

    @property
    def running(self) -> bool:
        """As pysc2's controller asks it."""
        return self.exit_status is None

    def note_listening(self) -> None:
        """From now on a game under Wine is ended even if this process is killed outright."""
        for pid in self._under_wine():
            self._members.adopt(pid)

    def stop(self) -> None:
        if self._is_stopped:
            return
        self._is_stopped = True
        if self._installation.is_under_wsl:
            with contextlib.suppress(OSError):
                wsl.kill(self._child)
        else:
            for pid in self._under_wine():
                kill_family(pid)
            if self._child.poll() is None:
                kill_family(self._child.pid)
            self._child.wait()
        portpicker.return_port(self.port)
        shutil.rmtree(self._scratch, ignore_errors=True)  # Windows may not yet let go of it.

    def _under_wine(self) -> list[int]:
        """Wine's game is no child of ours. Its temporary folder tells it from the user's other programs."""
        others = psutil.process_iter(["cmdline"]) if self._installation.is_under_wine else ()
        alike = (each.pid for each in others if self._scratch.name in " ".join(each.info["cmdline"] or ()))
        return [pid for pid in alike if pid != self._child.pid]


@contextlib.contextmanager
def started_game(
    installation: Installation, data_version: str | None = None, *, is_quiet: bool = False
) -> Iterator[GameProcess]:
    """Raises OSError if it cannot be started.

    It is stopped also when this process is told to terminate, since a game left behind holds gigabytes.
    """

    def terminate(*_: object) -> None:
        game.stop()
        signal.signal(signal.SIGTERM, previous)
        signal.raise_signal(signal.SIGTERM)

    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="SC2_", ignore_cleanup_errors=True)))
        game = GameProcess(installation, scratch, stack.enter_context(family(scratch)), data_version, is_quiet)
        if threading.current_thread() is threading.main_thread():
            previous = signal.signal(signal.SIGTERM, terminate)
            stack.callback(signal.signal, signal.SIGTERM, previous)
        stack.callback(game.stop)
        yield game
