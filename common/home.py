"""Where a user's own maps and cases are kept."""

import os
from pathlib import Path

import platformdirs

from .names import expanded


def home() -> Path:
    """The folder that CARL_HOME names, or else the platform's folder for user data."""
    return expanded(os.environ.get("CARL_HOME") or platformdirs.user_data_path("carl", appauthor=False))


def maps_folder() -> Path:
    return home() / "maps"


def default_cases() -> Path:
    return home() / "cases.db"
