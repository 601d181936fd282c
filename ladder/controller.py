"""Plays bots' folders on the simulator by the rules of AI Arena's match controller."""

import asyncio
from collections.abc import Sequence

from sc2.data import Race

from ..arena.engines.choice import EngineChoice
from ..arena.engines.connection import prepare_engine
from ..arena.match.lobby import open_lobby
from ..arena.players import Computer, ExternalBot
from ..gamedata.clock import LOOPS_PER_SECOND
from .proxy import Proxy, Watcher
from .rules import GameRecord, LadderBot, MatchRules


def play(
    first: LadderBot, second: LadderBot | Computer, rules: MatchRules, watcher: Watcher | None = None
) -> list[GameRecord]:
    """A record of the game for each ladder bot."""
    prepare_engine(None)
    return asyncio.run(_play(first, second, rules, watcher))


async def _play(
    first: LadderBot, second: LadderBot | Computer, rules: MatchRules, watcher: Watcher | None
) -> list[GameRecord]:
    engine = EngineChoice(None, rules.map_path, map_name="", reason="the ladder's rules are copied for the simulator")
    opponent = second if isinstance(second, Computer) else _player(second)
    seconds = (rules.limit_loops + 1) / LOOPS_PER_SECOND  # The ladder calls its tie once the limit is past.
    async with open_lobby(engine, _player(first), opponent, rules.seed, seconds) as lobby:
        ladder_bots = [each for each in (first, second) if isinstance(each, LadderBot)]
        proxies = [Proxy(each, rules, slot, lobby.referee) for each, slot in zip(ladder_bots, lobby.slots, strict=True)]
        proxies[0].watcher = watcher
        return await _run_all(proxies)


def _player(ladder_bot: LadderBot) -> ExternalBot:
    return ExternalBot(ladder_bot.race or Race.Random, ladder_bot.folder)


async def _run_all(proxies: Sequence[Proxy]) -> list[GameRecord]:
    tasks = [asyncio.ensure_future(proxy.run()) for proxy in proxies]
    try:
        for finished in asyncio.as_completed(tasks):
            if (await finished).result is None:
                break  # It never joined, so the other would wait for ever.
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    return [proxy.record for proxy in proxies]
