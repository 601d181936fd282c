import numpy as np

from carl_sc2.arena.compare.saving import FIGHT_SAMPLES, MOST_FIGHTS, before_fights
from carl_sc2.simulator.api.position import Cut


def chosen(losses):
    """`losses` gives what each side lost in the interval that ends at a sample."""
    totals = np.cumsum([losses.get(sample, (0, 0)) for sample in range(100)], axis=0)
    return [cut.position for cut in before_fights([Cut(sample, tuple(lost)) for sample, lost in enumerate(totals)])]


def test_positions_lie_shortly_before_the_biggest_fights_one_for_each():
    fights = {10: (300, 300), 30: (900, 500), 31: (900, 500), 50: (400, 400), 70: (600, 700)}
    positions = chosen(fights)
    assert len(positions) == MOST_FIGHTS
    for position, fight in zip(positions, (30, 50, 70), strict=True):
        assert 1 < fight - position <= FIGHT_SAMPLES + 1


def test_a_skirmish_or_a_slaughter_is_no_fight():
    assert chosen({10: (50, 100), 60: (0, 5000)}) == []
