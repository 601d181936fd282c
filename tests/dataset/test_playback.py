"""The game route through pysc2, against the simulator playing back its own replays."""

import json
from pathlib import Path

import numpy as np
import pytest
from s2clientprotocol import sc2api_pb2 as api

from carl_sc2.dataset import layers
from carl_sc2.dataset.build import ParseRoute, Settings, build, parse_batch
from carl_sc2.dataset.catalog import ACTIONS
from carl_sc2.dataset.columns import Columns
from carl_sc2.dataset.engines import version_in
from carl_sc2.dataset.examples import paper_examples
from carl_sc2.dataset.features import figures
from carl_sc2.dataset.reader import Dataset
from carl_sc2.dataset.record import Kind
from carl_sc2.dataset.recording import EntryKind, RecordingWriter
from carl_sc2.dataset.replay.archive import Archive
from carl_sc2.dataset.replay.summary import METADATA
from carl_sc2.dataset.replay.tracker import STREAM
from carl_sc2.dataset.sources import Source
from carl_sc2.dataset.store import read_file_log
from carl_sc2.formats.replay.file import read_file
from carl_sc2.gamedata.units import UNITS, Race
from carl_sc2.simulator.api.install import install
from carl_sc2.simulator.api.saver import FULL_BYTES
from carl_sc2.simulator.api.saving import fitted, save
from carl_sc2.simulator.api.setup import Setup
from carl_sc2.simulator.api.simulation import Simulation
from carl_sc2.simulator.api.view import ApiView
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP
from carl_sc2.simulator.maps.catalog import find_map
from tests.dataset.made_up import made_up_replay
from tests.dataset.replays import mixed, with_stream

PLAYERS = tuple(
    api.PlayerInfo(player_id=number, type=api.Computer, race_requested=race, difficulty=api.Medium)
    for number, race in enumerate((Race.TERRAN, Race.ZERG), 1)
)


def test_a_folder_is_played_back_with_true_fog_and_what_cannot_be_is_skipped(tmp_path, monkeypatch, run_carl):
    (folder := tmp_path / "replays").mkdir()
    simulation = Simulation(Setup(find_map(DEFAULT_MAP), DEFAULT_MAP, PLAYERS, 1))
    simulation.step(800)
    (folder / "short.SC2Replay").write_bytes(save(simulation.recorded(), FULL_BYTES))
    simulation.step(9300)
    simulation.concede(1)
    (folder / "whole.SC2Replay").write_bytes(save(simulation.recorded(), FULL_BYTES))
    version = json.dumps({"GameVersion": "4.1.1.60321", "DataVersion": "0" * 32, "BaseBuild": "Base60321"}).encode()
    without_events = with_stream(made_up_replay("PvT"), STREAM, b"")
    (folder / "anonymised.SC2Replay").write_bytes(with_stream(without_events, METADATA, version.ljust(300)))
    (folder / "team.SC2Replay").write_bytes(made_up_replay("PvT", results=(1, 2, 1, 2)))
    install(tmp_path / "game", {})
    monkeypatch.setenv("SC2PATH", str(tmp_path / "game"))

    without_game = run_carl("dataset", "build", folder, "--out", tmp_path / "tracker", "--json").json
    assert without_game["skipped"] == {"no tracker events": 1, "too short": 1, "team game": 1}
    report = run_carl("dataset", "build", folder, "--out", tmp_path / "out", "--route", "game", "--json").json
    assert report["skipped"] == {"game could not play it": 1, "too short": 1, "team game": 1}
    assert any("needs build 60321" in (entry["detail"] or "") for entry in read_file_log(tmp_path / "out").values())

    assert "1 were played on the simulator" in run_carl("dataset", "info", tmp_path / "out").out
    (game,) = Dataset(tmp_path / "out").games()
    assert (game.engine, game.matchup, [view.won for view in game.views]) == ("sim", "TvZ", [False, True])
    (stored,) = Dataset(tmp_path / "tracker").games()
    assert (stored.id, stored.engine) == (game.id, "sim")
    for one, other in zip(stored.views, game.views, strict=True):
        assert np.array_equal(one.record.stats, other.record.stats)
        assert sorted(one.record.events.tolist()) == sorted(other.record.events.tolist())
    terran = game.views[0].record
    scvs = sum(unit.type.name == "SCV" for unit in simulation.game.players[1].units.values())
    counts = figures(terran, [0, terran.loops], Columns(["own_SCV", "seen_Hatchery"]))
    assert (counts[0].tolist(), counts[1, 0]) == ([12, 0], scvs)
    assert len(terran.of_kind(Kind.SEEN)) > 0

    for example, hall, worker in zip(
        paper_examples(Dataset(tmp_path / "out"), "build"), ("CommandCenter", "Hatchery"), ("SCV", "Drone"), strict=True
    ):
        commonest = np.argsort(-np.bincount(example.labels))[:3]
        assert {"Nothing", worker} < {ACTIONS[example.race][label] for label in commonest}
        drawn = example.planes(slice(None))
        assert drawn.shape == (len(example.labels), 13, 64, 64)
        assert drawn[0, layers.PLANES.index("screen_unit_type"), 32, 32] * layers.UNIT_TYPE_IDS == UNITS[hall].id


@pytest.mark.parametrize(("name", "build"), [("5d83ee5a2191", 60321), ("9ceb8ab0de3e", 97563)])
def test_the_version_is_read_even_for_builds_that_pysc2_does_not_list(shared, name, build):
    version = version_in(Archive(mixed(shared, name).read_bytes()).read(METADATA))
    assert (version.build_version, len(version.data_version)) == (build, 32)


@pytest.mark.parametrize("route", ParseRoute)
def test_a_replay_of_version_1_is_skipped_with_the_version_that_plays_it(route):
    path = Path(__file__).parents[1] / "released/replay/game.SC2Replay"
    table, (entry,) = parse_batch(Settings(route), [(Source.of(path), path.read_bytes())])
    assert len(table) == 0 and "49847a7" in entry["reason"]


def test_a_simulator_games_recording_and_its_replays_count_once(tmp_path):
    (folder := tmp_path / "games").mkdir()
    for seed in (1, 2):
        simulation = Simulation(Setup(find_map(DEFAULT_MAP), DEFAULT_MAP, PLAYERS, seed))
        view = ApiView(simulation, 1, api.InterfaceOptions(raw=True, score=True))
        info = api.ResponseGameInfo.FromString(b"".join(view.game_info()))
        with RecordingWriter(folder / f"{seed}.carlrec", {"engine": "sim", "seed": seed}, info) as writer:
            for loops in (0, *[1010] * 10):
                simulation.step(loops)
                seen = api.ResponseObservation.FromString(b"".join(view.observe()))
                writer.write(EntryKind.OBSERVATION, api.Response(observation=seen).SerializeToString())
            writer.write(EntryKind.RESULT, {"result": "defeat"})
    simulation.concede(1)
    (folder / "2.SC2Replay").write_bytes(data := save(simulation.recorded(), FULL_BYTES))
    (folder / "2 thinned.SC2Replay").write_bytes(fitted(read_file(data), len(data) // 8))
    report = build([folder], tmp_path / "out", Settings(), workers=1)
    assert (report.games, report.skipped) == (2, {"duplicate": 2})
