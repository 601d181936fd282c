"""A created game: its clients, and the clock that keeps them in step."""

import asyncio
import contextlib
import dataclasses
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from s2clientprotocol import sc2api_pb2 as api

from ...common.errors import InputError
from ...gamedata.clock import LOOPS_PER_SECOND
from .refusal import NEEDS_RULES, RefusalError, RequestError
from .saver import Saver
from .setup import Setup, fresh_seed
from .wire import Parts

if TYPE_CHECKING:
    from ...formats.replay.file import ReplayFile
    from .playback import Playback
    from .simulation import Simulation
    from .stored_view import StoredView
    from .view import ApiView

LONGEST_RUN_LOOPS = 448
"""A long step is taken in pieces, between which the server answers its other clients."""

LONGEST_SLEEP_SECONDS = 0.25
"""In real time, a client that waits for a far loop still hears this soon that the game has ended."""

LINGER_SECONDS = 3
"""python-sc2 kills both processes as soon as one client is done, so a leaving client waits this long for the other."""


@dataclass(eq=False)
class MatchClient:
    """One client of a match: the player that it plays or observes, and its view."""

    match: "ServerMatch"
    player: int
    options: api.InterfaceOptions
    through_fog: bool = False
    wanted_loop: int = 0
    knows_result: bool = False
    """As in the real game, a client learns of the end by stepping or observing, never in the middle of its turn."""
    view: "ApiView | StoredView" = dataclasses.field(init=False)
    _computer_view: "ApiView | None" = dataclasses.field(init=False, default=None)

    def open_view(self) -> None:
        """Start the player's view of the game anew."""
        from .playback import Playback
        from .stored_view import StoredView
        from .view import ApiView

        if isinstance(simulation := self.match.simulation, Playback):
            self.view = StoredView(simulation, self.player, self.options, through_fog=self.through_fog)
        else:
            self.view = ApiView(simulation, self.player, self.options, through_fog=self.through_fog)
            self.view.news.forget()
        self._computer_view = None

    def computer_sight(self) -> Parts:
        """The parts of a ResponseObservation for the computer opponent. Another client's sight is its own."""
        from .view import ApiView

        if self._computer_view is None:
            computers = [player.player_id for player in self.match.setup.players if player.type == api.Computer]
            if not computers:
                raise RefusalError("NoTriggerError", "this game has no computer player")
            options = api.InterfaceOptions(
                raw=True, score=True, raw_crop_to_playable_area=self.options.raw_crop_to_playable_area
            )
            self._computer_view = ApiView(self.match.computed, computers[0], options)
        return self._computer_view.observe(with_news=False)


