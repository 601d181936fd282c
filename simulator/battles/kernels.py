"""One step of a battle: the agents' orders, the simulator's own loop, and then SMAC's reward, observations and state.

No rule of combat is here. Orders are given as `Game.command` gives them, and a test holds the two to the same game.
"""

import numpy as np

from ..kernels.basics import aim_at, length, reset_order_state, uniform
from ..kernels.compiler import copy, inline, kernel
from ..kernels.loop import advance
from ..kernels.steering import steer
from ..kernels.targeting import can_fire_on, disengage
from ..state.codes import OWNERS, EventKind, OrderTask
from ..state.unit import SimUnit
from ..state.world import World
from .records import BattleEpisode, BattleSetup

STEP_LOOPS = 8
NO_OP, STOP, FIRST_MOVE, FIRST_TARGET = 0, 1, 2, 6
MOVES = FIRST_TARGET - FIRST_MOVE
COMPASS_X, COMPASS_Y = np.array([0.0, 0.0, 1.0, -1.0]), np.array([1.0, -1.0, 0.0, 0.0])
MOVE_DISTANCE = 2
SIGHT_RANGE, SHOOTING_RANGE = 9, 6
"""Between centres, and the same for every type of unit."""
RELATIVE_FEATURES = 4
"""What an observation says of another unit before its traits: a flag, the distance, and the offsets in x and y."""
KILL_REWARD, WIN_REWARD, FULL_RETURN = 10, 200, 20
START_LOOPS = 8
"""An episode starts on any of this many loops, since units look for targets only on some."""


@inline
def _heals(unit: SimUnit) -> bool:
    return unit.stats.mending.rate > 0


@inline
def _order_on(setup: BattleSetup, unit: SimUnit, task: int, ability: int, target: SimUnit) -> None:
    order = unit.orders[0]
    repeats = order.task == task and order.target_tag == target.tag and not order.automatic
    if not (unit.order_count and repeats):
        copy(order, setup.blank_order)
        order.task, order.ability = task, ability
        aim_at(order, target)
        reset_order_state(unit)
    unit.order_count = 1


@kernel
def give_orders(world: World, setup: BattleSetup, episode: BattleEpisode) -> None:
    """A command that the game would refuse, such as to heal an unhurt unit, leaves the unit's order as it is."""
    episode.steps += 1
    episode.last_loop = world.loop + STEP_LOOPS
    for agent in range(setup.agent_count):
        unit, action = world.units[agent], episode.actions[agent]
        if not episode.action_masks[agent, action]:
            action = episode.actions[agent] = STOP if unit.alive else NO_OP
        if action == STOP:
            if unit.order_count:
                unit.order_count = 0
                reset_order_state(unit)
            disengage(unit)
        elif FIRST_MOVE <= action < FIRST_TARGET:
            x = float(np.float32(episode.x[agent] + MOVE_DISTANCE * COMPASS_X[action - FIRST_MOVE]))
            y = float(np.float32(episode.y[agent] + MOVE_DISTANCE * COMPASS_Y[action - FIRST_MOVE]))
            steer(world, agent, OrderTask.MOVE, 0, x, y, 0.0, 0.0, False)
        elif action >= FIRST_TARGET and _heals(unit):
            target = world.units[action - FIRST_TARGET]
            if target.health < target.stats.health:
                _order_on(setup, unit, OrderTask.MEND, unit.stats.mending.ability, target)
        elif action >= FIRST_TARGET:
            target = world.units[episode.slots[setup.agent_count + action - FIRST_TARGET]]
            if can_fire_on(unit, target):
                _order_on(setup, unit, OrderTask.ATTACK, unit.stats.attack_ability, target)


