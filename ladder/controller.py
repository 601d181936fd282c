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
from .rules import Entrant, Rules, Showing


def play(first: Entrant, second: Entrant | Computer, rules: Rules, watcher: Watcher | None = None) -> list[Showing]:
    """One showing for each entrant."""
    prepare_engine(None)
    return asyncio.run(_play(first, second, rules, watcher))


async def _play(first: Entrant, second: Entrant | Computer, rules: Rules, watcher: Watcher | None) -> list[Showing]:
    venue = EngineChoice(None, rules.map_path, map_name="", reason="the ladder's rules are copied for the simulator")
    opponent = second if isinstance(second, Computer) else _player(second)
    seconds = (rules.limit_loops + 1) / LOOPS_PER_SECOND  # The ladder calls its tie once the limit is past.
    async with open_lobby(venue, _player(first), opponent, rules.seed, seconds) as table:
        entrants = [each for each in (first, second) if isinstance(each, Entrant)]
        proxies = [Proxy(each, rules, seat, table.referee) for each, seat in zip(entrants, table.slots, strict=True)]
        proxies[0].watcher = watcher
        return await _run_all(proxies)


def _player(entrant: Entrant) -> ExternalBot:
    return ExternalBot(entrant.race or Race.Random, entrant.folder)


async def _run_all(proxies: Sequence[Proxy]) -> list[Showing]:
    tasks = [asyncio.ensure_future(proxy.run()) for proxy in proxies]
    try:
        for finished in asyncio.as_completed(tasks):
            if (await finished).result is None:
                break  # It never joined, so the other would wait for ever.
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    return [proxy.showing for proxy in proxies]
