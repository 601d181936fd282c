"""What the kernels of a battle read and write, beside its `World`. The agents have the first slots, in SMAC's order."""

import ctypes
from typing import Annotated

from ..state.record import Array, MemoryRecord, record
from ..state.unit import Order, SimUnit
from .grounds import SIDE

Single = Annotated[float, ctypes.c_float]
Flag = Annotated[int, ctypes.c_int8]

# The most that any battle of the catalog needs.
MAX_AGENTS = 27
MAX_FIGHTERS = 66
MAX_ACTIONS = 70
MAX_OBSERVATION = 336
MAX_STATE = 1170
MAX_TRAITS = 5


@record
class BattleSetup(MemoryRecord):
    """What all episodes of one battle share. Arrays are by slot."""

    __slots__ = ()

    agent_count: int
    unit_count: int
    action_count: int
    observation_size: int
    state_size: int
    episode_limit: int
    agent_traits: int
    """How many numbers describe an agent's unit: its health, its shields if it has any, and a bit for each type."""
    enemy_traits: int
    type_bits: Annotated[Array[int], MAX_FIGHTERS]
    """Which of its traits says what type it is, or 0 in a battle with no such bits."""
    cooldown_scales: Annotated[Array[float], MAX_AGENTS]
    death_rules: Annotated[Array[Flag], MAX_FIGHTERS]
    """Its death has effects that are written in Python, as a baneling's and a structure's have."""
    walkable: Annotated[Array[Flag], SIDE, SIDE]
    """By [y, x]. SMAC reads the pathing grid once, as the first episode begins."""
    blank_order: Order
    units: Annotated[Array[SimUnit], MAX_FIGHTERS]
    """As an episode begins."""


@record
class BattleEpisode(MemoryRecord):
    """One battle under way. Arrays are in SMAC's order: the agents, then the enemies."""

    __slots__ = ()

    steps: int
    last_loop: int
    """Where the present step ends."""
    full_worth: float
    worth: float
    """The reward for all that is left of the enemy, before scaling."""
    reward: float
    won: bool
    terminated: bool
    truncated: bool
    dead_allies: int
    dead_enemies: int
    actions: Annotated[Array[int], MAX_AGENTS]
    slots: Annotated[Array[int], MAX_FIGHTERS]
    alive: Annotated[Array[Flag], MAX_FIGHTERS]
    x: Annotated[Array[Single], MAX_FIGHTERS]
    """Rounded as the API rounds it."""
    y: Annotated[Array[Single], MAX_FIGHTERS]
    traits: Annotated[Array[Single], MAX_FIGHTERS, MAX_TRAITS]
    state: Annotated[Array[Single], MAX_STATE]
    action_masks: Annotated[Array[Flag], MAX_AGENTS, MAX_ACTIONS]
    observations: Annotated[Array[Single], MAX_AGENTS, MAX_OBSERVATION]
