"""The protocol's state machine for one connection: a Request's bytes in, a Response's bytes out."""

import asyncio
import functools
import json
import logging
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from google.protobuf.message import DecodeError, Message
from s2clientprotocol import debug_pb2, query_pb2
from s2clientprotocol import sc2api_pb2 as api

from ...common.errors import InputError
from . import identity
from .match import MatchClient, ServerMatch, join_as_observer
from .options import check_options
from .refusal import NOT_IN_GAME, RefusalError, RequestError
from .relay import Relay
from .replay import load_replay
from .saver import CLIENT_BYTES, FULL_BYTES
from .server import Server
from .setup import PLAYERS
from .states import check_state
from .wire import Parts, embed

if TYPE_CHECKING:
    from .simulation import Simulation

log = logging.getLogger(__name__)

ANSWERED_AS = {identity.COMPUTER_SIGHT: "observation", identity.FULL_REPLAY: "save_replay"}
FIELD_NUMBERS = {field.name: field.number for field in api.Response.DESCRIPTOR.fields}

Answer = Message | Parts


@functools.lru_cache(maxsize=8)
def _plain_response(request_id: int, status: "api.Status.ValueType") -> bytes:
    return api.Response(id=request_id, status=status).SerializeToString()


class Session:
    """Each kind of request is served by the method `_on_<kind>`."""

    def __init__(self, server: Server, *, relayed: bool = False) -> None:
        """A `relayed` client plays here through another simulator process."""
        self.server = server
        self.relayed = relayed
        self.quit = False
        self._client, server.disconnected = server.disconnected, None
        self._created: ServerMatch | None = None
        self._relay = Relay()
        self._quick_save: Simulation | None = None

    @property
    def status(self) -> "api.Status.ValueType":
        if self.quit:
            return api.quit
        if self._client is not None and self._client.match.started:
            if self._client.knows_result:
                return api.ended
            return api.in_replay if self._client.match.file else api.in_game
        return api.launched if self._open_match() is None else api.init_game

    async def handle(self, data: bytes) -> bytes:
        """Serve one request. Whatever it holds, the answer is a Response and the server lives on."""
        try:
            request = api.Request.FromString(data)
        except DecodeError:
            return self.error("Could not parse the request")
        kind = request.WhichOneof("request")
        try:
            if kind is None:
                raise RequestError("The request is empty, or of a kind that the protocol lacks")
            if kind == "join_game":
                await self._find_host(request.join_game.server_ports.game_port)
            if self._relay.is_open and (answered := await self._relay.answer(kind, data)) is not None:
                return answered
            check_state(kind, self.status)
            serve: Callable[[Any], Awaitable[Answer]] = getattr(self, f"_on_{kind}")
            answer = await serve(getattr(request, kind))
            field = ANSWERED_AS.get(request.map_command.trigger_cmd, kind) if kind == "map_command" else kind
            body = embed(FIELD_NUMBERS[field], answer if isinstance(answer, list) else [answer.SerializeToString()])
            return b"".join((*body, _plain_response(request.id, self.status)))
        except RefusalError as refusal:
            response = api.Response(status=self.status)
            refused = getattr(response, str(kind))
            refused.error, refused.error_details = refused.Error.Value(refusal.code), str(refusal)
        except (RequestError, InputError) as error:
            response = api.Response(status=self.status, error=[str(error)])
        except Exception as fault:
            log.exception("The simulator failed on a %s request", kind)
            message = f"The simulator failed on this {kind} request: {fault!r}"
            response = api.Response(status=identity.FAULT_STATUS, error=[message])
        response.id = request.id
        return response.SerializeToString()

    def error(self, message: str) -> bytes:
        return api.Response(error=[message], status=self.status).SerializeToString()

    async def close(self) -> None:
        """The connection is gone. Another client is not kept waiting; a game against the computer can be resumed."""
        await self._relay.end()
        resumable = self.server.open_game is None and self.status == api.in_game
        if resumable and not self.client.match.multiplayer:
            self.server.disconnected, self._client = self._client, None
        self._leave()

    @property
    def client(self) -> MatchClient:
        if self._client is None:
            raise RequestError(NOT_IN_GAME)
        return self._client

    async def _find_host(self, port: int) -> None:
        """A join that names a server port, with no game created here, is for a game in another process."""
        if port and self.server.network and self.status == api.launched:
            await self._relay.reach(self.server.network, port)

    def _open_match(self) -> ServerMatch | None:
        return self._created if self._created and not self._created.started else self.server.open_match()

    def _leave(self) -> None:
        if self._client is not None:
            self._client.match.leave(self._client)
            self._client = None

    def _alone(self) -> ServerMatch:
        match = self.client.match
        if match.multiplayer or match.file:
            raise RequestError("Only a game against the computer can be restarted, saved or loaded")
        return match

    async def _on_ping(self, request: api.RequestPing) -> Answer:
        match = self._client.match if self._client else self._created
        return identity.ping(match.setup.patch if match else self.server.patch)

    async def _on_quit(self, request: api.RequestQuit) -> Answer:
        self._leave()
        self.quit = True
        return []

    async def _on_available_maps(self, request: api.RequestAvailableMaps) -> Answer:
        return api.ResponseAvailableMaps(local_map_paths=self.server.maps.paths())

    async def _on_save_map(self, request: api.RequestSaveMap) -> Answer:
        try:
            self.server.maps.keep(request.map_path, request.map_data)
        except InputError:
            return api.ResponseSaveMap(error=api.ResponseSaveMap.InvalidMapData)
        return []

    async def _on_create_game(self, request: api.RequestCreateGame) -> Answer:
        self._created = self.server.create(request)
        self._leave()
        return []

    async def _on_join_game(self, request: api.RequestJoinGame) -> Answer:
        match = self._open_match()
        if request.HasField("observed_player_id"):
            raise RefusalError("FeatureUnsupported", "a live game takes no observers; observe its replay")
        if not request.race:
            raise RefusalError("MissingParticipation", "give a race")
        check_options(request, "FeatureUnsupported")
        if match is None:
            if self.server.match and self.server.match.clients:
                raise RefusalError("GameFull", "this game already has all its players")
            raise RefusalError("LaunchError", "no game has been created; send create_game first")
        self._client, self._quick_save = match.join(request, relayed=self.relayed, hosts=match is self._created), None
        match.has_relayed_client |= self.relayed
        if not match.started and self.server.network and request.server_ports.game_port:
            await self.server.network.host(request.server_ports.game_port)
        await match.until(lambda: match.started)
        return api.ResponseJoinGame(player_id=self._client.player)

    async def _on_leave_game(self, request: api.RequestLeaveGame) -> Answer:
        match = self.client.match
        self._leave()
        if match.has_relayed_client:
            await match.linger()
        return []

    async def _on_restart_game(self, request: api.RequestRestartGame) -> Answer:
        self._alone().restart()
        return []

    async def _on_quick_save(self, request: api.RequestQuickSave) -> Answer:
        self._quick_save = self._alone().computed.copy()
        return []

    async def _on_quick_load(self, request: api.RequestQuickLoad) -> Answer:
        if self._quick_save is None:
            raise RequestError("Nothing to load; send quick_save first")
        self._alone().resume(self._quick_save)
        return []

    async def _on_data(self, request: api.RequestData) -> Answer:
        return self.client.view.data(request)

    async def _on_game_info(self, request: api.RequestGameInfo) -> Answer:
        return self.client.view.game_info()

    async def _on_observation(self, request: api.RequestObservation) -> Answer:
        client = self.client
        if client.match.realtime:
            await client.match.follow_clock(request.game_loop)
        simulation = client.match.simulation
        client.knows_result = bool(simulation.results)
        simulation.observed.add(simulation.loop)
        return client.view.observe(through_fog=request.disable_fog)

    async def _on_step(self, request: api.RequestStep) -> Answer:
        client = self.client
        if client.match.realtime:
            raise RequestError("A real-time game cannot be stepped")
        await client.match.step(client, request.count or 1)
        client.knows_result = bool(client.match.simulation.results)
        return api.ResponseStep(simulation_loop=client.match.simulation.loop)

    async def _on_action(self, request: api.RequestAction) -> Answer:
        client = self.client
        if client.match.realtime:
            await client.match.follow_clock()
        return api.ResponseAction(result=client.view.act(request))  # type: ignore[arg-type]

    async def _on_obs_action(self, request: api.RequestObserverAction) -> Answer:
        client = self.client
        for action in request.actions:
            if not action.HasField("player_perspective"):
                client.view.direct(action)
            elif (player := action.player_perspective.player_id) in (1, 2):
                client.player = player
                client.open_view()
            else:
                raise RequestError("An observer can take the perspective of player 1 or 2")
        return []

    async def _on_query(self, request: query_pb2.RequestQuery) -> Answer:
        return self.client.view.query(request)

    async def _on_debug(self, request: api.RequestDebug) -> Answer:
        for command in request.debug:
            if command.HasField("test_process"):
                await self._fail_on_purpose(command.test_process)
        if not self.quit:
            self.client.match.computed.debug(self.client.player, request)
        return []

    async def _fail_on_purpose(self, test: debug_pb2.DebugTestProcess) -> None:
        await asyncio.sleep(test.delay_ms / 1000)
        if test.test == debug_pb2.DebugTestProcess.hang:
            await asyncio.Event().wait()
        await self._on_quit(api.RequestQuit())

    async def _on_map_command(self, request: api.RequestMapCommand) -> Answer:
        if request.trigger_cmd == identity.COMPUTER_SIGHT:
            return self.client.computer_sight()
        if request.trigger_cmd == identity.FULL_REPLAY:
            return api.ResponseSaveReplay(data=await self.client.match.save(FULL_BYTES))
        if request.trigger_cmd == identity.CONCEDE:
            if self.status == api.in_game:
                self.client.match.concede(self.client)
            return []
        if request.trigger_cmd != identity.UNMODELLED:
            triggers = ", ".join((identity.UNMODELLED, identity.CONCEDE, *ANSWERED_AS))
            raise RefusalError("NoTriggerError", f"the triggers are {triggers}")
        return api.ResponseMapCommand(error_details=json.dumps(self.client.match.computed.unmodelled))

    async def _on_save_replay(self, request: api.RequestSaveReplay) -> Answer:
        return api.ResponseSaveReplay(data=await self.client.match.save(CLIENT_BYTES))

    async def _on_replay_info(self, request: api.RequestReplayInfo) -> Answer:
        return load_replay(request, self.server.replays).info()

    async def _on_start_replay(self, request: api.RequestStartReplay) -> Answer:
        file = load_replay(request, self.server.replays)
        check_options(request, "LaunchError")
        if not 0 <= request.observed_player_id <= PLAYERS:
            raise RefusalError("InvalidObservedPlayerId", "observe player 1 or 2, or 0 for player 1 without fog")
        client = await join_as_observer(file, request)
        self._leave()
        self._client = client
        return []
