"""Whole openings on other patches."""

from pathlib import Path

import pytest
from sc2.data import Difficulty, Race

from carl_sc2 import Advisor, Agent
from carl_sc2.arena.local_game import AgentPlayer, LocalGame
from carl_sc2.arena.match.statistics import StatisticsMeter
from carl_sc2.arena.players import Computer
from carl_sc2.arena.scenarios.game import ScenarioGame
from carl_sc2.arena.scenarios.scenario import Scenario, Side
from carl_sc2.gamedata.buffs import BUFFS
from carl_sc2.gamedata.clock import build_order_seconds
from carl_sc2.gamedata.patch_files import LADDER_PATCH

MADE_UP = Path(__file__).parents[2] / "examples" / "made_up_patch.toml"


def game_on(patch, race, advisor=None):
    agent = Agent(advisor=advisor)
    return agent, LocalGame("AmberRidge", AgentPlayer(race, agent), Computer(Race.Terran, Difficulty.Easy), patch=patch)


@pytest.fixture
def other_ids(tmp_path):
    """The ladder's balance, with each table's ids in reverse order."""
    tables = {table: getattr(LADDER_PATCH, table) for table in ("units", "abilities", "upgrades", "buffs", "effects")}
    lines = []
    for table, rows in tables.items():
        ids = {name: row.id for name, row in rows.items() if row.id}
        lines += [f"{table}.{name}.id = {id_}" for name, id_ in zip(ids, reversed(ids.values()), strict=True)]
    (file := tmp_path / "reversed.toml").write_text("\n".join(lines))
    return file


def test_other_ids_alone_do_not_change_a_scenario(other_ids):
    scenario = Scenario(ours=Side(units={"Marine": 8}, upgrades=["Stimpack"], minerals=200), theirs={"Zergling": 12})
    usual, other = (ScenarioGame(scenario, Agent(), patch=patch).play() for patch in (None, other_ids))
    assert usual == other and usual.result == "victory"


def test_other_ids_alone_change_neither_the_game_nor_the_models_advice(other_ids):
    ends = []
    for patch in (None, other_ids):
        agent, game = game_on(patch, Race.Protoss, Advisor.load())
        game.play(lambda game: game.seconds > 70)
        boosted = [
            unit.kind.name for unit in agent.view.own.values() if unit.has_buff(BUFFS["ChronoBoostEnergyCost"].id)
        ]
        ends.append((boosted, agent.view.counts, agent.report.win_probability, agent.advisor.next_builds()))
        assert boosted == ["Nexus"] and not agent.report.errors
    assert ends[0] == ends[1]


@pytest.mark.parametrize(
    ("race", "workers"), [(Race.Terran, 4), (Race.Protoss, 8), (Race.Zerg, 8), (Race.Zerg, 16), (Race.Terran, None)]
)
def test_an_opening_reaches_its_second_base_from_any_start_without_a_long_supply_block(tmp_path, race, workers):
    (file := tmp_path / "start.toml").write_text(f'extends = "5.0.16"\nrules.starting_workers = {workers}')
    agent, game = game_on(file if workers else MADE_UP, race)
    meter = StatisticsMeter()
    while agent.view.build_seconds < 170:
        game.step()
        meter.observe(agent.view.observation)
    assert len(agent.view.townhalls) >= 2 and agent.view.worker_count >= 18
    assert meter.statistics().supply_blocked_seconds < (15 if workers == 8 else 30) and not agent.report.errors


def test_the_timings_of_real_eight_worker_games_are_read_as_usual_ones():
    agent, _ = game_on("5.0.16", Race.Zerg)
    delay, threats = agent.view.start_delay_seconds, agent.view.settings.strategic.threats
    pool, gateway, nexus = (build_order_seconds(seconds, delay) for seconds in (63, 55, 138))
    assert pool > threats.early_pool_seconds and nexus < threats.natural_seconds
    assert gateway == pytest.approx(39, abs=2)