@inline
def _clear_deaths(world: World, setup: BattleSetup) -> bool:
    """If the loop's events are all deaths that no rule in Python hears of, deal with them and return True."""
    for index in range(world.event_count):
        if world.events[index].kind != EventKind.DIED or setup.death_rules[world.events[index].slot]:
            return False
    for index in range(world.event_count):
        unit = world.units[world.events[index].slot]
        unit.order_count = 0
        for owner in range(OWNERS):
            unit.seen[owner] = unit.exposed[owner] = False
    world.event_count = 0
    return True


@kernel
def _read_units(world: World, setup: BattleSetup, episode: BattleEpisode) -> None:
    """Note what features need of each unit, and how the battle stands. A side with only a medivac left has lost."""
    episode.worth = episode.dead_allies = episode.dead_enemies = 0
    allies = enemies = 0
    for index in range(setup.unit_count):
        unit, is_enemy = world.units[episode.slots[index]], index >= setup.agent_count
        episode.alive[index], episode.x[index], episode.y[index] = unit.alive, unit.x, unit.y
        episode.traits[index, 0] = unit.health / unit.stats.health
        if unit.stats.shields:
            episode.traits[index, 1] = unit.shields / unit.stats.shields
        if is_enemy:
            episode.worth += (unit.health + unit.shields + KILL_REWARD) * unit.alive
            episode.dead_enemies += not unit.alive
            enemies += unit.alive and not _heals(unit)
        else:
            episode.dead_allies += not unit.alive
            allies += unit.alive and not _heals(unit)
    episode.won = allies > 0 and enemies == 0
    episode.terminated = allies == 0 or enemies == 0
    episode.truncated = episode.steps >= setup.episode_limit and not episode.terminated


@inline
def _distance(episode: BattleEpisode, agent: int, other: int) -> float:
    return length(np.float64(episode.x[other]) - episode.x[agent], np.float64(episode.y[other]) - episode.y[agent])


@inline
def _mask_actions(world: World, setup: BattleSetup, episode: BattleEpisode, agent: int) -> None:
    masks, x, y = episode.action_masks, episode.x[agent], episode.y[agent]
    masks[agent, STOP] = 1
    for move in range(MOVES):  # The cell half way there must be walkable, even for a unit that flies.
        ahead_x, ahead_y = x + COMPASS_X[move] * MOVE_DISTANCE / 2, y + COMPASS_Y[move] * MOVE_DISTANCE / 2
        masks[agent, FIRST_MOVE + move] = setup.walkable[int(ahead_y), int(ahead_x)]
    first, end = (0, setup.agent_count) if _heals(world.units[agent]) else (setup.agent_count, setup.unit_count)
    for other in range(first, end):
        near = _distance(episode, agent, other) <= SHOOTING_RANGE
        masks[agent, FIRST_TARGET + other - first] = near & episode.alive[other] & (other != agent)


@inline
def _describe(episode: BattleEpisode, agent: int, at: int, other: int, flag: int, traits: int) -> int:
    """Write another unit into the agent's observation, if it is in sight. Returns where the next one goes."""
    observations, distance = episode.observations, _distance(episode, agent, other)
    if episode.alive[other] & (distance < SIGHT_RANGE):
        observations[agent, at] = flag
        observations[agent, at + 1] = distance * (1 / SIGHT_RANGE)
        observations[agent, at + 2] = (episode.x[other] - episode.x[agent]) * (1 / SIGHT_RANGE)
        observations[agent, at + 3] = (episode.y[other] - episode.y[agent]) * (1 / SIGHT_RANGE)
        for trait in range(traits):
            observations[agent, at + RELATIVE_FEATURES + trait] = episode.traits[other, trait]
    return at + RELATIVE_FEATURES + traits


