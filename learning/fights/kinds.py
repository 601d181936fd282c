"""The units and the research that the fight model knows."""

from ...gamedata.units import Race

# fmt: off
UNITS = {
    Race.TERRAN: (
        "Marine", "Marauder", "Reaper", "Hellion", "SiegeTank", "Medivac", "WidowMine", "Cyclone", "HellionTank",
        "VikingFighter", "Banshee", "Liberator", "Raven", "Ghost", "Thor", "Battlecruiser",
    ),
    Race.PROTOSS: (
        "Zealot", "Stalker", "Adept", "Sentry", "Immortal", "VoidRay", "Oracle", "Phoenix", "DarkTemplar", "Colossus",
        "Disruptor", "Archon", "HighTemplar", "Tempest", "Carrier",
    ),
    Race.ZERG: (
        "Zergling", "Roach", "Baneling", "Ravager", "Hydralisk", "Mutalisk", "Corruptor", "LurkerMP", "Infestor",
        "Viper", "Ultralisk", "BroodLord",
    ),
}
"""Each race's, in about the order in which a game brings them."""

DEFENCES = {
    Race.TERRAN: ("MissileTurret", "PlanetaryFortress"),
    Race.PROTOSS: ("PhotonCannon", "ShieldBattery"),
    Race.ZERG: ("Queen", "SpineCrawler", "SporeCrawler"),
}

RESEARCH = {
    "Stimpack": ("Marine", "Marauder"), "ShieldWall": ("Marine",), "PunisherGrenades": ("Marauder",),
    "HighCapacityBarrels": ("Hellion", "HellionTank"), "DrillClaws": ("WidowMine",), "InterferenceMatrix": ("Raven",),
    "LiberatorAGRangeUpgrade": ("Liberator",), "BattlecruiserEnableSpecializations": ("Battlecruiser",),
    "Charge": ("Zealot",), "BlinkTech": ("Stalker",), "AdeptPiercingAttack": ("Adept",),
    "PsiStormTech": ("HighTemplar",), "ExtendedThermalLance": ("Colossus",), "PhoenixRangeUpgrade": ("Phoenix",),
    "zerglingmovementspeed": ("Zergling",), "zerglingattackspeed": ("Zergling",), "CentrificalHooks": ("Baneling",),
    "GlialReconstitution": ("Roach",), "EvolveGroovedSpines": ("Hydralisk",),
    "EvolveMuscularAugments": ("Hydralisk",), "LurkerRange": ("LurkerMP",), "ChitinousPlating": ("Ultralisk",),
}
"""And the units that each is for."""
# fmt: on

NAMES = tuple(name for table in (UNITS, DEFENCES) for names in table.values() for name in names)
