"""How often the fight model, the hand-coded estimate and the armies' values name the winner."""

from collections.abc import Sequence

import numpy as np
from s2clientprotocol import raw_pb2
from scipy.special import expit
from scipy.stats import binomtest

from carl_sc2.layers.fight import odds
from carl_sc2.layers.kinds import KINDS
from carl_sc2.layers.unit import Unit, value
from carl_sc2.learning.fights.examples import FightExample, Force
from carl_sc2.learning.fights.model import Sides
from carl_sc2.learning.fights.weights import load_fight_model

DRAW = 0.1
"""A fight in which the two sides' shares that are left differ by less has no winner."""


def report(fights: Sequence[FightExample]) -> None:
    fights = [fight for fight in fights if abs(fight.left[0] - fight.left[1]) > DRAW]
    left, logits = np.array([fight.left for fight in fights]), load_fight_model().logits(Sides.of(fights))
    armies, results = [(_units(fight.first), _units(fight.second)) for fight in fights], left[:, 0] - left[:, 1]
    guesses = {
        "The fight model": expit(logits.lead),
        "The hand-coded estimate": np.array([odds(first, second) for first, second in armies]),
        "The armies' values": np.array([value(first) / value(first + second) for first, second in armies]),
    }
    models, miss = (logits.lead > 0) == (results > 0), abs(expit(logits.left) - left).mean()
    print(f"{len(fights)} fights with a winner. The model misses what is left by {miss:.2f}.")
    for name, shares in guesses.items():
        right = (shares > 0.5) == (results > 0)
        differing = int((right != models).sum())
        against = f", p = {binomtest(int((models & ~right).sum()), differing).pvalue:.2g}" if differing else ""
        print(
            f"{name}: {right.mean():.1%} of the winners{against}, correlation {np.corrcoef(shares, results)[0, 1]:.2f}"
        )


def _units(force: Force) -> list[Unit]:
    levels = {"attack_upgrade_level": force.attack_level, "armor_upgrade_level": force.armor_level}
    kinds = [KINDS[name] for name, count in force.units.items() for _ in range(count)]
    lives = (force.life_share * (kind.type.health + kind.type.shields) for kind in kinds)
    return [Unit(raw_pb2.Unit(health=life, **levels), kind, 0) for kind, life in zip(kinds, lives, strict=True)]
