import copy
import pickle
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from s2clientprotocol import raw_pb2, sc2api_pb2
from scipy.special import expit

from carl_sc2.dataset.catalog import ACTIONS
from carl_sc2.dataset.columns import COLUMNS, NOT_LIVE
from carl_sc2.dataset.features import features
from carl_sc2.dataset.live.observer import Observer
from carl_sc2.dataset.record import Kind
from carl_sc2.dataset.recording import Recording
from carl_sc2.dataset.sample import start_rows, win_loops
from carl_sc2.gamedata.units import UNITS, Race
from carl_sc2.learning.advice import Advisor
from carl_sc2.learning.inference import Predictor
from carl_sc2.learning.legal import ActionMask
from carl_sc2.learning.training.rows import build_columns, build_episode, win_rows
from carl_sc2.learning.training.sequences import Episode, Sequences, predict
from carl_sc2.learning.weights import BOTH, WIN, build_name, load_model
from tests.bot.harness import read_messages


@pytest.fixture(scope="module")
def ladder_game(shared):
    game = shared / "observations" / "ladder-game"
    (info,) = read_messages(game / "game_info.pb.gz", sc2api_pb2.ResponseGameInfo)
    return info, read_messages(game / "observations.pb.gz", sc2api_pb2.ResponseObservation)


@pytest.fixture(scope="module")
def recorded_game():
    with (Path(__file__).parents[1] / "released" / "recording" / "game.carlrec").open("rb") as file:
        recording = Recording(file)
        return recording.game_info, [frame.observation for frame in recording.frames()]


def advise(advisor, game, every=1):
    info, observations = game
    advisor.start(info, 2)
    answers = {}
    for at, observation in enumerate(observations):
        advisor.observe(observation)
        if at % every == 0:
            answers[at] = advisor.win_probability, advisor.next_builds()
    return answers


def test_streaming_a_row_at_a_time_equals_the_batch_of_training(games):
    records = [view.record for game in games for view in game.views if view.record.race is Race.TERRAN]
    for name in (WIN, build_name(Race.TERRAN)):
        model = load_model(name)
        episodes = [
            Episode("", win_rows(record, model.columns), {})
            if name == WIN
            else build_episode("", record, model.columns)
            for record in records
        ]
        streamed = [Predictor(model).run(episode.features) for episode in episodes]
        batch = replace(Sequences.of(episodes), features=torch.from_numpy(np.vstack([s.features for s in episodes])))
        assert np.allclose(np.vstack(streamed), predict(model.network, batch), atol=1e-3)


def test_live_advice_equals_a_batch_over_the_record_so_far(recorded_game):
    info, observations = recorded_game
    chance, builds = advise(Advisor.load(), (info, observations))[len(observations) - 1]
    observer = Observer(info)
    for observation in observations:
        observer.observe(observation)
    record = observer.record()
    win, build = (Predictor(load_model(name)) for name in (WIN, build_name(record.race)))
    assert chance == pytest.approx(expit(win.run(features(record, record.stat_loops[1:], win.columns))[-1, 0]))
    loops = np.append(start_rows(record).loops, record.loops)
    rows = features(record, loops, build.columns, np.arange(len(loops)))
    allowed = ActionMask(build.actions, build.columns).allowed(rows)[-1]
    assert dict(builds) == pytest.approx(dict(build.ranked(build.run(rows)[-1], allowed)), abs=1e-4)


def test_answers_do_not_depend_on_how_often_they_are_asked_or_on_an_earlier_game(recorded_game):
    advisor = Advisor.load()
    often = advise(advisor, recorded_game)
    queries = advisor.queries
    for at, (chance, builds) in advise(advisor, recorded_game, every=10).items():
        assert chance == pytest.approx(often[at][0], abs=1e-5)
        assert dict(builds) == pytest.approx(dict(often[at][1]), abs=1e-4)
    assert len(often) // 10 < advisor.queries < queries


def test_a_real_game_opens_with_a_worker_and_its_loser_sees_the_loss_coming(ladder_game):
    answers = advise(Advisor.load(), ladder_game)
    chance, builds = answers[0]
    assert (chance, builds[0][0]) == (0.5, "SCV")
    assert set(dict(builds)) == {"SCV", "SupplyDepot", "Refinery", "CommandCenter", "EngineeringBay"}
    assert sum(dict(builds).values()) == pytest.approx(1)
    assert answers[48][0] < 0.15


def go_on(advisor, observations):
    answers = []
    for observation in observations:
        advisor.observe(observation)
        answers.append((advisor.win_probability, advisor.next_builds(), advisor.queries))
    return answers


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_a_copy_goes_on_as_its_original_does(recorded_game, copied):
    (info, observations), advisor = recorded_game, Advisor.load()
    half = len(observations) // 2
    advise(advisor, (info, observations[:half]))
    answers = go_on(copied(advisor), observations[half:])
    assert answers == go_on(advisor, observations[half:])
    assert len({chance for chance, *_ in answers}) > 1


def test_a_pickled_advisor_answers_in_a_new_process_without_torch(recorded_game):
    (info, observations), advisor = recorded_game, Advisor.load()
    advise(advisor, (info, observations), every=len(observations))
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).win_probability, 'torch' in sys.modules)"
    ran = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(advisor), capture_output=True, check=True)
    assert ran.stdout.decode().split() == [str(advisor.win_probability), "False"]


