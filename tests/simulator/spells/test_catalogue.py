from pathlib import Path

import pytest

from carl_sc2.gamedata.abilities import ABILITIES, Target
from carl_sc2.gamedata.buffs import BUFFS, EFFECTS
from carl_sc2.gamedata.spells import SPELLS
from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.engine.actions.catalog import engine_action
from carl_sc2.simulator.engine.commands import Result
from carl_sc2.simulator.spells.catalogue import interface_only, unmodelled, unmodelled_autocasts, with_tables
from carl_sc2.simulator.spells.spellbook import SPECIAL_CASTS
from carl_sc2.simulator.spells.targets import FILTERS

PAGE = Path(__file__).parents[3] / "docs" / "abilities.md"


def test_the_page_of_abilities_is_current():
    page = PAGE.read_text(encoding="utf-8")
    assert page == with_tables(page), "run: python -m carl_sc2.simulator.spells.catalogue docs/abilities.md"


@pytest.mark.parametrize("ability", unmodelled(), ids=lambda ability: ability.name)
def test_an_ability_that_is_not_modelled_is_refused_counted_and_not_offered(field, ability):
    unit = field.own(ability.units[0])
    assert field.order(unit, ability.name, None if ability.target is Target.NONE else (1, 0)) == Result.NotSupported
    assert field.game.players[1].unmodelled == {ability.name: 1}
    assert ability.name not in field.offered(unit)


def test_the_autocasts_that_are_refused_and_counted_are_those_listed(field):
    rows = [row for row in ABILITIES.values() if row.units and "autocast" in row.traits]
    answers = {row.name: field.game.toggle_autocast(1, row.id, [field.own(row.units[0]).tag]) for row in rows}
    listed = [row.name for row in unmodelled_autocasts()]
    assert "BURROWUP_ROACH" in listed
    assert answers == {name: Result.NotSupported if name in listed else Result.Success for name in answers}
    assert field.game.players[1].unmodelled == {f"{name} autocast": 1 for name in listed}


def test_the_ability_of_a_panels_slot_is_refused_and_listed(field):
    medivac = field.own("Medivac")
    field.cast(medivac, "LOAD", field.own("Marine"), loops=30)
    assert field.order(medivac, "UNLOADUNIT_MEDIVAC") == Result.NotSupported
    assert ABILITIES["UNLOADUNIT_MEDIVAC"] in interface_only()


def test_every_name_in_the_table_of_spells_means_something():
    assert set(SPECIAL_CASTS) <= set(SPELLS)
    for spell in SPELLS.values():
        assert not any(engine_action(ABILITIES[name]) for name in (spell.ability, *spell.cancel)), spell.ability
        assert {word.removeprefix("!") for word in spell.targets + spell.reaches} <= set(FILTERS)
        assert {spell.buff, spell.mark, spell.own_buff, spell.ends} <= {"", *BUFFS}
        assert {spell.warning, spell.effect} <= {"", *EFFECTS}
        assert spell.summons in {"", *UNITS}
