"""A made-up game of two minutes that a Zerg bot loses, on the small map of `recordings`.

It is supply-blocked from 0:20 to 0:45, and floats minerals from 0:50 to 1:30. From 1:40 marines, of which it has seen
nothing, kill its roaches, 16 drones and its hatchery. They lose 12 and get 9 more meanwhile.
"""

from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.dataset.recording import EntryKind, RecordingWriter
from carl_sc2.gamedata.abilities import ABILITIES
from carl_sc2.gamedata.units import UNITS
from carl_sc2.gamedata.upgrades import UPGRADES
from carl_sc2.layers.tactical.features import FEATURES
from tests.arena.watch.recordings import MARKUP, decision, info, observation

MARGIN, STEP, LAST_LOOP, FIGHT = 8, 8, 2688, 2240
HATCHERY, EGG, DEN, TRANSPORT, EXTRACTOR, BUILDER, HELLBAT, PHANTOM = range(1, 9)
RIDERS, ROACHES, DRONES, MARINES, LATE_MARINES = (
    range(10, 12),
    range(20, 30),
    range(30, 46),
    range(50, 70),
    range(70, 79),
)
DEATHS = {tag: FIGHT + STEP * at for at, tag in enumerate([*ROACHES, *DRONES, HATCHERY])}
DEATHS |= {tag: FIGHT + STEP * at for at, tag in enumerate([PHANTOM, *MARINES[:12]])}
DEATHS |= {EXTRACTOR: 400, BUILDER: 800}
"""The extractor is cancelled. The builder became a structure long before the game reports it."""
TACTICS = ("Attack", "Explore", "Retreat", "Conquer")


def unit(tag, name, x, y, **fields):
    usual = {"health": 100, "health_max": 100, "build_progress": 1, "display_type": raw.Visible}
    return {"tag": tag, "unit_type": UNITS[name].id, "pos": {"x": x + MARGIN, "y": y + MARGIN}} | usual | fields


def order(ability, **fields):
    return {"ability_id": ABILITIES[ability].id, **fields}


def zerg(loop):
    riders = [{"tag": tag, "unit_type": UNITS["Zergling"].id} for tag in RIDERS]
    flight = order("MOVE", target_world_space_pos={"x": 30, "y": 12})
    return [
        unit(HATCHERY, "Hatchery", 6, 26),
        unit(EGG, "Egg", 12, 29, orders=[order("LARVATRAIN_ZERGLING", progress=0.4)]),
        unit(DEN, "HydraliskDen", 3, 19, orders=[order(UPGRADES["EvolveGroovedSpines"].ability, progress=0.25)]),
        unit(TRANSPORT, "OverlordTransport", 14, 24, passengers=riders, cargo_space_taken=2, orders=[flight]),
        unit(EXTRACTOR, "Extractor", 2, 30, build_progress=0.5, health=55),
        *[unit(BUILDER, "Drone", 1, 23)] * (loop < 200),
        *(unit(tag, "Roach", 10, 19) for tag in ROACHES),
        *(unit(tag, "Drone", 7, 22) for tag in DRONES),
    ]


def terran(loop):
    x, y = (13, 18) if loop >= FIGHT - 80 else (24, 6)
    return [
        *(unit(tag, "Marine", x, y) for tag in [*MARINES, *LATE_MARINES[: 9 * (loop > FIGHT + 100)]]),
        unit(HELLBAT, "HellionTank", x, y + 2),
        unit(PHANTOM, "Zealot", x + 1, y, is_hallucination=True),
    ]


