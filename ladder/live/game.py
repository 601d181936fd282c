"""One ladder game: load everything, connect, play, and save however it ends."""

import asyncio
import json
import logging
import re
import secrets
import sys
from pathlib import Path
from typing import Any

import aiohttp
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Race, Result
from sc2.main import play_from_websocket
from sc2.player import Bot
from sc2.portconfig import Portconfig
from sc2.protocol import ProtocolError

from ...bot.agent import LiveAdvice
from ...bot.carl_bot import CarlBot
from ...common.bot_loading import load_bot_class
from ...common.engines import engine_of
from ...common.errors import InputError
from ...layers.shipped import shipped_cases
from ...layers.strategic.openings import shipped_openings
from ...learning.cases.export import read_export
from ...learning.cases.store import CaseStore
from .arguments import Arguments
from .data import NOTHING, name_on_ladder, open_store, trim
from .manifest import REPORT_PREFIX, STARTING_CASES, Manifest
from .project_run import import_run_from_project

logger = logging.getLogger(__name__)

TIE_LOOPS = 80_640
"""Past this loop the ladder calls a tie, and drops the socket without saying so."""

TAG_LENGTH = 32
DISCONNECTED = (ConnectionError, aiohttp.ClientError, ProtocolError)


class OnLadder(CarlBot):
    """Goes before the packed bot's class, and so guards the user's methods as well as CARL's."""

    version = ""

    async def on_start(self) -> None:
        self.cases.map_name = self.game_info.map_name
        try:
            await super().on_start()
        except Exception:
            logger.exception("The bot could not start with its saved data, and tries without.")
            self.cases = CaseStore(engine=self.cases.engine)
            await super().on_start()
        notes = ["data_not_saved"] * (self.cases.path is None) + ["no_models"] * (self.advisor is None)
        for text in filter(None, (self.version, self.report.opening, *notes)):
            await self.client.chat_send(tag(text), team_only=True)

    async def on_step(self, iteration: int) -> None:
        try:
            await super().on_step(iteration)
        except DISCONNECTED:
            pass  # If the game has gone, python-sc2 finds that at its next request.
        except Exception:
            self.faults.note("on_step")


def tag(text: str) -> str:
    """The site would drop any other character."""
    return "Tag:" + re.sub(r"[^a-z0-9 _:-]", "_", text.lower())[:TAG_LENGTH]


def play(folder: Path, arguments: Arguments, manifest: Manifest | None = None) -> int:
    """Returns the exit status. A project that is not packed gives the manifest that its zip would have."""
    # The log is a file, and what is still in a buffer is lost when the ladder kills the bot.
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    manifest = manifest or Manifest.read(folder)
    race = Race[manifest.race.capitalize()]
    import_run_from_project(folder)
    try:
        kind = load_bot_class(folder, manifest.bot_file, manifest.bot_class)
    except InputError as mistake:
        sys.exit(str(mistake))
    if not issubclass(kind, CarlBot):
        plain = kind()
        plain.opponent_id = arguments.opponent
        return asyncio.run(_connect_and_play(Bot(race, plain), arguments))

    # Both are cached, so on_start does not read them while the ladder's clock runs.
    shipped_openings()
    shipped_cases()
    starting = folder / STARTING_CASES
    packed = read_export(starting) if starting.exists() else NOTHING
    name = name_on_ladder(kind.class_library_name(), packed)
    cases = open_store(folder / "data", packed, name)
    cases.opponent = arguments.opponent
    guarded: Any = type(kind.__name__, (OnLadder, kind), {"version": manifest.version, "library_name": name})
    bot = guarded.made_with(cases=cases, advisor=_advisor(), seed=secrets.randbits(31))
    bot.opponent_id = arguments.opponent
    before = {"cases_before": cases.count(), "games_before": cases.games_played()}
    logger.info("%s is ready to play %r with seed %d: %s", manifest.version, arguments.opponent, bot.seed, before)
    try:
        return asyncio.run(_connect_and_play(Bot(race, bot), arguments))
    finally:
        finish(bot, before)


def _advisor() -> LiveAdvice | None:
    try:
        from ...learning import advice

        return advice.Advisor.load()
    except Exception:
        logger.exception("The models did not load, so the bot plays without them.")
        return None


async def _connect_and_play(player: Bot, arguments: Arguments) -> int:
    start = arguments.start_port
    ports = None if start is None else Portconfig(1, [start + 2, start + 3], [[start + 4, start + 5]])
    socket = None
    try:
        async with aiohttp.ClientSession() as http, http.ws_connect(arguments.url, max_msg_size=0) as socket:
            if isinstance(player.ai, CarlBot):
                player.ai.cases.engine = await _engine(socket)
            await play_from_websocket(socket, player, arguments.realtime, ports)  # type: ignore[arg-type]
    except DISCONNECTED as error:
        logger.warning("The connection to %s %s: %s", arguments.url, "failed" if socket is None else "ended", error)
    return 0 if hasattr(player.ai, "state") else 1


async def _engine(socket: aiohttp.ClientWebSocketResponse) -> str:
    """Cases are kept apart by the engine that taught them, so a trial run leaves the ladder's own as they are."""
    await socket.send_bytes(api.Request(ping=api.RequestPing()).SerializeToString())
    return engine_of(api.Response.FromString(await socket.receive_bytes()).ping)


def finish(bot: CarlBot, before: dict[str, Any]) -> None:
    """Save, also where python-sc2 never called `on_end`."""
    # The socket drops before python-sc2 hands over the observation that is past the limit.
    is_tie = hasattr(bot, "state") and bot.state.game_loop + bot.client.game_step > TIE_LOOPS
    bot.finish(Result.Tie if is_tie else None)
    cases = bot.cases
    if cases.path is not None:
        trim(cases.path, cases.bot)
    report = {
        "opening": bot.report.opening,
        "errors": bot.faults.counts.total(),
        "failed_parts": sorted(bot.faults.counts),
        "models": bot.advisor is not None,
        "model_queries": bot.report.model_queries,
        "saved": cases.path is not None and cases.save_error is None,
        **before,
        "cases_after": cases.count(),
    }
    print(REPORT_PREFIX + json.dumps(report))
