"""Plays a scenario with bots that are objects in this process, and raises what they raise."""

import asyncio
import contextlib
import functools
import logging
from collections.abc import Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from sc2.bot_ai import BotAI
from sc2.main import play_from_websocket
from sc2.player import Bot

from ...bot.agent import Agent
from ...bot.carl_bot import CarlBot
from ...common.errors import InputError
from ...gamedata.patch_files import PatchLike
from ...layers import faults
from ..engines.choice import choose_engine
from ..engines.connection import prepare_engine
from ..local_game import name_the_game
from ..match.agent_client import AgentClient
from ..match.artifacts import check_outputs, recording_output
from ..match.lobby import open_lobby
from ..match.recorder import Recorder
from ..match.slot import PlayerSlot
from .files import map_of
from .host import ScenarioHost
from .result import ScenarioResult
from .run import ScenarioRun
from .scenario import Scenario
from .sides import players_of

SWALLOWED_HOOKS = ("on_before_start", "on_start")
"""python-sc2 turns an exception in these into a defeat."""
LONGEST_STEP_SECONDS = 60
"""The scenario's limit is judged at the bot's next turn. The match's own, which gives a tie, must come after that."""


def play_staged(
    scenario: Scenario, bot: Any, opponent: Any, seed: int, engine: str, record: Path | None, patch: PatchLike = None
) -> tuple[ScenarioResult, Any]:
    """The result, and the bot's instance."""
    bots = [_instance(each) for each in ([bot] if opponent is None else [bot, opponent])]
    if bots[1:] and bots[0] is bots[1]:
        raise InputError("one instance cannot play both sides; pass its class, or two instances")
    players = players_of(scenario, *(type(each).__name__ for each in bots))
    choice, run = choose_engine(engine, map_of(scenario), seed, patch), ScenarioRun(scenario)
    check_outputs([recording_output(record, "play")] if record else [], inputs=[Path(choice.map_path)])
    prepare_engine(choice.installation)
    for each, other in zip(bots, reversed(players), strict=False):
        if isinstance(each, Agent | CarlBot) and choice.installation is None:
            name_the_game(each.cases, choice.map_name, other.name)

    async def play() -> ScenarioResult:
        async with open_lobby(choice, *players, seed, scenario.seconds + LONGEST_STEP_SECONDS) as lobby:
            host = ScenarioHost(run, lobby, seed)
            lobby.slots[0].may_debug = True
            about = lobby.about(choice.map_name, seed, *players) | {"scenario": scenario.name}
            with contextlib.closing(Recorder(lobby.slots, about, record)) as recorder:
                if record and isinstance(bots[0], Agent | CarlBot):
                    _listen(bots[0], recorder)
                await host.play(map(_play, lobby.slots, [*bots, run.script]))
            if recorder.unsaved:
                raise OSError(f"could not write {recorder.unsaved[0]}")
            return host.result()

    with _raising_faults(bots):
        return _run(play()), bots[0]


def _run(game: Coroutine[Any, Any, ScenarioResult]) -> ScenarioResult:
    """An async test or a notebook has an event loop running, and a thread can run only one."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        pass  # Playing in this block would chain the error to whatever the bot raises.
    else:
        with ThreadPoolExecutor(max_workers=1) as thread:
            return thread.submit(asyncio.run, game).result()
    return asyncio.run(game)


def _instance(bot: Any) -> BotAI | Agent:
    made = bot() if isinstance(bot, type) else bot
    if not isinstance(made, BotAI | Agent):
        raise InputError(f"{bot!r} is not a bot; pass a python-sc2 BotAI, a CarlBot or an Agent, or its class")
    return made


def _listen(bot: Agent | CarlBot, recorder: Recorder) -> None:
    """The recording gets the goals, decisions and explanations, and so does the test's own listener."""
    notes = recorder.note_goal, recorder.note_decision, recorder.on_explanation
    for name, note in zip(("on_goal", "on_decision", "on_explanation"), notes, strict=True):
        setattr(bot, name, functools.partial(_tell_all, (note, getattr(bot, name, None))))


def _tell_all(listeners: tuple[Any, ...], news: dict[str, Any]) -> None:
    for listener in filter(None, listeners):
        listener(news)


async def _play(slot: PlayerSlot, bot: Any) -> None:
    if isinstance(bot, BotAI):
        with _raising_from_hooks(bot):
            await play_from_websocket(slot, Bot(slot.player.race, bot), False, None, should_close=False)  # type: ignore[arg-type]
    else:
        await AgentClient(slot, bot).play()
    if slot.failure:
        raise slot.failure
    await slot.leave()


@contextlib.contextmanager
def _raising_from_hooks(bot: BotAI) -> Iterator[None]:
    raised: list[Exception] = []

    async def noting(hook: Any) -> None:
        try:
            await hook()
        except Exception as error:
            raised.append(error)
            raise

    hooks = {name: getattr(bot, name) for name in SWALLOWED_HOOKS}
    vars(bot).update({name: functools.partial(noting, hook) for name, hook in hooks.items()})
    try:
        yield
    finally:
        vars(bot).update(hooks)
        if raised:
            raise raised[0]


class _FirstFault(logging.Handler):
    error: BaseException | None = None

    def emit(self, record: logging.LogRecord) -> None:
        self.error = self.error or (record.exc_info[1] if record.exc_info else None)


@contextlib.contextmanager
def _raising_faults(bots: list[BotAI | Agent]) -> Iterator[None]:
    """CARL logs an exception in one of its parts, and plays on."""
    faults.logger.addHandler(first := _FirstFault())
    try:
        yield
    finally:
        faults.logger.removeHandler(first)
    for bot in bots:
        if isinstance(bot, Agent | CarlBot) and bot.faults.total:
            raise first.error or RuntimeError(f"these parts of the bot raised exceptions: {dict(bot.faults.counts)}")
