"""Plays CARL's ladder zips through whole games, in a Python that has only the ladder image's packages.

python -m benchmarks.ladder_games PYTHON

`.ci/ladder-python DIR` makes such a Python. Run as root, the bots get the ladder's uid and can write only to data/.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from sc2.data import Difficulty, Race

from carl_sc2.arena.external.hosting import BotProcess
from carl_sc2.arena.external.ladder_bots import unpack
from carl_sc2.arena.players import Carl, Computer, ExternalBot
from carl_sc2.gamedata.clock import LOOPS_PER_SECOND
from carl_sc2.ladder import build, controller
from carl_sc2.ladder.diagnosis import carl_report, diagnose, ms_per_loop
from carl_sc2.ladder.live.data import CASE_FILE
from carl_sc2.ladder.live.game import TIE_LOOPS
from carl_sc2.ladder.rules import Fault, GameRecord, LadderBot, MatchRules
from carl_sc2.learning.cases.contents import read_contents

LADDER_UID = 65532
RACES = (Race.Terran, Race.Protoss, Race.Zerg)
MAP = "Generated4242"
"""No shipped case comes from it, so a case with this origin was learned here."""
CUT_OFF_LOOPS = round(7 * 60 * LOOPS_PER_SECOND)
DAWDLER = """
from carl_sc2.bot.carl_bot import CarlBot

class Dawdler(CarlBot):
    async def on_step(self, iteration):
        self.client.game_step = 9000
        await super().on_step(iteration)
"""
"""It acts so seldom that two of them reach the ladder's time limit."""
VERSIONS = """
import importlib.metadata as m, importlib.util as u, platform
print("Python", platform.python_version(), *(f"{n} {m.version(n)}" for n in ("burnysc2", "SQLAlchemy", "torch")))
print("numba is", "present" if u.find_spec("numba") else "absent")
"""


class Evidence:
    def __init__(self, python: str, scratch: Path) -> None:
        self.python, self.scratch = python, scratch
        self.user = LADDER_UID if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        self.failures: list[str] = []
        for race in RACES:
            build.save(built := build.build(Carl(race)), scratch / f"{race.name}.zip")
            print(f"{race.name}: {built.manifest.version}, {len(built.archive) / (1 << 20):.2f} MiB")

    def ladder_bot(self, race: Race, name: str = "") -> LadderBot:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        folder.chmod(0o755)
        unpack(self.scratch / f"{name or race.name}.zip", folder)
        if self.user is not None:
            (folder / "data").mkdir()
            os.chown(folder / "data", self.user, self.user)
        return LadderBot(folder, race, self.python, self.user)

    def play(
        self,
        title: str,
        first: LadderBot,
        second: LadderBot | Computer,
        limit_loops: int,
        *,
        kill: bool = False,
        saves: bool = True,
    ) -> list[GameRecord]:
        def kill_late(record: GameRecord, bot: BotProcess) -> None:
            if kill and record.game_loops >= CUT_OFF_LOOPS:
                bot.kill()

        rules = MatchRules(MAP, limit_loops)
        records = controller.play(first, second, rules, kill_late)
        for game in records:
            print(
                f"{title}: {game.race} {game.result} at {game.game_loops / LOOPS_PER_SECOND / 60:.1f} min, "
                f"exit {game.exit_status}, connected in {game.start_seconds:.1f} s, {ms_per_loop(game):.2f} ms a loop, "
                f"longest silence {game.longest_silence_seconds:.2f} s, {game.threads} threads, {game.tags}\n"
                f"    {carl_report(game)}",
                flush=True,
            )
            if not (kill and game.fault is Fault.CRASH):
                found = (finding for finding in diagnose(game, rules) if saves or finding.rule != "data")
                self.failures += [f"{title}: {finding.problem}" for finding in found]
        return records

    def expect(self, holds: object, claim: str) -> None:
        print(f"    {'yes' if holds else 'NO'}: {claim}")
        self.failures += [] if holds else [claim]

    def whole_games(self) -> None:
        for race, other in zip(RACES, (*RACES[1:], RACES[0]), strict=True):
            ladder_bot = self.ladder_bot(race)
            (game,) = self.play("against the computer", ladder_bot, Computer(other, Difficulty.Medium), TIE_LOOPS)
            self.expect(results(ladder_bot) == [game.result], "its data holds the result")
        self.play("two zips", self.ladder_bot(Race.Zerg), self.ladder_bot(Race.Protoss), TIE_LOOPS)

    def learning_after(self, ending: str, race: Race) -> LadderBot:
        ladder_bot, computer = self.ladder_bot(race), Computer(Race.Terran, Difficulty.Hard)
        kill = ending == "kill"
        (game,) = self.play(f"to a {ending}", ladder_bot, computer, TIE_LOOPS if kill else CUT_OFF_LOOPS, kill=kill)
        self.expect(game.fault is Fault.CRASH if kill else game.result == "tie", f"the first game ended in a {ending}")
        first = learned(ladder_bot)
        self.play(f"after a {ending}", ladder_bot, computer, CUT_OFF_LOOPS)
        second = learned(ladder_bot)
        revised = sum(second[state] != utilities for state, utilities in first.items())
        self.expect(
            revised, f"the second game used and revised {revised} of the {len(first)} cases that the first made"
        )
        sizes = {path.name: path.stat().st_size for path in (ladder_bot.folder / "data").iterdir()}
        self.expect(list(sizes) == [CASE_FILE], f"data/ is one file: {sizes}")
        return ladder_bot

    def hour_long_tie(self) -> None:
        (file := self.scratch / "dawdler.py").write_text(DAWDLER, encoding="utf-8")
        build.save(build.build(ExternalBot(Race.Terran, file, "Dawdler")), self.scratch / "Dawdler.zip")
        ladder_bots = [self.ladder_bot(Race.Terran, "Dawdler") for _ in range(2)]
        self.play("to the ladder's limit", *ladder_bots, TIE_LOOPS)
        self.expect(
            all(results(ladder_bot) == ["tie"] for ladder_bot in ladder_bots),
            "both saved a tie that neither was told of",
        )

    def read_only(self, ladder_bot: LadderBot) -> None:
        for path in (ladder_bot.folder / "data", ladder_bot.folder / "data" / CASE_FILE):
            os.chown(path, 0, 0)
        (game,) = self.play("read-only data", ladder_bot, Computer(Race.Terran, Difficulty.Hard), 200, saves=False)
        self.expect(game.fault is None and (carl_report(game) or {}).get("games_before"), "it plays with what it read")


def results(ladder_bot: LadderBot) -> list[str | None]:
    return [game.result for game in read_contents(ladder_bot.folder / "data" / CASE_FILE).games]


def learned(ladder_bot: LadderBot) -> dict[tuple[float, ...], tuple[float, ...]]:
    libraries = read_contents(ladder_bot.folder / "data" / CASE_FILE).libraries
    return {case.state: case.utilities for library in libraries for case in library.cases if case.origin_map == MAP}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("python", type=Path)
    python = str(parser.parse_args().python.absolute())
    subprocess.run([python, "-I", "-c", VERSIONS], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        evidence = Evidence(python, Path(scratch))
        print(f"The bots run as {'this user' if evidence.user is None else f'uid {evidence.user}'}, in the simulator.")
        evidence.learning_after("tie", Race.Terran)
        ladder_bot = evidence.learning_after("kill", Race.Zerg)
        if evidence.user is not None:
            evidence.read_only(ladder_bot)
        evidence.hour_long_tie()
        evidence.whole_games()
    sys.exit("\n".join(evidence.failures) or 0)


if __name__ == "__main__":
    main()
