"""Knows a page that `carl analyze` wrote before pages had seals, so that it can be replaced if nobody has edited it."""

import re
from pathlib import Path

from ...common.digests import text_digest

MOST_PAGE_BYTES = 16 << 20
FRAME_DIGEST = "6c3895ff67d16737cc12657443cb1e4798bc9308900a1bc002cea917a1c6f1be"
"""Of such a page without what differs from game to game."""
_FIGURES = r'(?:<td class="figure[a-z ]*">[\d:% to]+</td>)+'
_LOSSES = r"<td>Lost (?:nothing|(?:\d+&nbsp;\w+(?:, )?)+(?: and \d+ more)?)<br>"
_GROWTH = r'<span class="note">(?:\w+(?: value)?&nbsp;[-+][\d,]+ ?)*</span></td>'
_START = rf'<tr class="[a-z ]*">{_FIGURES}<td>\w+</td><td>(?:\w+ \d+%(?:, )?)+</td></tr>\n'
_PLAYER = r'<th><bdi class="\w+">[^<]*</bdi></th>'
_OF_THE_GAME = re.compile(
    "|".join(
        [
            r"<p>The chances never moved sharply\.</p>",
            rf"<table><thead><tr><th></th><th>Time</th><th>Chance</th>(?:{_PLAYER})+</tr></thead><tbody>\n"
            rf"(?:<tr>{_FIGURES}(?:{_LOSSES}{_GROWTH})+</tr>\n)+</tbody></table>",
            rf"(?<=<tbody>\n)(?:\n|(?:{_START})+)",
            r"<(?:rect|line|polyline) [^>]*/>|<text [^>]*>[\d:%]+</text>",
            r"<title>[^<]*</title>|<bdi[^>]*>[^<]*</bdi>(?: \((?:Terran|Zerg|Protoss)(?:, won|, lost|, tied)?\))?",
            r"\d+:\d\d, build \d+|\d+ of \d+ starts",
        ]
    )
)


def is_unsealed_page(path: Path) -> bool:
    with path.open("rb") as file:
        text = file.read(MOST_PAGE_BYTES).decode(errors="replace")
    return text_digest(_OF_THE_GAME.sub("", text)) == FRAME_DIGEST
