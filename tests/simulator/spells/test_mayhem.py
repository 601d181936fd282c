"""Every caster of both sides in one place, casting at random."""

import random

import pytest

from carl_sc2.gamedata.abilities import ABILITIES, ABILITIES_BY_ID, Target
from carl_sc2.gamedata.spells import SPELLS
from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.engine import debug, queries
from carl_sc2.simulator.engine.commands import Command, Result

CASTS = [ABILITIES[name] for spell in SPELLS.values() for name in (spell.ability, *spell.cancel)]
CAST_IDS = {ability.id: ability for ability in CASTS}
CASTERS = sorted({name for ability in CASTS for name in ability.units if "temporary" not in UNITS[name].traits})
BYSTANDERS = ["SupplyDepot", "Hatchery", "Factory", "Liberator", "LiberatorAG", "Immortal", "BroodLord", "WarpPrism"]


def play(field, seed, steps=300):
    """Returns the abilities that were accepted."""
    game, chance, accepted = field.game, random.Random(seed), set()
    for cheat in (debug.Cheat.UPGRADE, debug.Cheat.ALL_RESOURCES):
        for player in game.players:
            debug.cheat(game, player, cheat)
    for _ in range(steps):
        place = field.place(chance.uniform(-15, 15), chance.uniform(-15, 15))
        for unit in debug.create_unit(
            game, UNITS[chance.choice(CASTERS + BYSTANDERS)].id, chance.choice([1, 2]), place
        ):
            unit.energy = unit.stats.energy * chance.uniform(0.5, 1)
        everyone = game.units_near(field.place(0), 64)
        for unit in chance.sample(everyone, min(len(everyone), 8)):
            if offered := queries.abilities(game, unit):
                spells = [number for number in offered if number in CAST_IDS]
                ability = ABILITIES_BY_ID[chance.choice(spells if spells and chance.random() < 0.8 else offered)]
                other = chance.choice(game.units_near(unit.position, 8))
                aim = {Target.NONE: None, Target.POINT: other.position}.get(ability.target, other.tag)
                if (
                    game.command(unit.owner, Command(ability.id, (unit.tag,), aim, chance.random() < 0.1))
                    == Result.Success
                ):
                    accepted.add(ability.name)
        game.step(chance.randint(1, 8))
        for player in game.players.values():
            list(game.spells.effects(player.id))
            for unit in player.units.values():
                assert unit.owner == player.id and game.ground.contains(unit.position), unit
                assert 0 < unit.health <= unit.stats.health + 1e-6 and 0 <= unit.energy <= unit.stats.energy, unit
    return accepted


@pytest.mark.parametrize("seed", range(4))
def test_random_casts_break_nothing_and_leave_nothing_behind(field, seed):
    assert len(play(field, seed) & set(SPELLS)) > 30
    game = field.game
    for _ in range(3):  # The dying leave broodlings, and casts under way still summon.
        for tag in [tag for player in game.players.values() for tag in player.units]:
            debug.kill_unit(game, tag)
        game.step(300)
    assert not game.units_near(field.place(0), 64)
    assert not field.effects(1) + field.effects(2)
    assert [player.account.supply_used for player in game.players.values()] == [0, 0]
    assert [name for name, cast in game.spells.casts.items() if cast.under_way] == []
