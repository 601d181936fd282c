"""Reads all the models that an advisor asks. What a folder lacks comes from the shipped ones."""

import os
from functools import cache
from pathlib import Path

from ..common.names import expanded
from ..dataset.catalog import RACES
from . import preferences
from .advice import Models
from .fights import weights as fights
from .inference import Predictor
from .weights import SHIPPED, WIN, build_name, load_models, ours_in

NETWORKS = (WIN, *map(build_name, RACES))


def advisors_models(folder: Path | str) -> Models:
    place, shipped = expanded(folder), shipped_models()
    others = {name for name in (fights.FILE, preferences.FILE) if os.path.lexists(place / name)}
    win, *builds = map(Predictor, load_models(NETWORKS, place if ours_in(place) or not others else None))
    return Models(
        win,
        dict(zip(RACES, builds, strict=True)),
        win if win.actions else shipped.enemy,
        fights.load_fight_model(place) if fights.FILE in others else shipped.fights,
        preferences.read_preferences(place / preferences.FILE) if preferences.FILE in others else shipped.preferences,
    )


@cache
def shipped_models() -> Models:
    win, *builds = map(Predictor, load_models(NETWORKS))
    liked = preferences.read_preferences(SHIPPED / preferences.FILE)
    return Models(
        win, dict(zip(RACES, builds, strict=True)), win if win.actions else None, fights.load_fight_model(), liked
    )
