"""Which behaviours each type of unit has, besides moving and shooting. They are tried in turn."""

from .micro import Behaviour
from .units import protoss, siege, spells, terran, zerg

BEHAVIOURS: dict[str, tuple[Behaviour, ...]] = {
    **dict.fromkeys(siege.SIEGE_FORMS, (siege.dig_in,)),
    **dict.fromkeys(siege.DUG_IN, (siege.stay_dug_in,)),
    "Marine": (terran.stim,),
    "Marauder": (terran.stim,),
    "Ghost": (spells.emp, spells.snipe, terran.cloak),
    "Cyclone": (terran.hold_lock,),
    "Thor": (terran.choose_payload,),
    "ThorAP": (terran.choose_payload,),
    "Medivac": (terran.evacuate, terran.heal),
    "VikingFighter": (terran.land,),
    "VikingAssault": (terran.take_off,),
    "Banshee": (terran.cloak,),
    "Raven": (spells.interference_matrix, spells.anti_armor_missile, terran.drop_turret),
    "Battlecruiser": (terran.jump_home, spells.yamato_cannon),
    "Stalker": (protoss.blink, protoss.recharge),
    "Adept": (protoss.recharge,),
    "Immortal": (protoss.recharge,),
    "Colossus": (protoss.recharge,),
    "Sentry": (protoss.guardian_shield, protoss.force_field),
    "HighTemplar": (spells.storm, spells.feedback, protoss.merge, protoss.bring_spell),
    "Disruptor": (protoss.steer_nova, spells.nova, protoss.bring_spell),
    "Phoenix": (protoss.lift,),
    "VoidRay": (protoss.prismatic_alignment, protoss.recharge),
    "Oracle": (protoss.pulsar_beam,),
    "Mothership": (spells.time_warp,),
    "Zergling": (zerg.surround,),
    "Baneling": (zerg.roll,),
    "Roach": (zerg.burrow_to_heal,),
    "RoachBurrowed": (zerg.unburrow_when_fit,),
    "Ravager": (zerg.shell_towers, spells.bile),
    "Infestor": (spells.fungal_growth,),
    "SwarmHostMP": (zerg.spawn_locusts,),
    "Corruptor": (zerg.caustic_spray,),
    "Viper": (spells.parasitic_bomb, spells.blinding_cloud, spells.abduct, zerg.consume),
}
"""By unit type, CARL's behaviours in the order in which they are tried."""
