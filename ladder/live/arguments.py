"""The ladder's command line. Other launchers add arguments of their own, which are ignored."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from ...common.digests import bytes_digest

USAGE = "usage: python run.py --GamePort PORT [--LadderServer HOST] [--StartPort PORT] [--OpponentId ID] [--RealTime]"
PLAIN_ID = re.compile(r"[\w .()-]{0,64}", re.ASCII)


@dataclass(frozen=True)
class Arguments:
    url: str
    start_port: int | None
    """None against the computer."""
    opponent: str
    realtime: bool


def read_arguments(words: Sequence[str]) -> Arguments:
    port, start_port = _port(words, "--GamePort"), _port(words, "--StartPort")
    if port is None:
        sys.exit(f"{USAGE}\nThis joins a game that a ladder has made. To try the zip, run: carl ladder check ZIP")
    host = _value(words, "--LadderServer") or "127.0.0.1"
    url = f"ws://[{host}]:{port}/sc2api" if ":" in host else f"ws://{host}:{port}/sc2api"
    return Arguments(url, start_port, opponent_key(_value(words, "--OpponentId")), "--RealTime" in words)


def opponent_key(given: str) -> str:
    """The id if it is short and plain, as the ladder's UUIDs are, and else its digest. Either is safe to log."""
    return given if PLAIN_ID.fullmatch(given) else bytes_digest(given.encode(errors="surrogatepass"))


def _value(words: Sequence[str], option: str) -> str:
    # Not argparse, which exits when a value is missing or begins with a dash.
    for word, following in zip(words, [*words[1:], ""], strict=False):
        name, equals, value = word.partition("=")
        if name == option:
            return value if equals else following
    return ""


def _port(words: Sequence[str], option: str) -> int | None:
    value = _value(words, option)
    if value and not (re.fullmatch(r"[0-9]{1,5}", value) and 0 < int(value) < 1 << 16):
        sys.exit(f"{USAGE}\n{option} is {value!r}; give a port from 1 to 65535")
    return int(value) if value else None
