"""The kernel that writes a player's resources, supply and score, as the wire bytes of the start of an `Observation`."""

from s2clientprotocol import sc2api_pb2 as api
from s2clientprotocol import score_pb2

from ...gamedata.clock import LOOPS_PER_NORMAL_SECOND
from ...gamedata.supply import MOST_SUPPLY
from ..kernels.compiler import kernel
from ..kernels.wire import begin, field_numbers, finish, put_integer, put_real
from ..state.codes import Category
from ..state.page import Page
from ..state.world import Account, World

OBSERVATION, COMMON = field_numbers(api.Observation), field_numbers(api.PlayerCommon)
SCORE, DETAILS = field_numbers(score_pb2.Score), field_numbers(score_pb2.ScoreDetails)
VITAL = field_numbers(score_pb2.VitalScoreDetails)
MELEE = score_pb2.Score.Melee
CATEGORIES = len(Category)


@kernel
def _common(page: Page, at: int, account: Account, warp_gates: int) -> int:
    start = begin(page, at, OBSERVATION.player_common)
    at = put_integer(page, start, COMMON.player_id, page.player)
    at = put_integer(page, at, COMMON.minerals, int(account.minerals))
    at = put_integer(page, at, COMMON.vespene, int(account.vespene))
    at = put_integer(page, at, COMMON.food_cap, int(min(account.supply_provided, MOST_SUPPLY)))
    at = put_integer(page, at, COMMON.food_used, int(account.supply_used))
    at = put_integer(page, at, COMMON.food_army, int(account.army_supply))
    at = put_integer(page, at, COMMON.food_workers, int(account.worker_supply))
    at = put_integer(page, at, COMMON.idle_worker_count, account.idle_worker_count)
    at = put_integer(page, at, COMMON.army_count, account.army_count)
    return finish(page, start, put_integer(page, at, COMMON.warp_gate_count, warp_gates))


@kernel
def _vitals(page: Page, at: int, field: int, life: float, shields: float) -> int:
    start = begin(page, at, field)
    at = put_real(page, start, VITAL.life, life)
    at = put_real(page, at, VITAL.shields, shields)
    return finish(page, start, put_real(page, at, VITAL.energy, 0))


@kernel
def _details(page: Page, at: int, account: Account) -> int:
    start = at = begin(page, at, SCORE.score_details)
    for field, value in (
        (DETAILS.idle_production_time, account.idle_production_loops / LOOPS_PER_NORMAL_SECOND),
        (DETAILS.idle_worker_time, account.idle_worker_loops / LOOPS_PER_NORMAL_SECOND),
        (DETAILS.total_value_units, account.total_value_units),
        (DETAILS.total_value_structures, account.total_value_structures),
        (DETAILS.killed_value_units, account.killed_value_units),
        (DETAILS.killed_value_structures, account.killed_value_structures),
        (DETAILS.collected_minerals, account.collected_minerals),
        (DETAILS.collected_vespene, account.collected_vespene),
        (DETAILS.collection_rate_minerals, account.collection_rate_minerals),
        (DETAILS.collection_rate_vespene, account.collection_rate_vespene),
        (DETAILS.spent_minerals, account.spent_minerals),
        (DETAILS.spent_vespene, account.spent_vespene),
    ):
        at = put_real(page, at, field, value)
    for field, values in (
        (DETAILS.food_used, account.food_used),
        (DETAILS.killed_minerals, account.killed_minerals),
        (DETAILS.killed_vespene, account.killed_vespene),
        (DETAILS.lost_minerals, account.lost_minerals),
        (DETAILS.lost_vespene, account.lost_vespene),
        (DETAILS.friendly_fire_minerals, account.friendly_fire_minerals),
        (DETAILS.friendly_fire_vespene, account.friendly_fire_vespene),
        (DETAILS.used_minerals, account.used_minerals),
        (DETAILS.used_vespene, account.used_vespene),
        (DETAILS.total_used_minerals, account.total_used_minerals),
        (DETAILS.total_used_vespene, account.total_used_vespene),
    ):
        inner = at = begin(page, at, field)
        for category in range(CATEGORIES):
            at = put_real(page, at, category + 1, values[category])
        finish(page, inner, at)
    at = _vitals(page, at, DETAILS.total_damage_dealt, account.dealt_life, account.dealt_shields)
    at = _vitals(page, at, DETAILS.total_damage_taken, account.taken_life, account.taken_shields)
    at = _vitals(page, at, DETAILS.total_healed, account.healed_life, account.healed_shields)
    return finish(page, start, at)


@kernel
def write_player_stats(world: World, page: Page, warp_gates: int, with_score: bool) -> int:
    """Fill the page from its start, and return how many bytes that took."""
    account = world.accounts[page.player]
    at = put_integer(page, 0, OBSERVATION.game_loop, world.loop)
    at = _common(page, at, account, warp_gates)
    if not with_score:
        return at
    total = float(int(account.minerals) + int(account.vespene))
    for category in range(CATEGORIES):
        total += account.used_minerals[category] + account.used_vespene[category]
    start = begin(page, at, OBSERVATION.score)
    at = put_integer(page, start, SCORE.score_type, MELEE)
    at = put_integer(page, at, SCORE.score, int(total))
    return finish(page, start, _details(page, at, account))
