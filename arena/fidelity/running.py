"""Plays each scenario on the installed game, and then on a simulator game with the same ground, starts and patch."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial

from sc2.data import Race

from ...bot.catalogue import Catalogue
from ...common.errors import InputError
from ...common.installation import find_installation
from ...common.names import choose
from ...gamedata.patch import Patch
from ...gamedata.patch_files import LADDER_PATCH, PATCH_NAMES, PatchLike, find_patch
from ...simulator.maps.captured import map_from_api
from ...simulator.maps.ladder_names import without_version
from ..engines.choice import EngineChoice, choose_engine
from ..engines.connection import prepare_engine
from ..errors import EngineError
from ..players import Player, Scripted
from ..scenarios.link import GameLink, open_link
from ..scenarios.places import units_in
from ..scenarios.simulator_link import SimulatorLink
from . import combat, economy, ground, movement, short_game, sight, tables
from .readings import Reading, Readings, quantities_of
from .report import FidelityReport, ScenarioCheck
from .sites import ScenarioSites
from .testbed import Testbed

REPEATS: dict[Callable[[Testbed], Readings], int] = {
    tables.tables: 1,
    tables.start: 1,
    economy.mining: 2,
    economy.gas: 1,
    economy.build_times: 1,
    economy.larvae: 1,
    economy.orbital: 1,
    movement.walking: 2,
    movement.paths: 1,
    movement.stacking: 4,
    combat.weapons: 3,
    combat.targets: 4,
    combat.splash: 2,
    combat.kiting: 5,
    combat.fights: 6,
    sight.fog: 2,
    sight.high_ground: 1,
    sight.burrow: 1,
    ground.placement: 1,
    ground.creep: 1,
}
"""They share a game, since the real one takes long to start. Creep comes last, because it cannot be cleared away."""
STAGED = {scenario.__name__.replace("_", "-"): scenario for scenario in REPEATS}
GAME = "game"
NAMES = (*STAGED, GAME)
CLIENTS = Scripted(Race.Terran, "Ours"), Scripted(Race.Zerg, "Theirs")
MOST_FAILED_STARTS = 2
MOST_SEEDS = 500
"""To find one that draws the game's two starts. On a map with four, one in 12 does."""
OTHER_ENGINE = ", or use --engine sim"
"""The end of a remedy that does not apply here."""


def check_simulator(
    typed_map: str | None = None,
    only: Sequence[str] = (),
    patch: PatchLike = None,
    seed: int = 1,
    on_start: Callable[[str, int, int], None] = lambda name, done, total: None,
) -> FidelityReport:
    """Raises InputError if the game cannot be started at all. A scenario that fails is reported, and the rest go on."""
    asked = {choose("scenario", name, {name: name for name in NAMES}) for name in only}
    names = [name for name in NAMES if name in asked or not asked]
    try:
        with ExitStack() as stack:
            checker = _Checker(_choose_map(typed_map, seed), None if patch is None else find_patch(patch), seed, stack)
            prepare_engine(None)
            for done, name in enumerate(names):
                on_start(name, done, len(names))
                checker.check(name)
    except InputError as error:
        raise InputError(str(error).removesuffix(OTHER_ENGINE)) from error
    return checker.report


def patch_for(game_version: str) -> Patch:
    """The latest that is no later than the game. The Linux build is 4.10, and the ladder's maps bring it to 5.0.14."""

    def parts(version: str) -> list[int]:
        return [int(part) for part in stated.groups()] if (stated := re.match(r"(\d+)\.(\d+)\.(\d+)", version)) else []

    earlier = (name for name in PATCH_NAMES if parts(name) <= parts(game_version))
    return find_patch(max(earlier, key=parts, default=None))


