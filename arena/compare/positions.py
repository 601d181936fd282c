"""Opens saved positions, and finds who plays each side of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Difficulty, Race

from ...common.digests import file_digest
from ...common.errors import InputError
from ...simulator.api.position import SUFFIX, is_position, reach_position, read_position
from ...simulator.api.replay import rules_digest
from ..engines.choice import EngineChoice
from ..engines.connection import prepare_engine
from ..players import BUILT_IN_BOTS, Carl, Computer, ExternalBot

Bot = Carl | ExternalBot
BotReader = Callable[[Race], Sequence[Bot]]
"""Gives the bots that were named, with this race for those that name none."""


def files_in(paths: Sequence[Path], suffix: str) -> Iterator[Path]:
    """Each file that is named, and those of this suffix in each folder."""
    for path in paths:
        if not path.is_dir():
            yield path
        elif found := [file for file in sorted(path.iterdir()) if _is_listed(file, suffix)]:
            yield from found
        else:
            raise InputError(f"{path} holds no {suffix} file; name a folder that does")


def _is_listed(file: Path, suffix: str) -> bool:
    """macOS leaves a hidden `._NAME` beside each file that it copies to another system."""
    return file.suffix.lower() == suffix.lower() and not file.name.startswith(".")


@dataclass(frozen=True)
class SavedPosition:
    choice: EngineChoice
    race: Race
    other: api.PlayerInfo

    def bots(self, read: BotReader) -> Sequence[Bot]:
        return self._of_race(read(self.race), self.race)

    def opponents(self, read: BotReader) -> Sequence[Bot | Computer]:
        """The computer is part of the position. A bot is not, and a file never says what code to run."""
        race, path = Race(self.other.race_actual), self.choice.map_path
        named = read(race)
        if self.other.type == api.Computer:
            if named:
                raise InputError(f"in {path} the computer plays on as the opponent; leave out --opponent")
            return [Computer(race, Difficulty(self.other.difficulty))]
        if not named and self.other.player_name not in BUILT_IN_BOTS.values():
            raise InputError(f"the opponent in {path} was the bot {self.other.player_name!r}; name one with --opponent")
        return self._of_race(named or [Carl(race, self.other.player_name)], race)

    def _of_race(self, bots: Sequence[Bot], race: Race) -> Sequence[Bot]:
        for bot in bots:
            if bot.race != race:
                raise InputError(
                    f"{bot.name} plays {bot.race.name}, and its side in {self.choice.map_path} is {race.name}; "
                    "leave out the bot's race, or choose other positions"
                )
        return bots


def open_positions(paths: Sequence[Path], races: Sequence[Race] = ()) -> list[SavedPosition]:
    """With `races`, only those of them. Raises InputError for one that is damaged, or that these rules cannot reach."""
    positions = {}
    for file in files_in(paths, SUFFIX):
        position, rules = read_position(file)
        if not is_position(file.name):
            raise InputError(f"{file} is a position under another name; make its name end with {SUFFIX}")
        first, other = position.setup.players
        if races and Race(first.race_actual) not in races:
            continue
        if rules != rules_digest():
            prepare_engine(None)
            reach_position(file.absolute())
        name, digest = position.setup.game_map.name, file_digest(file)
        choice = EngineChoice(
            None, str(file.absolute()), name, "it is a saved position", digest, position.loops, position.setup.patch
        )
        positions[digest] = SavedPosition(choice, Race(first.race_actual), other)
    if not positions:
        raise InputError("none of the positions is of that race; leave out --race")
    return list(positions.values())