@kernel
def _observe(world: World, setup: BattleSetup, episode: BattleEpisode, agent: int) -> None:
    episode.observations[agent, : setup.observation_size] = 0
    episode.action_masks[agent, : setup.action_count] = 0
    if not episode.alive[agent]:
        episode.action_masks[agent, NO_OP] = 1
        return
    _mask_actions(world, setup, episode, agent)
    for move in range(MOVES):
        episode.observations[agent, move] = episode.action_masks[agent, FIRST_MOVE + move]
    at = MOVES
    for other in range(setup.agent_count, setup.unit_count):
        # As in SMAC, a medivac's flag for an enemy says whether it can heal the ally of the same number.
        available = episode.action_masks[agent, FIRST_TARGET + other - setup.agent_count]
        at = _describe(episode, agent, at, other, available, setup.enemy_traits)
    for other in range(setup.agent_count):
        if other != agent:
            at = _describe(episode, agent, at, other, 1, setup.agent_traits)
    for trait in range(setup.agent_traits):
        episode.observations[agent, at + trait] = episode.traits[agent, trait]


@kernel
def _write_features(world: World, setup: BattleSetup, episode: BattleEpisode) -> None:
    """Each agent's observation and action mask, and the global state."""
    for agent in range(setup.agent_count):
        _observe(world, setup, episode, agent)
    state, at = episode.state, 0
    for index in range(setup.unit_count):
        alive, is_agent = episode.alive[index], index < setup.agent_count
        state[at] = episode.traits[index, 0] * alive
        if is_agent:
            unit = world.units[index]
            at += 1
            state[at] = (unit.energy if _heals(unit) else unit.cooldown) / setup.cooldown_scales[index] * alive
        state[at + 1] = (episode.x[index] - (world.x0 + world.x1) / 2) / (world.x1 - world.x0) * alive
        state[at + 2] = (episode.y[index] - (world.y0 + world.y1) / 2) / (world.y1 - world.y0) * alive
        at += 3
        for trait in range(1, setup.agent_traits if is_agent else setup.enemy_traits):
            state[at] = episode.traits[index, trait] * alive
            at += 1
    state[at : setup.state_size] = 0
    for agent in range(setup.agent_count if episode.steps else 0):
        state[at + agent * setup.action_count + episode.actions[agent]] = 1


@kernel
def end_step(world: World, setup: BattleSetup, episode: BattleEpisode) -> None:
    """As in SMAC, the reward is never negative: a step in which the enemy regains more than it loses earns that."""
    before = episode.worth
    _read_units(world, setup, episode)
    earned = abs(before - episode.worth) + WIN_REWARD * episode.won
    episode.reward = FULL_RETURN * earned / (episode.full_worth + WIN_REWARD)
    _write_features(world, setup, episode)


@kernel
def play_step(world: World, setup: BattleSetup, episode: BattleEpisode) -> bool:
    """Returns False if it stopped at events that need Python, which then runs the other loops and `end_step`."""
    give_orders(world, setup, episode)
    while world.loop < episode.last_loop:
        advance(world, episode.last_loop)
        if not _clear_deaths(world, setup):
            return False
    end_step(world, setup, episode)
    return True


@kernel
def begin_episode(world: World, setup: BattleSetup, episode: BattleEpisode) -> None:
    """Leaves nothing of the last episode, so that the next depends on `World.random_state` alone."""
    world.loop = int(uniform(world) * START_LOOPS)
    world.missile_count = 0
    world.obstacle_version += 1  # Forgets the paths that have been searched.
    world.sectors_stale = True
    front, back = setup.agent_count, setup.unit_count - 1
    for slot in range(setup.unit_count):
        copy(world.units[slot], setup.units[slot])
        if slot < setup.agent_count:
            episode.slots[slot] = slot
        elif uniform(world) < 0.5:  # The game's list is filled from both ends, and real policies have learned that.
            episode.slots[front] = slot
            front += 1
        else:
            episode.slots[back] = slot
            back -= 1
    for index in range(setup.unit_count):
        for trait in range(max(setup.agent_traits, setup.enemy_traits)):
            episode.traits[index, trait] = trait == setup.type_bits[episode.slots[index]]
    episode.steps = episode.reward = 0
    _read_units(world, setup, episode)
    episode.full_worth = episode.worth
    _write_features(world, setup, episode)
