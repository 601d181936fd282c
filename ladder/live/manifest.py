"""The file in which a zip says which bot it holds, and the line in which that bot says how a game went."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

VERSION = 2
"""Of the zip's layout. In 1, which names no version, CARL's packages lay at the top."""
MANIFEST = "carl-ladder.json"
STARTING_CASES = "starting-cases.json"
REPORT_PREFIX = "CARL report: "


@dataclass(frozen=True)
class Manifest:
    race: str
    bot_file: str
    bot_class: str
    version: str
    """CARL's version and a digest of the zip's other files, in the characters that a tag keeps."""
    format_version: int = VERSION

    def text(self) -> str:
        return json.dumps(asdict(self), indent=2)

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        return cls(**json.loads((folder / MANIFEST).read_bytes()))
