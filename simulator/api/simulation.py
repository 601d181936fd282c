"""One game with all that feeds it: the clients' requests or a replay's, and the computer players."""

import copy
import dataclasses
import random
import zlib
from collections import Counter, deque
from typing import Self

from s2clientprotocol import common_pb2 as common
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from ...formats.renumbering import renumber, undone
from ...gamedata.abilities import ABILITIES
from ...gamedata.units import Race
from ..computer import ComputerPlayer
from ..engine.commands import Command, Result
from ..engine.game import Game
from ..engine.player import NEWS_KEPT
from ..state.copying import Copyable
from ..state.unit import Point
from . import cheats
from .points import finite, inside
from .refusal import RequestError
from .replay import Replay, log_entry
from .setup import SEED_BITS, Setup
from .unloading import Unloading

RACES = (Race.TERRAN, Race.ZERG, Race.PROTOSS)
OLD_ABILITIES = {ABILITIES["MORPHZERGLINGTOBANELING_BANELING"].id: ABILITIES["MORPHTOBANELING_BANELING"].id}
"""Ids that the ladder's build honours on Blizzard's own ladder editions (LE), and no longer on the patched AIE maps."""
CHECKSUM_LOOPS = 1344
LONGEST_CHAT_BYTES = 1039
"""One more brings the real game down."""


class DivergedError(RequestError):
    """A replay's commands have made another game than the one that was played."""


