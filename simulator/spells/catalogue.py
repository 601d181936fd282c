"""Writes the tables of docs/abilities.md from the rules. `MARKER` gives the command."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...gamedata.abilities import ABILITIES, Ability
from ...gamedata.buffs import BUFFS
from ...gamedata.spells import SPELLS, SpellData
from ..engine.actions.cancelling import NeverOffered
from ..engine.actions.catalog import engine_action
from ..engine.actions.working import Mend

MARKER = "<!-- The rest is written by `python -m carl_sc2.simulator.spells.catalogue docs/abilities.md`. -->"
MOST_UNITS_NAMED = 3


def unmodelled() -> list[Ability]:
    """What some unit has in the real game, and the simulator refuses."""
    ours = {name for spell in SPELLS.values() for name in (spell.ability, *spell.cancel)}
    return [row for row in ABILITIES.values() if row.units and row.name not in ours and not engine_action(row)]


def unmodelled_autocasts() -> list[Ability]:
    """What can be cast here, while toggling its autocast is refused."""
    rows = (row for row in ABILITIES.values() if row.units and "autocast" in row.traits)
    return [row for row in rows if engine_action(row) not in (None, Mend)]


def interface_only() -> list[Ability]:
    """What stands for a click on one slot of a panel."""
    return [row for row in ABILITIES.values() if row.units and engine_action(row) is NeverOffered]


def with_tables(page: str) -> str:
    """The page with everything after its marker written anew."""
    columns = "Ability", "Cast by", "Energy", "Cooldown", "Range", "Effect"
    parts = [
        page.partition(MARKER)[0] + MARKER,
        "## Refused",
        _listing(unmodelled()),
        "These can be cast, but `toggle_autocast` on them is refused and counted. Nothing unburrows by itself. "
        "Except on [5.0.16](patches.md), a gateway turns into a warp gate when the research, its construction or its "
        "training ends.",
        _listing(unmodelled_autocasts()),
        "These stand for a click on one slot of a panel, and a raw command cannot name the slot. They are refused and "
        "not counted. Use `CANCEL_LAST`, or [click on the cargo panel](simulator-api.md#requests).",
        _listing(interface_only()),
        "## Spells",
        "Times are in loops, 22.4 to a second. A range of 500 is the whole map.",
        _table(columns, map(_spell_row, SPELLS.values())),
    ]
    return "\n\n".join(parts) + "\n"


def _listing(abilities: list[Ability]) -> str:
    return _table(("Ability", "Unit"), ([f"`{ability.name}`", _units(ability)] for ability in abilities))


def _table(columns: tuple[str, ...], rows: Iterable[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (columns, ["---"] * len(columns), *rows))


def _units(ability: Ability) -> str:
    more = len(ability.units) > MOST_UNITS_NAMED
    return ", ".join(ability.units[:MOST_UNITS_NAMED]) + " and others" * more


def _spell_row(spell: SpellData) -> list[str]:
    ability = ABILITIES[spell.ability]
    costs = (f"{value:.4g}" if value else "" for value in (ability.energy, ability.cooldown_loops, ability.range))
    return [f"`{ability.name}`", _units(ability), *costs, "; ".join(_effects(spell))]


def _effects(spell: SpellData) -> Iterator[str]:
    phrases = (
        (spell.health_cost, "costs {:g} health"),
        (spell.minerals, "costs {:g} minerals"),
        (spell.vespene, "costs {:g} gas"),
        (spell.channel_loops, "channels up to {:g}"),
        (spell.delay_loops, "after {:g}"),
        (spell.radius, "radius {:g}"),
        (spell.damage, "{:g} damage"),
        (spell.bonus, f"{{:g}} more to {' '.join(attribute.name.lower() for attribute in spell.bonus_against)}"),
        (spell.shield_damage, "{:g} to shields"),
        (spell.damage_per_energy, "{:g} damage a point of energy"),
        (spell.health, "heals {:g}"),
        (spell.energy, "{:+g} energy"),
        (spell.period_loops, "every {:g}"),
        (spell.loops, "lasts {:g}"),
        (spell.summons and spell.count, f"{{:g}} {spell.summons}"),
        (spell.life_loops, "lives {:g}"),
    )
    yield from (phrase.format(value) for value, phrase in phrases if value)
    for buff in (BUFFS[name] for name in (spell.mark, spell.own_buff, spell.buff) if name):
        if buff.id:
            yield f"buff `{buff.name}`" + f" for {buff.loops}" * bool(buff.loops)
    if spell.ends:
        yield f"ends `{spell.ends}`"
    yield from (f"effect `{name}`" for name in (spell.warning, spell.effect) if name)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(with_tables(path.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
