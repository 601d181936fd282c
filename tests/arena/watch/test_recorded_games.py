"""What the page is told of games that were really played."""

import copy
from collections import Counter

import numpy as np
from sc2.bot_ai import BotAI
from sc2.position import Point3

from carl_sc2 import Advisor, Agent, ScenarioGame
from carl_sc2.arena.watch import drawings
from carl_sc2.arena.watch.game import read_game
from carl_sc2.arena.watch.page import pack
from carl_sc2.bot.explanation import Explainer
from carl_sc2.testing import stage
from tests.layers.test_operations import parts_with, scenario


def test_a_fights_losses_are_the_games_own_and_its_estimate_is_the_bots(tmp_path):
    sides = {"ours": {"Marine": 14, "SiegeTank": 1}, "theirs": {"Zergling": 10, "Baneling": 4, "Roach": 5}}
    result = stage(Agent(parts_with(fight_estimate=lambda ours, theirs: 0.77)), **sides, record=tmp_path / "game")
    (fight,) = read_game(tmp_path / "game").page_data["fights"]
    for side, brought, lost in zip(fight["sides"], sides.values(), (result.losses, result.kills), strict=True):
        army, losses = ({name.replace(" ", ""): count for name, count in side[part]} for part in ("army", "lost"))
        assert (army, losses) == (brought, dict(lost)) and losses
    assert fight["estimate"]["odds"] == 0.77


def test_with_the_models_a_fight_says_what_was_expected_to_be_left(tmp_path):
    stage(Agent(advisor=Advisor.load()), ours={"Stalker": 14}, theirs={"Roach": 5}, record=tmp_path / "game")
    ours, theirs = read_game(tmp_path / "game").page_data["fights"][0]["estimate"]["left"]
    assert ours > 0.7 and theirs < 0.2


def test_a_drop_says_why_it_waits_and_then_what_each_of_its_units_does(tmp_path):
    parts = parts_with("medivac drop", "banshee harassment", "zergling run-by")
    stage(Agent(parts), scenario({"Medivac": 1, "Marine": 8}, at="centre", seconds=40), record=tmp_path / "game")
    told = read_game(tmp_path / "game").page_data
    states = [dict(each["states"]) for each in told["operationStates"]]
    assert states[0].keys() == {"medivac drop", "banshee harassment"}
    assert states[0]["banshee harassment"] == "not on offer: too few of its units are free"
    assert "under way: phase 2 of 4, unload" in {each["medivac drop"] for each in states}
    assert ("operation", "medivac drop", "unload", "unload") in told["jobs"]["names"]
    assert max(map(len, told["cargoes"])) == 8 and told["operations"][0]["killed"] > 0
    assert "The operation medivac drop began." in {decision["why"] for decision in told["decisions"]}


def test_explanations_are_worked_out_only_for_a_listener_and_change_nothing(monkeypatch):
    def played(listener):
        game = ScenarioGame(scenario({"Medivac": 1, "Marine": 12}, at="centre"), Agent(parts_with("medivac drop")))
        game.players[0].on_explanation = listener
        game.play(until=lambda game: game.players[0].view.seconds > 35)
        assert game.players[0].report.errors == 0 and copy.deepcopy(game.players[0]).on_explanation is None
        return game.players[0].view.observation.SerializeToString()

    told = []
    explained = played(told.append)
    monkeypatch.delattr(Explainer, "explain")
    assert played(None) == explained and len(told) > 50


def test_any_python_sc2_bots_drawings_are_kept(tmp_path):
    class Painter(BotAI):
        async def on_step(self, iteration):
            corner = Point3((*self.game_info.playable_area[:2], 10))
            if iteration < 4:
                self.client.debug_sphere_out(corner + Point3((5, 6, 0)), 2, (255, 0, 0))
                self.client.debug_line_out(corner, corner + Point3((3, 4, 0)))
                self.client.debug_box_out(corner, corner + Point3((1, 1, 1)))
                self.client.debug_text_world("here", corner)
                self.client.debug_text_screen(f"step {iteration}", (0.5, 0.25))

    stage(Painter, ours={"Marine": 1}, theirs={"Pylon": 1}, seconds=2, record=tmp_path / "game")
    drawn = read_game(tmp_path / "game").page_data["drawings"]
    assert np.diff(drawn["starts"]).tolist() == [5, 5, 0] and "here" in drawn["texts"]
    columns = [drawn[name][:5].tolist() for name in ("shape", "colour", "x", "y", "otherX")]
    shapes = {drawn["shapeNames"][shape]: rest for shape, *rest in zip(*columns, strict=True)}
    assert shapes["sphere"] == [0xFF0000, 80, 96, 32] and shapes["screen"][1:3] == [500, 250]
    assert (shapes["line"][1:], shapes["box"][1:]) == ([0, 0, 48], [0, 0, 16])


def test_drawings_too_many_for_a_page_are_thinned_evenly(monkeypatch):
    monkeypatch.setattr(drawings, "MOST_BYTES", 50_000)
    kept, random = drawings.Drawings((0, 0)), np.random.default_rng(0)
    for loop in range(0, 8000, 8):
        kept.add({"loop": loop, "shapes": [["line", 0, *(200 * random.random(4)), ""]] * 20})
    data = kept.page_data()
    assert Counter(np.diff(data["loops"]).tolist()).keys() == {data["thinnedToLoops"]} == {64}
    assert data["loops"][-1] == 7992 and len(pack(data)) < 50_000
