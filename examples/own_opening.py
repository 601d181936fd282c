"""carl play --bot examples/own_opening.py:TwoBarracks:terran"""

from pathlib import Path

from carl_sc2 import CarlBot, Parts, read_opening


class TwoBarracks(CarlBot):
    parts = Parts(openings=[read_opening(Path(__file__).with_name("two_barracks.toml"))])
