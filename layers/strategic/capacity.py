"""How many producers and gas buildings it takes to turn the income into an army of some mix."""

import math
from collections.abc import Mapping

from ...gamedata.clock import LOOPS_PER_SECOND
from ..geometry import near_any
from ..goals import Want
from ..view import MULE_IN_WORKERS, View


class Capacity:
    """For those units of the mix whose technology we have begun. A `share` is the army's share of the income."""

    def __init__(self, view: View, mix: Mapping[str, float]) -> None:
        self._view, self._settings = view, view.settings.strategic
        self._mix = {name: weight for name, weight in mix.items() if _is_begun(view, name)}
        self._counts = {name: weight / view.kind(name).type.supply for name, weight in self._mix.items()}
        """Of each unit, in an army with the mix's weights as its supply."""
        self._minerals = sum(view.kind(name).type.minerals * count for name, count in self._counts.items())
        self._vespene = sum(view.kind(name).type.vespene * count for name, count in self._counts.items())

    @property
    def value_per_supply(self) -> float:
        view = self._view
        mix = self._mix or {view.race.worker: 1}
        worth = sum(weight * view.kind(name).value / view.kind(name).type.supply for name, weight in mix.items())
        return worth / sum(mix.values())

    @property
    def can_hit_air(self) -> bool:
        return any(self._view.kind(name).air_range >= 0 for name in self._mix)

    def producer_wants(self, share: float) -> list[Want]:
        """Producers and their add-ons."""
        view, wants = self._view, []
        lines: dict[str, list[float]] = {}
        for name, per_loop in self._rates(share).items():
            recipe = view.prices[name][0]
            lines.setdefault(recipe.makers[0], [0.0, 0.0])[recipe.needs_techlab] += per_loop * recipe.loops
        for maker, (plain, with_lab) in lines.items():
            if not (most := view.race.producers.get(maker)):
                continue
            reactor, lab = f"{maker}Reactor", f"{maker}TechLab"
            if reactor not in view.prices:
                wants.append(Want(maker, min(most, round(plain))))
                continue
            labs = min(most, max(with_lab > 0, math.ceil(with_lab - 0.3)))
            reactors = view.counts[maker] - max(labs, view.counts[lab]) if plain > 1 else 0
            makers = min(most, max(labs, round((plain + 2 * with_lab) / 2 + 0.2)))
            wants += [Want(lab, labs), Want(reactor, reactors), Want(maker, makers)]
        return wants

    def gas_want(self, share: float) -> Want:
        """Enough for the mix and for research, corrected by what lies in the bank."""
        view, settings = self._view, self._settings
        gas_share = settings.tech_gas_share + share * self._vespene / max(1e-9, self._minerals + self._vespene)
        miners = view.worker_count + MULE_IN_WORKERS * len(view.named("OrbitalCommand"))
        count = max(round(gas_share * miners / 3 + 0.25), view.worker_count >= settings.first_gas_workers)
        is_rich = view.minerals > settings.working_minerals and view.worker_count > settings.rich_workers
        if view.vespene > max(view.minerals, 150) + 100:
            count = 0
        elif is_rich and view.vespene < 100:
            count += 2
        # Counts include those that have run dry, or whose townhall is gone.
        useful = near_any(view.gas_buildings, view.townhalls, 11)
        return Want(view.race.gas, count + len(view.named(view.race.gas, f"{view.race.gas}Rich")) - len(useful))

    def _rates(self, share: float) -> dict[str, float]:
        """How many of each unit the money buys in a loop. Where gas is short, the rest buys a unit that needs none."""
        view, mix, bank_loops = self._view, self._mix, self._settings.bank_seconds * LOOPS_PER_SECOND
        minerals = share * view.minerals_per_loop + max(0, view.minerals - self._settings.working_minerals) / bank_loops
        vespene = share * view.vespene_per_loop + min(view.vespene, view.minerals) / bank_loops
        armies = (minerals + vespene) / max(1e-9, self._minerals + self._vespene)
        filler = max((name for name in mix if not view.kind(name).type.vespene), key=mix.__getitem__, default=None)
        if filler and self._vespene:
            armies = min(armies, vespene / self._vespene)
        rates = {name: armies * count for name, count in self._counts.items()}
        if filler:
            rates[filler] += max(0, minerals - armies * self._minerals) / view.kind(filler).type.minerals
        return rates


def _is_begun(view: View, name: str) -> bool:
    recipe, counts = view.prices[name][0], view.counts
    has_maker = counts[recipe.makers[0]] > 0 or not view.kind(recipe.makers[0]).is_structure
    return has_maker and all(map(counts.get, recipe.requires))
