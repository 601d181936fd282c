"""carl play --bot examples/own_drop.py:Dropper:terran"""

from carl_sc2 import TACTICS, CarlBot, Mission, Mode, Operation, Parts, Phase, Role, Squad, Unit, prior


def crew(squad: Squad) -> list[Unit]:
    """Two medivacs and the marines to fill them, if the squad has them."""
    medivacs = [unit for unit in squad.units if unit.kind.name == "Medivac"][:2]
    marines = [unit for unit in squad.units if unit.kind.name == "Marine"][:16]
    return medivacs + marines if len(medivacs + marines) == 18 else []


def drop(squad: Squad) -> list[Mission | Operation]:
    """The operation holds its units until it has brought them back. The rest of the squad waits at the rally."""
    workers = squad.view.memory.enemy_start.mineral_line
    site = squad.view.air_threat.safe_spot(workers)
    phases = [Phase(Mode.LOAD), Phase(Mode.UNLOAD, site), Phase(Mode.HARASS, seconds=40)]
    return [Operation("two-medivac drop", crew(squad), workers, phases), *TACTICS["Retreat"](squad)]


def prior_with_drop(squad: Squad) -> dict[str, float]:
    is_away = squad.view.roles.units(Role.OPERATION)
    return prior(squad) | {"Drop": 0.5 if crew(squad) and not (is_away or squad.foes or squad.intruders) else -2}


class Dropper(CarlBot):
    parts = Parts(tactics=TACTICS | {"Drop": drop}, prior=prior_with_drop)
