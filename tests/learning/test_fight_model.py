import json
from dataclasses import replace

import numpy as np
import pytest
import torch

from carl_sc2.arena.fights.figures import unit_figures
from carl_sc2.common.errors import InputError
from carl_sc2.dataset.game import ParsedGame, PlayerView
from carl_sc2.dataset.record import Kind
from carl_sc2.learning.fights.examples import FightExample, Force, read_examples
from carl_sc2.learning.fights.mining import fights_in
from carl_sc2.learning.fights.model import FightModel, Sides, logits_of
from carl_sc2.learning.fights.training import FightSettings, train_fight_model
from carl_sc2.learning.fights.weights import fight_model_bytes, load_fight_model
from tests.dataset.test_features import record_of

MARINES, ROACHES = Force({"Marine": 30}), Force({"Roach": 15})


def fight(first, second, *, above=False, left=(0, 0)):
    return FightExample(0, first, second, above, above, left)


def forecast(*arguments, **options):
    return load_fight_model().forecast(Sides(*(part[0] for part in Sides.of([fight(*arguments, **options)]))))


def test_like_armies_are_even_and_twice_the_number_is_two_thirds_of_the_strength():
    assert forecast(MARINES, MARINES).win_probability == pytest.approx(0.5)
    larger = forecast(Force({"Marine": 60}), MARINES)
    assert larger.odds == pytest.approx(2 / 3, abs=0.01) and larger.win_probability > 0.97
    assert larger.left[0] > 0.6 > 0.2 > larger.left[1]
    assert forecast(MARINES, ROACHES).odds == pytest.approx(1 - forecast(ROACHES, MARINES).odds, abs=1e-5)


@pytest.mark.parametrize(
    "better",
    [
        replace(MARINES, research=("Stimpack", "ShieldWall")),
        replace(MARINES, attack_level=2),
        replace(MARINES, armor_level=2),
        Force({"Marine": 30, "Medivac": 3}),
    ],
)
def test_research_and_healing_help(better):
    assert forecast(better, ROACHES).odds > forecast(MARINES, ROACHES).odds + 0.01


def test_energy_high_ground_and_towers_help_their_side():
    templars = Force({"Zealot": 12, "HighTemplar": 5}, ("PsiStormTech",), energy=200)
    assert forecast(templars, MARINES).odds > forecast(replace(templars, energy=25), MARINES).odds
    tanks = Force({"Marine": 12, "SiegeTank": 3})
    assert forecast(ROACHES, tanks, above=True).odds < forecast(ROACHES, tanks).odds
    assert forecast(MARINES, Force({"Roach": 15, "SpineCrawler": 4})).odds < forecast(MARINES, ROACHES).odds - 0.02


def test_an_army_that_cannot_hit_back_loses():
    assert forecast(Force({"Roach": 20}), Force({"Banshee": 4})).win_probability < 0.1


def test_training_learns_what_the_tables_do_not_say_and_the_file_keeps_it(tmp_path):
    examples = [fight(Force({"Marine": n}), Force({"Roach": n}), left=(0.8, 0)) for n in range(8, 40)]
    examples += [fight(Force({"Marine": n}), Force({"Roach": 4 * n}), left=(0, 0.8)) for n in range(8, 40)]
    settings = FightSettings(epochs=150, linear_penalty=0.1, pairs_penalty=0.1)
    model = train_fight_model(examples, [], unit_figures(), settings, torch.device("cpu"))
    (tmp_path / "fight.pt").write_bytes(fight_model_bytes(model))
    sides = Sides.of(examples)
    assert np.sign(load_fight_model(tmp_path).lead(sides)).tolist() == [1] * 32 + [-1] * 32
    assert (load_fight_model().lead(sides) < 0).all()
    tensors = {name: torch.from_numpy(values) for name, values in model.weights.items()}
    for ours, torchs in zip(
        model.logits(sides), logits_of(torch, tensors, Sides(*map(torch.from_numpy, sides))), strict=True
    ):
        assert np.allclose(ours, torchs, atol=1e-4)


def test_a_damaged_model_is_refused(tmp_path):
    weights = load_fight_model().weights
    (tmp_path / "fight.pt").write_bytes(fight_model_bytes(FightModel(weights | {"base": weights["base"][:3]})))
    with pytest.raises(InputError, match="damaged"):
        load_fight_model(tmp_path)


def test_a_file_of_fights_loses_only_a_line_that_was_cut_off_and_refuses_a_later_version(tmp_path):
    example, path = fight(replace(MARINES, research=("Stimpack",)), ROACHES, left=(0.5, 0)), tmp_path / "fights.jsonl"
    path.write_bytes(example.line() * 2 + example.line()[:40])
    assert read_examples(path) == [example] * 2
    path.write_text(json.dumps(json.loads(example.line()) | {"version": 2}) + "\n")
    with pytest.raises(InputError, match="later CARL"):
        read_examples(path)


def test_a_fight_is_mined_with_the_dead_the_living_and_the_research():
    marines = record_of(
        (100, Kind.APPEARED, "Stimpack"),
        (100, Kind.APPEARED, "TerranInfantryWeaponsLevel1"),
        *[(1000, Kind.LOST, "Marine", 40, 40)] * 5,
        *[(1200, Kind.OWN_FIGHTING, "Marine", 41, 40)] * 15,
        *[(1200, Kind.OWN_FIGHTING, "SiegeTank", 140, 140)] * 3,
    )
    roaches = replace(record_of(*[(1100, Kind.LOST, "Roach", 44, 40)] * 8), home=(150, 150))
    (found,) = fights_in(
        ParsedGame("0", "", "", 0, "sc2", (PlayerView(1, True, marines), PlayerView(2, False, roaches)))
    )
    assert (found.first, found.second) == (Force({"Roach": 8}), Force({"Marine": 20}, ("Stimpack",), attack_level=1))
    assert (found.second_holds, found.left) == (True, (0, 0.75))