def seen_by(player, loop):
    seen, seconds = observation(player, loop), loop / 22.4
    shown, common = seen.observation.raw_data, seen.observation.player_common
    del shown.units[:]
    own, other = (zerg(loop), terran(loop))[:: 1 if player == 1 else -1]
    for alliance, units in ((raw.Self, own), (raw.Enemy, other * (loop >= FIGHT - 80))):
        shown.units.extend(raw.Unit(alliance=alliance, **one) for one in units if loop < DEATHS.get(one["tag"], 9999))
    shown.event.dead_units.extend(tag for tag, death in DEATHS.items() if death == loop and player == 1)
    common.food_used, common.food_cap = 36, 36 if player == 1 and 20 <= seconds < 45 else 44
    common.food_workers = sum(loop < DEATHS[tag] for tag in DRONES) if player == 1 else 10
    common.minerals = 1500 if player == 1 and 50 <= seconds < 90 else 75
    seen.observation.score.score_details.collection_rate_minerals = 600 * player
    return api.Response(observation=seen).SerializeToString()


def twelve_cases(loop, tactic, **changes):
    """With the widest figures that a library gives."""
    case = {"new": False, "distance": 0.35, "share": 1 / 12, "state": dict.fromkeys(FEATURES, 0.88)}
    case |= {term: dict.fromkeys(TACTICS, figure) for term, figure in (("evidence", 48.5), ("weights", 0.05))}
    cases = [case | {"case": 10_000 + at, "utilities": dict.fromkeys(TACTICS, -2.0)} for at in range(12)]
    told = {"tags": list(ROACHES), "features": dict.fromkeys(FEATURES, 0.5), "cases": cases, "prior": {tactic: 1}}
    return decision(loop, tactic, 0, **told | {"utilities": dict.fromkeys(TACTICS, -1.6)} | changes)


def explanation(loop):
    told = {"loop": loop, "units": [], "errors": {"stim": 3} if loop >= 1200 else {}}
    told["enemy"] = {"figures": {"army value": 100, "workers": 14}, "units": {"HellionTank": 2}, "threats": [MARKUP]}
    told["operations"] = {"overlord drop": "under way: phase 2 of 4, unload", MARKUP: "not on offer: it has no target"}
    if loop == 0:
        told["units"] = [[tag, "operation", "overlord drop", "carry", "unload", 30, 12] for tag in (TRANSPORT, *RIDERS)]
    if loop == 1200:
        told["units"] = [[TRANSPORT, MARKUP, "", "dodge", "", 0, 0]]
    if loop >= FIGHT - 80:
        odds = 0.71 if loop < FIGHT + 16 else 0.2
        told["fights"] = [{"x": 21, "y": 26, "odds": odds, "own_value": 1000, "enemy_value": 600}]
        told["fights"][0]["left"] = [0.65, 0.1]
        told["fights"].append({"x": 99, "y": 99, "odds": 0.01, "own_value": 50, "enemy_value": 5000})
    return told


def record_lost_game(path, *, both=True):
    aside = {"tags": [TRANSPORT], "squad": {"x": 22, "y": 32, "main": False}}
    decisions = [twelve_cases(224, "Attack"), twelve_cases(224, "Explore", **aside), twelve_cases(448, "Retreat")]
    shapes = [["box", 0x00FF00, 26, 26, 36, 36, ""], ["screen", 0xFFFFFF, 0.1, 0.9, 0, 0, MARKUP]]
    with RecordingWriter(
        path, {"engine": "sim", "bot": "Mine", "opponent": "Computer (cheatinsane)"}, info()
    ) as writer:
        for loop in range(0, LAST_LOOP + 1, STEP):
            writer.write(EntryKind.OBSERVATION, seen_by(1, loop))
            if both:
                writer.write(EntryKind.OPPONENT_OBSERVATION, seen_by(2, loop))
            if loop % 48 == 0:
                goal = {"loop": loop, "strategy": "grow", "stance": "grow", "rally": {"x": 9, "y": 9}}
                writer.write(EntryKind.GOAL, goal | {"win_probability": 0.6 if loop < FIGHT else 0.1})
                writer.write(EntryKind.EXPLANATION, explanation(loop))
            if loop in (112, 1120):
                writer.write(EntryKind.DRAWING, {"loop": loop, "shapes": shapes * (loop == 112)})
            for made in decisions:
                if made["loop"] == loop:
                    writer.write(EntryKind.DECISION, made)
        writer.write(EntryKind.RESULT, {"result": "defeat"})
    return path
