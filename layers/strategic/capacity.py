"""How many producers and gas buildings it takes to turn the income into an army of some mix."""

import math
from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ...gamedata.clock import LOOPS_PER_SECOND
from ..goals import Want
from ..kinds import KINDS
from ..view import MULE_IN_WORKERS, View

BANK_LOOPS = 60 * LOOPS_PER_SECOND
"""There should be producers enough to spend the bank in this time, as after a lost army."""

SPARE_MINERALS = 400
TECH_GAS_SHARE = 0.06
FIRST_GAS_WORKERS = 16


def army_share(view: View) -> float:
    """Of the income."""
    return float(np.interp(view.worker_count, *np.transpose(view.race.army_share)))


def producer_wants(view: View, mix: Mapping[str, float], share: float) -> list[Want]:
    """Producers and their add-ons, for those units of the mix whose technology we have begun."""
    lines: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for name, per_loop in _rates(view, _begun(view, mix), share).items():
        recipe = view.prices[name][0]
        lines[recipe.makers[0]][recipe.needs_techlab] += per_loop * recipe.loops
    wants = []
    for maker, (plain, with_lab) in lines.items():
        if not (most := view.race.producers.get(maker)):
            continue
        reactor, lab = f"{maker}Reactor", f"{maker}TechLab"
        if reactor not in view.prices:
            wants.append(Want(maker, min(most, round(plain))))
            continue
        labs = min(most, max(with_lab > 0, math.ceil(with_lab - 0.3)))
        wants += [Want(lab, labs), Want(reactor, view.counts[maker] - max(labs, view.counts[lab]) if plain > 1 else 0)]
        wants.append(Want(maker, min(most, max(labs, round((plain + 2 * with_lab) / 2 + 0.2)))))
    return wants


def gas_want(view: View, mix: Mapping[str, float], share: float) -> Want:
    """Enough for the mix and for research, corrected by what lies in the bank."""
    minerals, vespene = _price(_begun(view, mix))
    gas_share = TECH_GAS_SHARE + share * vespene / max(1e-9, minerals + vespene)
    miners = view.worker_count + MULE_IN_WORKERS * len(view.named("OrbitalCommand"))
    count = max(round(gas_share * miners / 3 + 0.25), view.worker_count >= FIRST_GAS_WORKERS)
    if view.vespene > max(view.minerals, 150) + 100:
        count = 0
    elif view.minerals > SPARE_MINERALS and view.vespene < 100 and view.worker_count > 30:
        count += 2
    # Counts include those that have run dry.
    dry = len(view.named(view.race.gas, f"{view.race.gas}Rich")) - len(view.gas_buildings)
    return Want(view.race.gas, count + dry)


def value_per_supply(view: View, mix: Mapping[str, float]) -> float:
    """Of the army that we can make now."""
    mix = _begun(view, mix) or {view.race.worker: 1}
    return sum(weight * KINDS[name].value / KINDS[name].type.supply for name, weight in mix.items()) / sum(mix.values())


def _rates(view: View, mix: Mapping[str, float], share: float) -> dict[str, float]:
    """How many of each unit the money buys in a loop. Where gas runs short, the rest goes on a unit that needs none."""
    minerals = share * view.minerals_per_loop + max(0, view.minerals - SPARE_MINERALS) / BANK_LOOPS
    vespene = share * view.vespene_per_loop + min(view.vespene, view.minerals) / BANK_LOOPS
    mineral_price, vespene_price = _price(mix)
    armies = (minerals + vespene) / max(1e-9, mineral_price + vespene_price)
    filler = max((name for name in mix if not KINDS[name].type.vespene), key=mix.__getitem__, default=None)
    if filler and vespene_price:
        armies = min(armies, vespene / vespene_price)
    rates = {name: armies * weight / KINDS[name].type.supply for name, weight in mix.items()}
    if filler:
        rates[filler] += max(0, minerals - armies * mineral_price) / KINDS[filler].type.minerals
    return rates


def _begun(view: View, mix: Mapping[str, float]) -> dict[str, float]:
    def is_begun(name: str) -> bool:
        recipe = view.prices[name][0]
        needs = [*recipe.requires, *(maker for maker in recipe.makers[:1] if KINDS[maker].is_structure)]
        return all(view.counts[needed] for needed in needs)

    return {name: weight for name, weight in mix.items() if is_begun(name)}


def _price(mix: Mapping[str, float]) -> tuple[float, float]:
    """The minerals and the gas of an army with the mix's weights as its supply."""
    counts = [(KINDS[name].type, weight / KINDS[name].type.supply) for name, weight in mix.items()]
    return sum(unit.minerals * count for unit, count in counts), sum(unit.vespene * count for unit, count in counts)
