"""carl play --bot examples/own_opening.py:TwoBarracks:terran"""

from pathlib import Path

from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.layers.parts import Parts
from carl_sc2.layers.strategic.openings import read_opening


class TwoBarracks(CarlBot):
    parts = Parts(openings=[read_opening(Path(__file__).with_name("two_barracks.toml"))])
