"""What the connections to one simulator share."""

from collections.abc import Sequence
from pathlib import Path

from s2clientprotocol import sc2api_pb2 as api

from ...gamedata.patch_files import PatchLike, find_patch
from .map_store import MapStore
from .match import MatchClient, ServerMatch
from .position import PositionMatch, is_position
from .relay import Rendezvous
from .setup import read_setup


class Server:
    """One simulator, the counterpart of one StarCraft II process.

    `maps` is searched for a game's map before the project's own maps are, and `replays` for a relative replay path,
    before the working folder.
    """

    def __init__(self, maps: Path | None = None, replays: Sequence[Path] = (), patch: PatchLike = None) -> None:
        self.maps = MapStore(maps)
        self.replays = (*replays, Path())
        self.patch = find_patch(patch)
        """Of the games that it creates. A position or a replay has its own."""
        self.match: ServerMatch | None = None
        """The game that was created last, which any connection may join."""
        self.open_game: api.RequestCreateGame | None = None
        """A game that is created anew whenever the last has begun, for clients that only join, as ladder bots do."""
        self.disconnected: MatchClient | None = None
        """The client of a single-player game whose connection closed. The next connection takes it over."""
        self.network: Rendezvous | None = None

    def create(self, request: api.RequestCreateGame) -> ServerMatch:
        if is_position(request.local_map.map_path):
            self.match = PositionMatch(request)
        else:
            setup = read_setup(request, self.maps, self.patch)
            self.match = ServerMatch(setup, realtime=request.realtime, seeded=request.HasField("random_seed"))
        self.disconnected = None
        return self.match

    def open_match(self) -> ServerMatch | None:
        """The game that a client can still join."""
        if self.match and not self.match.started:
            return self.match
        return None if self.open_game is None else self.create(self.open_game)
