from collections import Counter

import numpy as np
import pytest

from benchmarks.openings.__main__ import openings
from benchmarks.openings.opening import read_opening
from benchmarks.openings.replayer import replay
from carl_sc2.dataset.replay.archive import Archive
from carl_sc2.dataset.replay.tracker import read_tracker
from carl_sc2.gamedata.units import Race


@pytest.mark.parametrize(("loop", "minerals", "vespene"), [(2432, 1360, 112), (3648, 2215, 260), (4864, 3220, 520)])
def test_what_a_replay_says_was_mined_is_what_the_games_score_said(shared, loop, minerals, vespene):
    """The expected figures are from the observations of the same game."""
    replay_file = shared / "observations" / "ladder-game" / "game.SC2Replay"
    opening = read_opening(read_tracker(Archive(replay_file.read_bytes())), 2)
    assert opening.mined("minerals", loop) == pytest.approx(minerals, rel=0.02)
    assert opening.mined("vespene", loop) == pytest.approx(vespene, rel=0.02)


@pytest.mark.parametrize("race", [Race.TERRAN, Race.PROTOSS, Race.ZERG], ids=lambda race: race.name)
def test_a_real_opening_can_be_played_on_time_and_mines_about_as_much(shared, race):
    opening, game_map = next(openings(shared, race, tuning=True, left_out=Counter()))
    outcome = replay(opening, game_map)
    assert outcome.minerals == pytest.approx(opening.mined("minerals"), rel=0.06)
    assert np.percentile([loop - item.start for item, loop in outcome.starts], 75) < 3 * 22.4
