"""Replay files in the real game's format, of games that follow a short script. The first player wins."""

import bz2
import json
import random
import struct

import mpyq

from carl_sc2.dataset.replay.scan import ARRAY, BLOB, BYTE, CHOICE, STRUCT, VARINT
from carl_sc2.dataset.replay.tracker import EVENT_FIELDS, STAT_NAMES, STREAM
from tests.dataset.replays import encrypted

RACES = {
    "T": ("CommandCenter SCV", "SupplyDepot Barracks Factory Refinery", "Marine Marauder SiegeTank", "Stimpack"),
    "P": ("Nexus Probe", "Pylon Gateway Forge Assimilator", "Zealot Stalker Immortal", "Charge"),
    "Z": ("Hatchery Drone", "SpawningPool RoachWarren Extractor", "Overlord Roach Queen", "zerglingmovementspeed"),
}
"""The town hall and the worker, other structures, other units, and an upgrade."""
BASE_BUILD, LOOPS = 82457, 12_000
STREAMS_AT = 1024


def made_up_replay(matchup, seed=0, *, results=(1, 2), map_name="Made Up"):
    """`matchup` is like `PvT`. Each seed gives another game. With four results it is a game of two teams."""
    players = [{0: b"Player %d" % at, 4: 2, 5: at % 2, 7: 0, 8: result} for at, result in enumerate(results)]
    details = {0: players, 1: map_name.encode(), 4: True, 14: [b"Mods/Void.SC2Mod"]}
    streams = {
        "replay.details": _value(details),
        "replay.gamemetadata.json": json.dumps({"Players": [{"PlayerID": n, "APM": 200} for n in (1, 2)]}).encode(),
        STREAM: _Script(matchup, seed).stream(),
    }
    return _archive(_value({0: b"StarCraft II replay\x1b11", 1: {5: BASE_BUILD}, 3: LOOPS}), streams)


class _Script:
    def __init__(self, matchup, seed):
        self.dice, self.events, self.count = random.Random(f"{matchup} {seed}"), [], 0
        self.races = {1: RACES[matchup[0]], 2: RACES[matchup[2]]}
        self.armies, self.figures = {1: [], 2: []}, {player: dict.fromkeys(STAT_NAMES, 0) for player in (1, 2)}

    def stream(self):
        for player, (start, _, _, upgrade) in self.races.items():
            hall, worker = start.split()
            for name in (hall, *[worker] * 12):
                self.arrive(0, "born", player, name)
            self.figures[player] |= {"minerals": 50, "workers": 12, "supply_made": 15 * 4096}
            self.note(6000, "upgraded", player, upgrade.encode(), 1)
        for loop in range(0, LOOPS, 160):
            for player, figures in self.figures.items():
                self.note(loop or 1, "stats", player, dict(enumerate(figures.values())))
                self.grow(loop + self.dice.randrange(2, 150), player)
            if loop > 5000 and all(self.armies.values()):
                self.fight(loop + 155, loser=2 if self.dice.random() < 0.8 else 1)
        self.events.sort(key=lambda event: event[0])
        lasts = [0, *(loop for loop, *_ in self.events)]
        return b"".join(
            event(loop - last, kind, fields) for last, (loop, kind, fields) in zip(lasts, self.events, strict=False)
        )

    def grow(self, loop, player):
        (start, structures, units, _), figures = self.races[player], self.figures[player]
        if self.dice.random() < 0.25:
            index = self.arrive(loop, "started", player, self.dice.choice(structures.split()))
            self.note(min(loop + 600, LOOPS), "done", index, 1)
            figures["supply_made"] += 8 * 4096
        elif loop > 1500 and self.dice.random() < 0.6:
            self.armies[player].append(self.arrive(loop, "born", player, self.dice.choice(units.split())))
            figures["minerals_current_army"] += 100
        elif loop > 300:
            self.arrive(loop, "born", player, start.split()[1])
            figures["workers"] += 1
        figures["supply_used"] = 4096 * (figures["workers"] + 2 * len(self.armies[player]))
        figures |= {"minerals": self.dice.randrange(500), "minerals_rate": 55 * figures["workers"]}

    def fight(self, loop, loser):
        victim, killer = self.armies[loser].pop(), self.armies[3 - loser][-1]
        self.note(loop, "positions", min(victim, killer), [0, 80, 80, abs(victim - killer), 83, 80])
        self.note(loop, "died", victim, 1, 3 - loser, 80, 80, killer, 1)
        self.figures[loser]["minerals_current_army"] -= 100
        self.figures[loser]["minerals_lost_army"] += 100
        self.figures[3 - loser]["minerals_killed_army"] += 100

    def arrive(self, loop, kind, player, name):
        self.count += 1
        x, y = (100 * player - 70 + self.dice.randrange(12) for _ in "xy")
        self.note(loop, kind, self.count, 1, name.encode(), player, player, x, y)
        return self.count

    def note(self, loop, kind, *fields):
        self.events.append((loop, kind, fields))


def event(loops_after, kind, fields):
    number = list(EVENT_FIELDS).index(kind)
    return bytes([CHOICE, 0]) + _value(loops_after) + _value(number) + _value(dict(enumerate(fields)))


def _value(value):
    match value:
        case bool():
            return bytes([BYTE, value])
        case int():
            return bytes([VARINT]) + _varint(value)
        case bytes():
            return bytes([BLOB]) + _varint(len(value)) + value
        case list():
            return bytes([ARRAY]) + _varint(len(value)) + b"".join(map(_value, value))
    return bytes([STRUCT]) + _varint(len(value)) + b"".join(_varint(tag) + _value(each) for tag, each in value.items())


def _varint(number):
    """Of a number that is not negative. The lowest bit is the sign."""
    rest, out = number << 1, []
    while rest > 0x7F:
        out.append(rest & 0x7F | 0x80)
        rest >>= 7
    return bytes([*out, rest])


def _archive(header, streams):
    def hashed(name, kind):
        return mpyq.MPQArchive._hash(mpyq.MPQArchive, name, kind)

    flags = mpyq.MPQ_FILE_EXISTS | mpyq.MPQ_FILE_SINGLE_UNIT | mpyq.MPQ_FILE_COMPRESS
    body, hashes, blocks = b"", [], []
    for number, (name, contents) in enumerate(streams.items()):
        packed = b"\x10" + bz2.compress(contents)
        packed = packed if len(packed) < len(contents) else contents
        hashes += [hashed(name, "HASH_A"), hashed(name, "HASH_B"), 0, number]
        blocks += [32 + len(body), len(packed), len(contents), flags]
        body += packed
    hashes_at, count = 32 + len(body), len(streams)
    body += encrypted(hashes, hashed("(hash table)", "TABLE")) + encrypted(blocks, hashed("(block table)", "TABLE"))
    layout = (32, 32 + len(body), 0, 5, hashes_at, hashes_at + 16 * count, count, count)
    user_data = struct.pack("<4s3I", b"MPQ\x1b", 512, STREAMS_AT, len(header)) + header
    return user_data.ljust(STREAMS_AT, b"\0") + struct.pack("<4s2I2H4I", b"MPQ\x1a", *layout) + body


MATCHUPS = ("PvT", "PvZ", "ZvT", "TvT")


def write_replays(folder, count=4):
    """Named by matchup, and after the first four by seed too."""
    folder.mkdir(exist_ok=True)
    for number in range(count):
        seed, matchup = number // 4, MATCHUPS[number % 4]
        (folder / f"{matchup}{seed or ''}.SC2Replay").write_bytes(made_up_replay(matchup, seed))
    return folder
