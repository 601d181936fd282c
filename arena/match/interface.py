"""What an Agent asks of the game before it plays."""

from s2clientprotocol import sc2api_pb2 as api

from ...bot.catalogue import AGENT_DATA as AGENT_DATA

AGENT_INTERFACE = api.InterfaceOptions(
    raw=True, score=True, show_cloaked=True, show_burrowed_shadows=True, show_placeholders=True
)
"""python-sc2's, so that an Agent sees what it would inside a CarlBot."""
