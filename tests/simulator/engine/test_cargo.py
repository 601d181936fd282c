from carl_sc2.simulator.engine.commands import Result
from tests.simulator.engine.stage import Stage, plateau


def test_a_medivac_carries_eight_marines_up_a_cliff_and_drops_them_one_by_one():
    game = Stage(plateau())
    medivac, marines = game.put("Medivac", 20, 40), game.put("Marine", 24, 40, count=9)
    game.do(marines, "SMART", medivac, loops=60)
    assert (medivac.cargo_used, sum(marine.hidden for marine in marines)) == (8, 8)
    game.do(medivac, "UNLOADALLAT", (40, 40))
    game.until(lambda: medivac.cargo_used < 8)
    assert game.until(lambda: not medivac.cargo_used) == 7 * 16
    assert sum(marine.x > 32 for marine in marines) == 8


def test_passengers_die_with_a_transport_and_outlive_a_bunker():
    game = Stage()
    prism, bunker = game.put("WarpPrism", 10, 10), game.put("Bunker", 20.5, 10.5)
    zealot, marine, hellion = game.put("Zealot", 14, 10), game.put("Marine", 24, 10), game.put("Hellion", 24, 14)
    assert game.ask(bunker, "LOAD", hellion) is Result.CantLoadThatUnit
    game.ask(prism, "LOAD", zealot)
    game.do(bunker, "LOAD", marine, loops=30)
    assert zealot.hidden and marine.hidden
    game.roster.kill(prism)
    game.roster.kill(bunker)
    game.step()
    assert not zealot.alive and marine.alive and not marine.hidden and marine.stats.speed > 0


def test_marines_in_a_bunker_fire_one_farther_and_cannot_be_hit():
    game = Stage()
    bunker, marine = game.put("Bunker", 20.5, 10.5), game.put("Marine", 23, 10)
    game.do(marine, "SMART", bunker, loops=20)
    marauder = game.put("Marauder", 28.7, 10.5, owner=2)
    game.step(100)
    assert marauder.health < 125 and bunker.health < 400 and marine.health == 45


def test_what_enters_a_nydus_network_leaves_by_the_worm():
    game = Stage()
    network, roaches = game.put("NydusNetwork", 10.5, 10.5), game.put("Roach", 14, 10, count=20)
    assert game.ask(network, "BUILD_NYDUSWORM", (50, 50)) is Result.CantSeeBuildLocation
    game.put("Overlord", 50, 50)
    game.ask(roaches, "SMART", network)
    game.do(network, "BUILD_NYDUSWORM", (50, 50), loops=330)
    assert "NydusWormDetected" in game.players[2].alerts
    game.do(game.all("NydusCanal")[0], "UNLOADALL", loops=200)
    assert all(roach.x > 40 and not roach.hidden for roach in roaches)
