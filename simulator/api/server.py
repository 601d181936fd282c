"""What the connections to one simulator share."""

from collections.abc import Sequence
from pathlib import Path

from s2clientprotocol import sc2api_pb2 as api

from .match import Match, Seat
from .relay import Network
from .setup import read_setup
from .shelf import MapShelf


class Server:
    """One simulator, the counterpart of one StarCraft II process.

    `maps` is searched for a game's map before the project's own maps are, and `replays` for a relative replay path,
    before the working folder.
    """

    def __init__(self, maps: Path | None = None, replays: Sequence[Path] = ()) -> None:
        self.shelf = MapShelf(maps)
        self.replays = (*replays, Path())
        self.match: Match | None = None
        """The game that was created last, which any connection may join."""
        self.standing: api.RequestCreateGame | None = None
        """A game that is created anew whenever the last has begun, for clients that only join, as ladder bots do."""
        self.vacant: Seat | None = None
        """The seat of a single-player game whose connection closed. The next connection takes it over."""
        self.network: Network | None = None

    def create(self, request: api.RequestCreateGame) -> Match:
        setup = read_setup(request, self.shelf)
        self.match = Match(setup, realtime=request.realtime, seeded=request.HasField("random_seed"))
        self.vacant = None
        return self.match

    def open_match(self) -> Match | None:
        """The game that has a free seat."""
        if self.match and not self.match.started:
            return self.match
        return None if self.standing is None else self.create(self.standing)