def test_before_a_game_there_is_no_advice(recorded_game):
    advisor = Advisor.load()
    assert (advisor.win_probability, advisor.next_builds(), advisor.queries) == (0.5, [], 0)
    with pytest.raises(RuntimeError, match="start"):
        advisor.observe(recorded_game[1][0])


@pytest.mark.parametrize(
    ("race", "counts", "allowed", "barred"),
    [
        ("TERRAN", {"own_Barracks": 1}, "Marine BarracksTechLab", "Marauder Stimpack SCV Factory Nothing"),
        ("TERRAN", {"own_Barracks": 1, "own_BarracksTechLab": 1}, "Marauder Stimpack", "Ghost SiegeTank"),
        ("TERRAN", {"own_BarracksTechLab": 1, "research_Stimpack": 1}, "ShieldWall", "Stimpack"),
        ("TERRAN", {"own_OrbitalCommand": 1, "own_SCV": 1}, "SCV EngineeringBay", "OrbitalCommand Barracks"),
        ("PROTOSS", {"own_TwilightCouncil": 1, "research_Charge": 1}, "BlinkTech", "Charge"),
        ("PROTOSS", {"own_HighTemplar": 1}, "", "Archon"),
        ("PROTOSS", {"own_HighTemplar": 1, "own_DarkTemplar": 1}, "Archon", ""),
        ("PROTOSS", {"own_Nexus": 1, "own_FleetBeacon": 1}, "Mothership", "Carrier"),
        ("PROTOSS", {"own_Nexus": 1, "own_FleetBeacon": 1, "own_Mothership": 1}, "Probe", "Mothership"),
        ("ZERG", {"own_Hive": 1, "own_Drone": 1}, "Drone Spire SpawningPool UltraliskCavern", "Zergling Lair"),
        (
            "ZERG",
            {"own_Lair": 1, "own_EvolutionChamber": 1, "upgrade_ZergMeleeWeaponsLevel1": 1},
            "ZergMeleeWeaponsLevel2",
            "ZergMeleeWeaponsLevel1 ZergMeleeWeaponsLevel3 ZergMissileWeaponsLevel2",
        ),
    ],
)
def test_only_what_the_makers_and_the_technology_allow_is_legal(race, counts, allowed, barred):
    actions = ACTIONS[Race[race]]
    mask = ActionMask(actions, build_columns(Race[race]))
    columns = mask.columns
    row = np.sqrt([counts.get(name, 0) for name in columns.names] / columns.caps).astype(np.float32)
    legal = set(np.array(actions)[mask.allowed(row[None])[0]])
    assert legal >= set(allowed.split()) and not legal & set(barred.split())


def test_nearly_all_that_real_players_started_is_legal(real_games):
    legal = []
    for record in (view.record for game in real_games for view in game.views):
        mask = ActionMask(ACTIONS[record.race], build_columns(record.race))
        episode = build_episode("", record, mask.columns)
        allowed = mask.allowed(episode.features)
        legal.append(np.take_along_axis(allowed, episode.targets["label"][:, None], 1))
    assert np.vstack(legal).mean() > 0.97


def test_no_shipped_network_has_an_input_that_it_may_not():
    for name in (WIN, BOTH):
        assert not any(COLUMNS[column].backdated for column in load_model(name).columns.names)
    for name in (WIN, *(build_name(race) for race in ACTIONS)):
        assert not NOT_LIVE & set(load_model(name).columns.names)


def test_the_protoss_network_lacks_the_timing_that_chrono_boost_moves():
    inputs = set(load_model(build_name(Race.PROTOSS)).columns.names)
    assert not inputs & {"research_Charge", "due_Charge", "due_Probe", "done_Immortal", "last_Probe", "last_Pylon"}
    assert inputs >= {"queue_Probe", "due_Pylon", "done_Gateway"}


def test_a_protoss_player_is_advised_from_its_first_observation(recorded_game):
    (info, observations), advisor = recorded_game, Advisor.load()
    first = copy.deepcopy(observations[0])
    for unit in first.observation.raw_data.units:
        if unit.alliance == raw_pb2.Self:
            unit.unit_type = UNITS["Nexus" if unit.radius > 2 else "Probe"].id
    advisor.start(info)
    advisor.observe(first)
    assert advisor.next_builds()[0][0] == "Probe"


def test_the_win_probability_does_not_depend_on_what_happens_later(games):
    record, model = games[0].views[0].record, load_model(WIN)
    end = int(win_loops(record)[40])
    known, events = record.stat_loops <= end, record.events[record.events["kind"] != Kind.STARTED]
    cut = replace(record, loops=end + 1, stat_loops=record.stat_loops[known], stats=record.stats[known])
    cut = replace(cut, events=events[events["loop"] <= end])
    whole, early = (Predictor(model).run(win_rows(each, model.columns)) for each in (record, cut))
    assert len(early) == 41 and np.allclose(whole[:41], early, atol=1e-5)


def test_training_and_advice_import_no_game_client_and_no_other_part_of_the_bot():
    modules = ("learning.advice", "learning.training.ours", "learning.paper.train", "learning.paper.report", "cli.main")
    script = f"import sys, {', '.join(f'carl_sc2.{name}' for name in modules)}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert not {"sc2", "sqlalchemy", "numba", "carl_sc2.bot", "carl_sc2.ladder"} & set(loaded)