class ServerMatch:
    simulation: "Simulation | Playback"
    """Exists once every client has joined, since the races come with the joins."""

    def __init__(self, setup: Setup, *, realtime: bool = False, seeded: bool = True) -> None:
        self.setup = setup
        self.realtime = realtime
        self.seeded = seeded
        self.clients: list[MatchClient] = []
        self.started = False
        self.has_relayed_client = False
        self.file: ReplayFile | None = None
        """The replay that is being played back, if any."""
        self.saver = Saver()
        self._changed = asyncio.Event()
        self._loop_zero_at = 0.0

    @property
    def participants(self) -> list[api.PlayerInfo]:
        return [player for player in self.setup.players if player.type == api.Participant]

    @property
    def multiplayer(self) -> bool:
        return len(self.participants) > 1

    @property
    def computed(self) -> "Simulation":
        """The simulation, for what a replay's stored sight cannot answer."""
        from .simulation import Simulation

        if not isinstance(self.simulation, Simulation):
            raise RequestError(NEEDS_RULES)
        return self.simulation

    def join(self, request: api.RequestJoinGame, *, relayed: bool = False, hosts: bool = True) -> MatchClient:
        """Join as the player of the client's name, or else the first that is free. A relayed client takes the last.

        Of two players with one name, the first is the one that `hosts`, whichever of them joins sooner.
        """
        taken = {client.player for client in self.clients}
        free = [player for player in self.participants if player.player_id not in taken]
        if self.started or not free:
            raise RefusalError("GameFull", "this game already has all its players")
        named = [player for player in free if player.player_name and player.player_name == request.player_name]
        player = named[0 if hosts else -1] if named else free[-1 if relayed else 0]
        player.race_requested = request.race
        if request.player_name:
            player.player_name = request.player_name
        client = MatchClient(self, player.player_id, request.options)
        self.clients.append(client)
        if len(free) == 1:
            self.start()
        return client

    def start(self, simulation: "Simulation | Playback | None" = None) -> None:
        """Begin at loop 0 of a new game, or where the given one stands."""
        # Imported here so that a server listens at once, and one that only relays never loads numba.
        from .simulation import Simulation
        from .warmup import warm_up

        if self.realtime:
            warm_up()
        self.simulation = simulation or Simulation(self.setup)
        for client in self.clients:
            client.open_view()
            client.wanted_loop, client.knows_result = 0, False
        self.started = True
        self._loop_zero_at = time.monotonic() - self.simulation.loop / LOOPS_PER_SECOND
        self._announce()

    def restart(self) -> None:
        if not self.seeded:
            self.setup = dataclasses.replace(self.setup, seed=fresh_seed())
        self.start()

    def resume(self, saved: "Simulation") -> None:
        """Play on from a copy of `saved`, which can be loaded again."""
        self.setup = saved.setup
        self.start(saved.copy())

    async def save(self, most_bytes: int) -> bytes:
        """The replay's file."""
        return await self.saver.save(self.file or self.computed.recorded(), most_bytes)

    def leave(self, client: MatchClient) -> None:
        """A game under way is conceded, which the other client learns from its next step."""
        self.clients.remove(client)
        self.concede(client)

    def concede(self, client: MatchClient) -> None:
        if self.started:
            self.simulation.concede(client.player)
        self._announce()

    async def linger(self) -> None:
        """Give the other client time to leave too, and to get a replay that it has asked for."""
        while True:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.until(lambda: not self.clients), LINGER_SECONDS)
            if not await self.saver.finish():
                return

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._changed.wait()

    async def step(self, client: MatchClient, loops: int) -> None:
        """Return when the game has run `loops` more, which takes every client's leave, or has ended."""
        simulation = self.simulation
        client.wanted_loop = simulation.loop + loops
        while simulation.loop < client.wanted_loop and not simulation.results:
            allowed = min([other.wanted_loop for other in self.clients]) - simulation.loop
            if allowed > 0:
                simulation.step(min(allowed, LONGEST_RUN_LOOPS))
                self._announce()
                await asyncio.sleep(0)
            else:
                await self._changed.wait()

    async def follow_clock(self, until_loop: int = 0) -> None:
        """In real time, bring the game up to the wall clock, waiting for `until_loop` if that lies ahead."""
        simulation = self.simulation
        while not simulation.results:
            due = (time.monotonic() - self._loop_zero_at) * LOOPS_PER_SECOND
            simulation.step(int(due) - simulation.loop)
            if simulation.loop >= until_loop:
                return
            await asyncio.sleep(min((until_loop - due) / LOOPS_PER_SECOND, LONGEST_SLEEP_SECONDS))

    def _announce(self) -> None:
        """Wake those that wait now."""
        self._changed.set()
        self._changed.clear()


async def join_as_observer(file: "ReplayFile", request: api.RequestStartReplay) -> MatchClient:
    """The one client of a match that plays the replay back."""
    from .playback import play_back

    try:
        simulation = await play_back(file)
    except InputError as error:
        raise RefusalError("InvalidReplayData", str(error)) from error
    match, observed = ServerMatch(simulation.setup, realtime=request.realtime), request.observed_player_id
    match.file = file
    match.clients.append(
        MatchClient(match, observed or 1, request.options, through_fog=request.disable_fog or not observed)
    )
    match.start(simulation)
    return match.clients[0]
