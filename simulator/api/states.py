"""Which requests the protocol allows in which state."""

from s2clientprotocol import sc2api_pb2 as api

from .refusal import GAME_OVER, NOT_IN_GAME, RequestError

IDLE = {api.launched, api.init_game}
RUNNING = {api.in_game, api.in_replay}
JOINED = {*RUNNING, api.ended}
NOT_QUIT = {*IDLE, *JOINED}
VALID_IN = {
    "join_game": IDLE,
    "restart_game": {api.in_game, api.ended},
    "leave_game": JOINED,
    "quick_save": {api.in_game},
    "quick_load": {api.in_game, api.ended},
    "game_info": JOINED,
    "observation": JOINED,
    "data": JOINED,
    "query": JOINED,
    "save_replay": JOINED,
    "map_command": JOINED,
    "step": RUNNING,
    "action": {api.in_game},
    "debug": {api.in_game},
    "obs_action": {api.in_replay},
}
"""The states in which a request is served. One that is not listed is served in all."""


def check_state(kind: str, status: "api.Status.ValueType") -> None:
    """Raises RequestError if this kind of request is not served in this state."""
    if status in VALID_IN.get(kind, NOT_QUIT):
        return
    if status == api.quit:
        raise RequestError("The simulator has quit")
    if status == api.ended and kind != "join_game":
        raise RequestError(GAME_OVER)
    if status in IDLE:
        raise RequestError(NOT_IN_GAME)
    raise RequestError(f"A {kind} request is not valid in the state {api.Status.Name(status)}")
