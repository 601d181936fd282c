"""What the results of games have taught about each unit, beyond what staged fights show."""

import json
import math
from collections.abc import Mapping
from pathlib import Path

from ..common.errors import InputError

FORMAT, VERSION, FILE = "CARL army preferences", 1, "preferences.json"
MOST = 10


def preferences_bytes(preferences: Mapping[str, float]) -> bytes:
    """Each is the log of a factor on the unit's share of the army."""
    rounded = {name: round(preference, 2) for name, preference in sorted(preferences.items())}
    return json.dumps({"format": FORMAT, "version": VERSION, "units": rounded}, indent=1).encode() + b"\n"


def read_preferences(path: Path) -> dict[str, float]:
    try:
        told = json.loads(path.read_bytes())
        if told["format"] == FORMAT and told["version"] > VERSION:
            raise InputError(f"{path} has format {told['version']} and this CARL reads {VERSION}; upgrade CARL")
        preferences = {name: float(preference) for name, preference in told["units"].items()}
        if told["format"] != FORMAT or not all(math.fabs(each) <= MOST for each in preferences.values()):
            raise ValueError("another program wrote it")
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged or not CARL's; make it again with: carl practice games") from error
    return preferences
