"""carl play --bot examples/own_opening.py:TwoBarracks:terran"""

from pathlib import Path

from bot.carl_bot import CarlBot
from layers.parts import Parts
from layers.strategic.openings import read_opening


class TwoBarracks(CarlBot):
    parts = Parts(openings=[read_opening(Path(__file__).with_name("two_barracks.toml"))])
