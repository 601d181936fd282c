"""A plain client of the API, for tests."""

import asyncio
from typing import NamedTuple

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import debug_pb2
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.api.local import LocalConnection

MAP = "AmberRidge"
PARTICIPANT = api.PlayerSetup(type=api.Participant)
COMPUTER = api.PlayerSetup(type=api.Computer, race=common.Zerg, difficulty=api.VeryEasy)
OPTIONS = {"raw": True, "score": True, "show_cloaked": True, "show_burrowed_shadows": True, "show_placeholders": True}
LAYERS = {"width": 24, "resolution": {"x": 64, "y": 64}, "minimap_resolution": {"x": 64, "y": 64}}


def creation(game_map=MAP, other=COMPUTER, seed=1, **settings):
    players = [PARTICIPANT, other]
    return api.RequestCreateGame(
        local_map={"map_path": str(game_map)}, player_setup=players, random_seed=seed, **settings
    )


def joining(race=common.Terran, **options):
    return api.RequestJoinGame(race=race, options=OPTIONS | options)


def command(ability, units, target=None, queue=False):
    given = raw.ActionRawUnitCommand(ability_id=ABILITIES[ability].id, unit_tags=[unit.tag for unit in units])
    if isinstance(target, tuple):
        given.target_world_space_pos.x, given.target_world_space_pos.y = target
    elif target is not None:
        given.target_unit_tag = target.tag
    given.queue_command = queue
    return api.Action(action_raw={"unit_command": given})


def of_type(observation, name, alliance=raw.Self):
    units = sorted(observation.observation.raw_data.units, key=lambda unit: unit.tag)
    return [unit for unit in units if unit.unit_type == UNITS[name].id and unit.alliance == alliance]


async def send(socket, **request):
    await socket.send_bytes(api.Request(**request).SerializeToString())
    return api.Response.FromString(await socket.receive_bytes())


class Client:
    def __init__(self, runner, server=None):
        self.run = runner.get_loop().run_until_complete
        self.socket = LocalConnection(server)

    def send(self, **request):
        return self.run(send(self.socket, **request))

    def ask(self, **request):
        """The answer, which must be no error."""
        response = self.send(**request)
        answer = getattr(response, next(iter(request)))
        assert not response.error
        assert "error" not in answer.DESCRIPTOR.fields_by_name or not answer.HasField("error"), answer
        return answer

    def start(self, game_map=MAP, race=common.Terran, other=COMPUTER, seed=1, **options):
        self.ask(create_game=creation(game_map, other, seed))
        self.ask(join_game=joining(race, **options))
        return self.observe()

    def observe(self):
        return self.ask(observation={})

    def step(self, loops=1):
        self.ask(step={"count": loops})
        return self.observe()

    def act(self, *actions):
        return list(self.ask(action={"actions": actions}).result)

    def debug(self, **command):
        self.ask(debug={"debug": [debug_pb2.DebugCommand(**command)]})

    def spawn(self, name, at, owner=1, count=1):
        self.debug(
            create_unit={
                "unit_type": UNITS[name].id,
                "owner": owner,
                "pos": {"x": at[0], "y": at[1]},
                "quantity": count,
            }
        )


class Pair(NamedTuple):
    """Two clients in one game."""

    first: Client
    second: Client

    def together(self, *requests):
        async def both():
            return await asyncio.gather(
                *(send(client.socket, **request) for client, request in zip(self, requests, strict=True))
            )

        return self.first.run(both())

    def start(self, game_map="Empty128", races=(common.Terran, common.Zerg), seed=1):
        self.first.ask(create_game=creation(game_map, PARTICIPANT, seed))
        return self.together(*({"join_game": joining(race)} for race in races))

    def step(self, loops=1):
        self.together(*[{"step": {"count": loops}}] * 2)
        return self.first.observe(), self.second.observe()
