import contextlib
import json
from pathlib import Path

import pytest

import carl_sc2
from carl_sc2.arena.errors import EngineError
from carl_sc2.arena.fidelity import running, short_game
from carl_sc2.arena.scenarios.simulator_link import SimulatorLink
from carl_sc2.simulator.api.install import install
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP
from carl_sc2.simulator.maps.catalog import find_map
from carl_sc2.simulator.maps.mapfile import map_from_json
from tests.mock_game import needs_scripts

pytestmark = needs_scripts


@pytest.fixture(autouse=True)
def stand_in(tmp_path, monkeypatch):
    """The simulator of 5.0.16, installed in the game's place."""
    install(folder := tmp_path / "Jane Roe" / "game", {"Mine": find_map(DEFAULT_MAP)}, running.find_patch("5.0.16"))
    monkeypatch.setenv("SC2PATH", str(folder))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(short_game, "MINUTES", 1)
    return folder


@pytest.fixture
def games(monkeypatch):
    """Plays the stand-in's games in this process, and lists them. A test may spoil the `link` of each."""

    class Games(list):
        patch = "5.0.16"

        def spoil(self, link):
            pass

    @contextlib.contextmanager
    def open_link(choice, first, second, seed):
        opened.append(link := SimulatorLink(DEFAULT_MAP, first, second, seed, opened.patch))
        opened.spoil(link)
        yield link

    opened = Games()
    monkeypatch.setattr(running, "open_link", open_link)
    return opened


def only(*names):
    return [word for name in names for word in ("--only", name)]


def test_a_game_of_another_patch_differs_from_the_simulator(run_carl, tmp_path):
    ran = run_carl("sim", "check", "--patch", "5.0.14", *only("tables", "start", "larvae", "placement", "game"))
    assert ran.status == 0, ran.err
    for line in (
        "A simulator in the game's place (5.0.16",
        "Terran: food_workers: game 8 | simulator 12",
        "loops from one larva to the next: game 222 | simulator 240",
        "placement    3 agree",
        "1:00 resources mined: game",
    ):
        assert line in ran.out
    text = (tmp_path / "carl-sim-check.json").read_text()
    stored = json.loads(text)
    assert (stored["version"], stored["engine"], stored["patch"], stored["failed"]) == (1, "sim", "5.0.14", [])
    tables = {each["name"]: (each["game"], each["simulator"]) for each in stored["scenarios"][0]["quantities"]}
    assert tables["CommandCenter: mineral_cost"] == ([300], [400]) and "Marine: mineral_cost" not in tables
    assert map_from_json(stored["ground"], "the report").starts == tuple(sorted(find_map(DEFAULT_MAP).starts))
    assert "Jane" not in text and tmp_path.name not in text


def test_every_scenario_measures_something_and_agrees_with_a_game_of_the_same_patch(run_carl, games, monkeypatch):
    monkeypatch.setattr(running, "REPEATS", dict.fromkeys(running.REPEATS, 1))
    report = run_carl("sim", "check", "--json").json
    assert report["patch"] == "5.0.16" and len(games) == 2
    assert [each["name"] for each in report["scenarios"] if each["compared"]] == list(running.NAMES)
    left_to_chance = {"stacking", "kiting", "fights"}  # They need their repeats.
    assert {each["name"] for each in report["scenarios"] if each["differences"]} <= left_to_chance
    measured = {one["name"]: one["game"] for each in report["scenarios"] for one in each["quantities"]}
    assert ["never"] not in measured.values() and measured["loops from order to marine"] == [400]
    assert measured["an attack-moving unit turns on a new attacker"] == ["yes"]


def test_a_game_with_other_ids_is_measured_by_its_own(run_carl, games, monkeypatch):
    monkeypatch.setattr(running, "REPEATS", dict.fromkeys(running.REPEATS, 1))
    games.patch = Path(carl_sc2.__file__).parent / "examples" / "made_up_patch.toml"
    report = run_carl("sim", "check", "--json", *only("orbital", "targets", "burrow", "placement")).json
    assert report["failed"] == []
    measured = {one["name"]: one["game"] for each in report["scenarios"] for one in each["quantities"]}
    assert ["never"] not in measured.values() and measured["most points in the effect of its spines"] != [0]
    assert [each["differences"] for each in report["scenarios"][1:]] == [0, 0, 0]


@pytest.mark.parametrize("message", ["no {folder}", r"no C:\Users\Someone", "no profile of Roe", "it is tired"])
def test_a_failure_spares_the_other_scenarios_and_names_no_folder_or_account(
    run_carl, games, stand_in, tmp_path, monkeypatch, message
):
    def refuse(side, request):
        raise EngineError(message.format(folder=stand_in))

    monkeypatch.setenv("USER", "roe")
    games.spoil = lambda link: len(games) > 1 or setattr(link, "query", refuse)
    ran = run_carl("sim", "check", *only("paths", "placement"))
    assert ran.status == 1 and message.format(folder=stand_in) in ran.out and "placement    3 agree" in ran.out
    stored = json.loads((tmp_path / "carl-sim-check.json").read_text())
    assert (stored["failed"], stored["differences"]) == (["paths"], 0)
    failure = stored["scenarios"][0]["failures"]["game"]
    assert "movement.py" in failure and failure.partition(": ")[2] == ("it is tired" if "tired" in message else "")


def test_the_short_game_is_played_where_two_clients_cannot_meet(run_carl, games):
    def spoil(link):
        if len(link.sides) > 1:
            raise EngineError("the engine did not let Theirs join")

    games.spoil = spoil
    report = json.loads(run_carl("sim", "check", "--json", *only("tables", "start", "gas", "game")).out)
    assert report["failed"] == ["tables", "start", "gas"] and report["scenarios"][-1]["compared"] and len(games) == 3


def test_bad_input_is_refused_and_only_an_earlier_report_is_replaced(run_carl, games, stand_in, tmp_path, monkeypatch):
    (notes := tmp_path / "notes.json").write_text("{}")
    assert "exists" in run_carl("sim", "check", "--out", notes).error and notes.read_text() == "{}"
    assert "mining" in run_carl("sim", "check", *only("minning")).error
    assert "--engine" not in run_carl("sim", "check", "--map", DEFAULT_MAP).error
    assert not games
    assert [run_carl("sim", "check", *only("start")).status for _ in range(2)] == [0, 0]
    monkeypatch.setattr(running, "find_installation", lambda: None)
    assert "SC2PATH" in run_carl("sim", "check").error
