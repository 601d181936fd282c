"""Facts about the game that its API does not give."""

from pathlib import Path

TABLES = Path(__file__).with_name("tables")