class Simulation(Copyable):
    """A deep copy or a pickle of it plays on as the original would. Copy it and its views in one call."""

    shallow = ("observed", "_log", "_due", "_checksums")

    def __init__(self, setup: Setup, replay: Replay | None = None) -> None:
        draw = random.Random(setup.seed)
        players = tuple(api.PlayerInfo.FromString(player.SerializeToString()) for player in setup.players)
        for player in players:
            drawn = draw.choice(RACES)
            player.race_actual = drawn if player.race_requested == common.Random else player.race_requested  # type: ignore[assignment]
        self.setup = dataclasses.replace(setup, players=players)
        self.replay = replay
        """The replay that is being played back, if any."""
        races = [Race(player.race_actual) for player in players]
        # On a map without start locations nobody has starting units, and nobody is defeated.
        self.game = Game(setup.game_map, races, setup.seed, melee=bool(setup.game_map.starts), patch=setup.patch)
        self.cameras = {number: player.start for number, player in self.game.players.items()}
        self.chat: dict[int, deque[api.ChatReceived]] = {number: deque(maxlen=NEWS_KEPT) for number in self.cameras}
        """What each player has not read yet."""
        self._computers = {
            player.player_id: ComputerPlayer(
                self.game, player.player_id, player.difficulty, player.ai_build, setup.seed
            )
            for player in players
            if player.type == api.Computer
        }
        if setup.disable_fog:
            for number in self.game.players.keys() - self._computers.keys():
                cheats.lift_fog(self.game, number)
        self._renamed = OLD_ABILITIES if setup.game_map.name.endswith(" LE") else {}
        self._log = bytearray()
        self._due = deque(replay.entries() if replay else ())
        self._debugs: list[tuple[int, api.RequestDebug]] = []
        self._unloading = Unloading(self.game)
        self._said: list[api.ChatReceived] = []
        self._action_counts: Counter[int] = Counter()
        self._checksums: list[int] = []
        self._ended_in_place = False
        self.observed = set(replay.observed if replay else ())
        """The loops at which a client has observed."""

    @property
    def loop(self) -> int:
        return self.game.world.loop

    @property
    def results(self) -> dict[int, int]:
        """By player, once the game or the replay has ended."""
        if self.replay and self.loop >= self.replay.loops:
            return self.replay.results or dict.fromkeys(self.game.players, api.Undecided)
        return dict(self.game.results)

    @property
    def unmodelled(self) -> dict[int, dict[str, int]]:
        return {number: dict(player.unmodelled) for number, player in self.game.players.items()}

    def act(self, player: int, request: api.RequestAction) -> list[int]:
        """Judge raw actions and chat, which the next step carries out. Returns a result for each."""
        self._log += log_entry(self.loop, player, api.Request.ACTION_FIELD_NUMBER, request)
        actions = request.actions[:]  # protobuf slices a repeated field faster than it iterates over one.
        self._action_counts[player] += len(actions)
        return [self._act(player, action) for action in actions]

    def debug(self, player: int, request: api.RequestDebug) -> None:
        """As in the real game, debug commands take effect with the next step."""
        kept = api.RequestDebug(debug=filter(cheats.changes_game, request.debug))
        if kept.debug:
            self._log += log_entry(self.loop, player, api.Request.DEBUG_FIELD_NUMBER, kept)
            self._debugs.append((player, kept))

    def concede(self, player: int) -> None:
        self.game.concede(player)

    def step(self, loops: int) -> None:
        game, world, replay = self.game, self.game.world, self.replay
        last = min(world.loop + loops, replay.loops) if replay else world.loop + loops
        while world.loop < last and not game.results:
            self._advance(last)
        if replay and (game.loop == replay.loops or game.results):
            if replay.ended_in_place and not game.results:
                self._advance(last + 1)
            self._compare(self._checksum(), replay.checksums[-1:])

    def recorded(self) -> Replay:
        log, counts, checksums = bytes(self._log), dict(self._action_counts), (*self._checksums, self._checksum())
        observed = frozenset(self.observed)
        return Replay(self.setup, log, self.loop, self.results, counts, checksums, self._ended_in_place, observed)

    def copy(self, seed: int | None = None) -> Self:
        """An independent game that plays on alike or, with a seed, with other chance."""
        twin = copy.deepcopy(self)
        if seed is not None:
            twin.reseed(seed)
        return twin

    def reseed(self, seed: int) -> None:
        """Draw the game's and the computers' chance from this seed from now on. A replay records that."""
        seed %= 1 << SEED_BITS
        logged = api.RequestCreateGame(random_seed=seed)
        self._log += log_entry(self.loop, 1, api.Request.CREATE_GAME_FIELD_NUMBER, logged)
        self.game.reseed(seed)
        for computer in self._computers.values():
            computer.reseed(seed)

    def _advance(self, last: int) -> None:
        """Up to the next loop at which anyone acts, and at most to `last`."""
        game, world, taken = self.game, self.game.world, len(self._checksums)
        first, checksum_loop = world.loop, (taken + 1) * CHECKSUM_LOOPS
        if self._due:
            self._give_due()
        if self._debugs or self._said or self._unloading.clicked:
            self._deliver()
        stop = min(last, checksum_loop, self._due[0].loop if self._due else last)
        for number, computer in self._computers.items():
            if computer.next_loop <= first:
                self._let_act(number, computer)
            stop = min(stop, computer.next_loop)
        game.step(max(stop - first, 1))
        self._ended_in_place = world.loop == first
        if world.loop == checksum_loop:
            self._checksums.append(self._checksum())
            if self.replay:
                self._compare(self._checksums[-1], self.replay.checksums[taken : taken + 1])

    def _let_act(self, number: int, computer: ComputerPlayer) -> None:
        if self.replay is None:
            actions = self.game.players[number].actions
            self._action_counts[number] += len(actions)
            actions.clear()
        computer.act()

    def _give_due(self) -> None:
        while self._due and self._due[0].loop <= self.loop:
            _, player, request = self._due.popleft()
            if request.HasField("debug"):
                self.debug(player, request.debug)
            elif request.HasField("create_game"):
                self.reseed(request.create_game.random_seed)
            else:
                self.act(player, request.action)

    def _deliver(self) -> None:
        """In the players' order, so that it does not matter whose request came first."""
        if self._debugs:
            debugs, self._debugs = self._debugs, []
            for player, request in sorted(debugs, key=lambda debug: debug[0]):
                if moved := self.game.patch.moved_ids:
                    renumber(request, undone(moved))
                for command in request.debug:
                    cheats.apply(self.game, player, command)
        self._unloading.carry_out()
        if self._said:
            for unread in self.chat.values():
                unread.extend(sorted(self._said, key=lambda line: line.player_id))
            self._said.clear()

    def _checksum(self) -> int:
        units = self.game.memory["units"][: self.game.world.slot_count]
        return zlib.crc32(b"".join(units[column].tobytes() for column in ("tag", "x", "y", "health")), self.loop)

    def _compare(self, checksum: int, recorded: tuple[int, ...]) -> None:
        if recorded != (checksum,):
            raise DivergedError(f"Given its commands again, the game has gone another way by loop {self.loop}")

    def _act(self, player: int, action: api.Action) -> int:
        raw_action = action.action_raw
        match raw_action.WhichOneof("action"):
            case "unit_command" if action.HasField("action_ui") and action.action_ui.HasField("cargo_panel"):
                selected = raw_action.unit_command.unit_tags
                return self._unloading.click(player, selected, action.action_ui.cargo_panel.unit_index)
            case "unit_command":
                return self._command(player, raw_action.unit_command)
            case "toggle_autocast":
                toggle = raw_action.toggle_autocast
                return self.game.toggle_autocast(player, toggle.ability_id, tuple(toggle.unit_tags))
            case "camera_move":
                if (point := finite(raw_action.camera_move.center_world_space)) is None:
                    return Result.Error
                self.cameras[player] = inside(self.game.map, point)
                return Result.Success
        if action.HasField("action_chat"):
            return self._say(player, action.action_chat)
        return Result.NotSupported if action.ListFields() else Result.Error

    def _command(self, player: int, command: raw.ActionRawUnitCommand) -> int:
        ability = command.ability_id
        if not ability:
            return Result.Error  # Bots send this only to select. It is no ability that the simulator lacks.
        target: int | Point | None = None
        match command.WhichOneof("target"):
            case "target_world_space_pos":
                if (target := finite(command.target_world_space_pos)) is None:
                    return Result.Error
            case "target_unit_tag":
                target = command.target_unit_tag
        tags = tuple(command.unit_tags[:])
        return self.game.command(
            player, Command(self._renamed.get(ability, ability), tags, target, command.queue_command)
        )

    def _say(self, player: int, chat: api.ActionChat) -> int:
        # A message that is not UTF-8 comes as bytes.
        if not isinstance(chat.message, str) or len(chat.message.encode()) > LONGEST_CHAT_BYTES:
            return Result.Error
        line = api.ChatReceived(player_id=player, message=chat.message)
        (self.chat[player] if chat.channel == api.ActionChat.Team else self._said).append(line)
        return Result.Success