def _choose_map(typed: str | None, seed: int) -> EngineChoice:
    """An AIE map carries the ladder's balance, which a build up to the ladder's needs and a later one does not."""
    if (installation := find_installation()) is None:
        raise InputError("StarCraft II was not found, so there is nothing to compare with; set SC2PATH to its folder")
    if typed is None:
        wants_aie = int(installation.build) <= LADDER_PATCH.build
        names = sorted(installation.ladder_maps())
        fitting = [name for name in names if without_version(name).endswith("AIE") == wants_aie]
        typed = random.Random(seed).choice(fitting) if fitting else None
    return choose_engine("sc2", typed, seed)


class _Checker:
    def __init__(self, choice: EngineChoice, patch: Patch | None, seed: int, stack: ExitStack) -> None:
        assert choice.installation
        self.report = FidelityReport(choice.installation.platform, seed, patch)
        self._choice = choice
        self._stack = stack
        """Holds the running game."""
        self._beds: list[Testbed] = []
        self._failed_starts = 0

    def check(self, name: str) -> None:
        self.report.scenarios.append(result := ScenarioCheck(name))
        plays: list[Callable[[], Readings]] = []
        try:
            plays = self._game_plays() if name == GAME else self._staged_plays(name)
        except Exception as error:
            if isinstance(error, InputError) and not self.report.ping:
                raise
            result.failures["start"] = error
        readings: dict[str, list[Reading]] = {"game": [], "simulator": []}
        for engine, play in zip(readings, plays, strict=False):
            with _noting_failure(result, engine):
                readings[engine].extend(play())  # It keeps what was measured before a failure.
        result.quantities = quantities_of(*readings.values())
        if result.failures:
            self._close()

    def _staged_plays(self, name: str) -> list[Callable[[], Readings]]:
        if not self._beds:
            if self._failed_starts >= MOST_FAILED_STARTS:
                raise EngineError(f"left out, since a game of two clients failed to start {MOST_FAILED_STARTS} times")
            self._failed_starts += 1
            links = self._open(CLIENTS)
            assert self.report.game_map
            sites = ScenarioSites(self.report.game_map)
            self._beds, self._failed_starts = [Testbed(link, sites) for link in links], 0
        return [partial(_repeated, STAGED[name], bed) for bed in self._beds]

    def _game_plays(self) -> list[Callable[[], Readings]]:
        self._close()
        return [partial(short_game.short_game, link) for link in self._open(short_game.PLAYERS)]

    def _open(self, players: tuple[Player, Player]) -> tuple[GameLink, GameLink]:
        report = self.report
        real = self._stack.enter_context(open_link(self._choice, *players, report.seed))
        report.ping = real.ping()
        report.patch = report.patch or patch_for(report.ping.game_version)
        report.game_map = map_from_api(real.game_info(0), real.observe(0), real.data(0))
        starts = _starts(real)
        # Never the game's own seed, with which a simulator in the game's place would agree even in its chance.
        for seed in range(report.seed + 1, report.seed + MOST_SEEDS):
            simulated = SimulatorLink(report.game_map, *players, seed, report.patch)
            if all(abs(ours - theirs) < 2 for ours, theirs in zip(_starts(simulated), starts, strict=True)):
                return real, simulated
        raise EngineError("the simulator could not be given the game's start locations; name another map with --map")

    def _close(self) -> None:
        self._beds = []
        with _noting_failure(ScenarioCheck("closing"), "game"):  # A game that has died may fail once more.
            self._stack.close()


def _repeated(scenario: Callable[[Testbed], Readings], bed: Testbed) -> Readings:
    for _ in range(REPEATS[scenario]):
        bed.clear()
        yield from scenario(bed)


def _starts(link: GameLink) -> list[complex]:
    firsts = (link.observe(side).observation for side in link.sides)
    kinds = Catalogue.of(link.data(0)).kinds
    units = (unit for first in firsts for unit in units_in(first, first.player_common.player_id, kinds))
    return [unit.pos for unit in units if unit.kind.type.is_townhall]


@contextmanager
def _noting_failure(result: ScenarioCheck, engine: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The real game may answer in ways that nobody has foreseen.
        result.failures[engine] = error
