"""Small recordings in which everything is known. The playable area is 32 cells square, from (8, 8)."""

import numpy as np
from s2clientprotocol import raw_pb2 as raw
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.dataset.recording import EntryKind, RecordingWriter
from carl_sc2.gamedata.units import UNITS
from carl_sc2.simulator.api.wire import image

MARKUP = '</script></title><img src=x onerror=alert(1)> ${x} $game & "저그" <!--'
LAST_LOOP = 448
TANK, ROACH = 101, 202


def info(opponent=api.Computer, margin=8):
    side = 32 + 2 * margin
    ground = image(np.ones((side, side), bool))
    start = raw.StartRaw(pathing_grid=ground, placement_grid=ground, terrain_height=image(np.zeros((side, side), "u1")))
    area = start.playable_area
    area.p0.x, area.p0.y, area.p1.x, area.p1.y = margin, margin, margin + 32, margin + 32
    players = [{"player_id": 1, "type": api.Participant}, {"player_id": 2, "type": opponent}]
    return api.ResponseGameInfo(map_name=MARKUP, start_raw=start, player_info=players)


def observation(player, loop, margin=8):
    """The bot sees the north-west quarter, where its tank drives east. The other sees the south-east and its roach."""
    visibility = np.zeros((32, 32), np.uint8)
    visibility[np.s_[16:, :16] if player == 1 else np.s_[:16, 16:]] = 2
    visibility = np.pad(visibility, margin)
    kind, tag, x, y = (4321, TANK, 4 + 8 * loop / LAST_LOOP, 24) if player == 1 else (UNITS["Roach"].id, ROACH, 24, 6)
    seen = api.ResponseObservation()
    seen.observation.game_loop = loop
    seen.observation.player_common.player_id, seen.observation.player_common.minerals = player, 1000 * player + loop
    shown = seen.observation.raw_data
    shown.map_state.visibility.CopyFrom(image(visibility))
    shown.map_state.creep.CopyFrom(image(np.zeros_like(visibility, bool)))
    unit = shown.units.add(tag=tag, unit_type=kind, alliance=raw.Self, display_type=raw.Visible)
    unit.pos.x, unit.pos.y, unit.health, unit.health_max, unit.build_progress = x + margin, y + margin, 99.5, 175, 1
    return seen


def decision(loop, tactic, odds, **changes):
    utilities = {"Attack": 0.25, "Retreat": -0.5, MARKUP: 0}
    case = {"case": 17, "new": False, "distance": 0.12, "share": 1, "utilities": utilities}
    case["evidence"] = dict.fromkeys(utilities, 2.5)
    return {
        "loop": loop,
        "squad": {"x": 14, "y": 32, "main": True},
        "tags": [TANK],
        "tactic": tactic,
        "explored": False,
        "features": {"local_odds": odds, MARKUP: 0},
        "reward": -0.4,
        "cases": [case | {"state": {"local_odds": 0.43, MARKUP: 0}}],
        "utilities": utilities,
        "curiosity": {},
        "prior": {tactic: 1, MARKUP: -np.inf},
    } | changes


def record(path, *, engine="sim", both=True, decisions=None, result="victory"):
    """The opponent has had the map cropped, so its places are counted from another corner.

    The game is of a build in which the tank has another id.
    """
    decisions = decisions or [decision(112, "Attack", 0.8), decision(228, "Retreat", 0.31)]
    with RecordingWriter(path, {"engine": engine, "bot": MARKUP, "opponent": "Rival", "seed": 4}, info()) as writer:
        writer.write(
            EntryKind.UNIT_TYPES,
            api.Response(data={"units": [{"unit_id": 4321, "name": "SiegeTank"}]}).SerializeToString(),
        )
        writer.write(EntryKind.OPPONENT_INFO, api.Response(game_info=info(margin=0)).SerializeToString())
        for loop in range(0, LAST_LOOP + 1, 4):
            seen = observation(1, loop)
            if loop == 100:
                seen.chat.add(player_id=2, message=MARKUP)
                seen.chat.add().MergeFromString(b"\x08\x01\x12\x03gg\xff")
            writer.write(EntryKind.OBSERVATION, api.Response(observation=seen).SerializeToString())
            if both:
                other = api.Response(observation=observation(2, loop, margin=0))
                writer.write(EntryKind.OPPONENT_OBSERVATION, other.SerializeToString())
            if loop in (0, 200):
                goal = {"loop": loop, "strategy": "defend" if loop else MARKUP, "stance": "defend"}
                writer.write(EntryKind.GOAL, goal | {"win_probability": 0.5 - loop / 1000, "rally": {"x": 9, "y": 9}})
            for made in decisions:
                if made["loop"] == loop:
                    writer.write(EntryKind.DECISION, made)
        if result:
            writer.write(EntryKind.RESULT, {"result": result})
    return path
