"""Our build orders against spawningtool's, which must be installed: python benchmarks/build_orders.py FOLDER

For each player and each thing, the nth start of ours is paired with the nth of theirs.
"""

import sys
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np
from spawningtool.parser import GameParser

from carl_sc2.dataset.catalog import BY_UNIT_NAME, BY_UPGRADE_NAME, THINGS
from carl_sc2.dataset.parse import read_replay
from carl_sc2.dataset.record import Kind, PlayerRecord
from carl_sc2.gamedata.clock import LOOPS_PER_SECOND

Starts = dict[str, list[float]]
THEIR_NAMES = {"RavagerCocoon": "Ravager", "LurkerMPEgg": "LurkerMP", "TransportOverlordCocoon": "OverlordTransport"}
THEIR_NAMES |= {"SwarmHost": "SwarmHostMP"}


class NamingParser(GameParser):
    def get_display_name(self, unit_name: str, player: int) -> str:
        """The replay's own name, which is ours too."""
        return unit_name


def theirs(build_order: list[dict[str, object]]) -> Starts:
    starts = defaultdict(list)
    for entry in build_order:
        name = str(entry["name"]).partition(" (")[0]
        name = THEIR_NAMES.get(name, name)
        thing = (BY_UNIT_NAME | BY_UPGRADE_NAME).get(name)
        if entry["frame"] > 0 or not entry["is_worker"]:
            starts[name if thing is None else THINGS[thing].name].append(entry["frame"])
    starts["Zergling"] = sorted(starts["Zergling"])[::2]  # They list each zergling, and we each pair.
    return starts


def ours(record: PlayerRecord) -> Starts:
    starts = defaultdict(list)
    for start in record.of_kind(Kind.STARTED):
        starts[THINGS[start["thing"]].name].append(int(start["loop"]))
    return starts


def main(folder: Path) -> None:
    gaps, only_ours, only_theirs = defaultdict(list), Counter(), Counter()
    for path in sorted(folder.glob("*.SC2Replay")):
        players = NamingParser(str(path)).get_parsed_data()["players"]
        for player, record in enumerate(read_replay(path)[1], 1):
            mine, peers = ours(record), theirs(players[player]["buildOrder"])
            for name in {*mine, *peers}:
                only_ours[name] += max(len(mine[name]) - len(peers[name]), 0)
                only_theirs[name] += max(len(peers[name]) - len(mine[name]), 0)
                if len(mine[name]) == len(peers[name]):
                    gaps[name] += list(np.subtract(mine[name], sorted(peers[name])) / LOOPS_PER_SECOND)
    every = np.abs(np.concatenate([*gaps.values()]))
    print(f"{len(every):,} starts of things that both count alike for a player:")
    print(*(f"  {np.mean(every <= seconds):.1%} within {seconds} s" for seconds in (1, 5, 15)), sep="\n")
    late = {name: int(np.sum(np.abs(each) > 1)) for name, each in gaps.items()}
    print("Most often over 1 s apart (count, of, median of ours less theirs where so):")
    for name, count in Counter(late).most_common(16):
        print(f"  {name} {count} of {len(gaps[name])}, {np.median([gap for gap in gaps[name] if abs(gap) > 1]):+.1f} s")
    print("Only ours:", dict((+only_ours).most_common()))
    print("Only theirs:", dict((+only_theirs).most_common()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
