import numpy as np

from carl_sc2.dataset.columns import SCOUTING, WIN, Columns
from carl_sc2.dataset.features import figures
from carl_sc2.dataset.masks import ScoutingMask, with_scouting
from carl_sc2.dataset.record import SITES, Kind
from carl_sc2.dataset.sample import win_loops
from tests.dataset.test_features import record_of


def mask(share, looks):
    return ScoutingMask(np.full((20, 3), share), np.full((20, 3), share), np.full((20, SITES), looks))


def seen(game, given, columns):
    record, opponent = (view.record for view in game.views)
    masked = with_scouting(record, opponent, given, np.random.default_rng(0)) if given else record
    return figures(masked, win_loops(record), columns)


def test_a_mask_that_sees_nothing_adds_nothing_to_what_fights_showed(real_games):
    columns = Columns(name for name in (*WIN.names, *SCOUTING.names) if name.startswith(("known_", "own_", "killed")))
    for game in real_games:
        difference = seen(game, mask(0, False), columns) - seen(game, None, columns)
        changed = {name for name, column in zip(columns.names, difference.T, strict=True) if column.any()}
        assert changed <= {"known_bases", "known_Hatchery", "known_Lair", "known_Hive", "known_Nexus"} | {
            f"known_{name}" for name in ("CommandCenter", "OrbitalCommand", "PlanetaryFortress")
        }  # Whoever destroys a townhall looks at its site.


def test_a_mask_that_sees_all_shows_the_opponents_true_army_and_bases(real_games):
    for game in real_games:
        known = seen(game, mask(1, True), Columns(["known_army_value", "known_bases"]))
        truth = Columns(["own_army_value", "own_bases", "placed_bases"])
        army, bases, placed = figures(game.views[1].record, win_loops(game.views[0].record), truth).T
        assert np.median(abs(known[:, 0] - army)) == 0 and army.max() > 2000
        assert np.median(abs(known[:, 1] - bases - placed)) == 0 and bases.max() > 1


def test_a_mask_keeps_how_much_a_player_found_and_when():
    opponent = record_of(*[(10, Kind.APPEARED, "Roach")] * 4)
    scouted = [(0, Kind.HAS_SIGHT, "Armory"), (330, Kind.SPOTTED, "Roach"), (330, Kind.LOOKED, "Banshee")]
    made = ScoutingMask.of(record_of(*scouted), opponent)
    assert made.found[:4, 0].tolist() == [0, 0, 0.25, 0] and not made.found[:, 1:].any()
    assert np.argwhere(made.looks).tolist() == [[2, 1]]
