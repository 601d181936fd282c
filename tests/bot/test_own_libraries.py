"""A user's bot learns in libraries of its own, which start from all that applies to it."""

import runpy
import shutil
from pathlib import Path

import pytest
from sc2.data import Result

from carl_sc2.bot.carl_bot import CarlBot
from carl_sc2.layers.parts import Parts
from carl_sc2.layers.shipped import shipped_cases
from carl_sc2.layers.tactical.features import FEATURES
from carl_sc2.layers.tactical.tactics import TACTICS
from carl_sc2.learning.cases.contents import add_contents, read_contents
from carl_sc2.learning.cases.store import CaseStore
from examples.own_tactic import Raider, raid
from tests.bot.staging import Stage

RELEASED = Path(__file__).parents[1] / "released" / "cases"
SHIPPED = shipped_cases()[0].cases
SWAPPED = TACTICS | {"Attack": TACTICS["Retreat"], "Retreat": TACTICS["Attack"]}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cases.db"


@pytest.fixture
def lose(path):
    """Plays one decision of a lost game, and returns it with the opening."""

    def play(kind, engine="sim", **attributes):
        decisions = []
        bot = kind(CaseStore(path, engine=engine), on_decision=decisions.append)
        vars(bot).update(attributes)
        stage = Stage(bot=bot)
        stage.add("Marine", stage.ahead(8), 4)
        stage.step()
        bot.finish(Result.Defeat)
        assert bot.report.errors == 0
        return decisions[0] | {"opening": bot.report.opening}

    return play


def bot_in(folder, body="pass"):
    folder.mkdir(exist_ok=True)
    (file := folder / "main.py").write_text(f"from carl_sc2.bot.carl_bot import *\nclass MyBot(CarlBot):\n    {body}\n")
    return runpy.run_path(str(file))["MyBot"]


def with_parts(**parts):
    """The same bot each time, as its author edits it."""

    class Edited(CarlBot):
        pass

    Edited.parts = Parts(**parts)
    return Edited


def test_no_bot_changes_the_cases_or_the_openings_of_carl_or_of_another(lose, path, tmp_path):
    first = lose(CarlBot)
    (carls,) = read_contents(path).libraries
    others = [lose(bot_in(tmp_path / name)) for name in ("alice", "bob")]
    others += [lose(with_parts(prior=lambda squad: {})), lose(CarlBot, parts=Parts(prior=lambda squad: {}))]
    assert [(each["opening"], each["utilities"]) for each in others] == [(first["opening"], first["utilities"])] * 4
    libraries = read_contents(path).libraries
    assert libraries[0] == carls and len({library.task.bot for library in libraries}) == 5
    assert str(tmp_path).encode() not in path.read_bytes()


def test_a_bot_keeps_its_learning_when_it_is_edited_and_by_its_name_when_it_is_copied(lose, path, tmp_path, caplog):
    first = lose(bot_in(tmp_path / "old"))
    assert lose(bot_in(tmp_path / "old", "calm_step_loops = 0"))["opening"] != first["opening"]
    lose(bot_in(tmp_path / "new"))
    setting = caplog.text.split("`")[1]
    lose(bot_in(tmp_path / "new", setting))
    assert [library.trials - shipped_cases()[0].trials for library in read_contents(path).libraries] == [3, 1]


def test_a_moved_bot_keeps_its_learning_and_leaves_that_of_its_namesake(lose, path, tmp_path):
    for folder in ("other", "old"):
        first = lose(bot_in(tmp_path / folder))
    other, _ = read_contents(path).libraries
    (tmp_path / "old").rename(tmp_path / "new")
    assert lose(bot_in(tmp_path / "new"))["opening"] != first["opening"]
    kept, moved = read_contents(path).libraries
    assert kept == other and moved.trials == shipped_cases()[0].trials + 2


def test_a_new_tactic_keeps_the_shipped_cases_and_the_bots_own_for_the_others(lose, path):
    lose(with_parts())
    before = lose(with_parts())
    after = lose(with_parts(tactics=TACTICS | {"Raid": raid}))
    old, new = read_contents(path).libraries
    assert (new.trials, len(new.cases)) == (old.trials + 1, len(old.cases)) and len(old.cases) >= len(SHIPPED)
    assert [case["case"] for case in after["cases"]] == [case["case"] for case in before["cases"]]
    assert all(case["evidence"]["Raid"] == 0 for case in after["cases"])
    assert (new.cases[-9].utilities[:4], new.cases[-9].evidence) == (SHIPPED[-9].utilities, (*SHIPPED[-9].evidence, 0))


def test_new_features_keep_the_shipped_cases_near_and_get_cases_of_their_own(lose):
    carls = lose(CarlBot)
    kind = with_parts(features=FEATURES | {name: lambda squad: 0.0 for name in "abc"})
    first, second = lose(kind), lose(kind)
    assert first["utilities"] == pytest.approx(carls["utilities"], abs=0.1)
    assert [[case["new"] for case in each["cases"]] for each in (first, second)] == [
        [True] + [False] * 11,
        [False] * 12,
    ]


@pytest.mark.parametrize(
    ("tactics", "columns"), [(SWAPPED, (2, 1, 0, 3)), (TACTICS | {"Attack": raid}, (None, 1, 2, 3))]
)
@pytest.mark.parametrize("was_plain", [False, True])
def test_utilities_go_with_what_a_tactic_does_and_not_with_its_name(lose, path, tactics, columns, was_plain):
    if was_plain:
        lose(with_parts())
    lose(with_parts(tactics=tactics))
    case, shipped = read_contents(path).libraries[-1].cases[2000], SHIPPED[2000]
    assert case.evidence == tuple(0 if column is None else shipped.evidence[column] for column in columns)
    assert case.utilities[1:] == tuple(shipped.utilities[column] for column in columns[1:])


def test_the_real_games_library_keeps_both_its_own_past_and_what_a_new_tactic_learned_in_the_simulator(lose, path):
    lose(with_parts(), "sc2")
    edited = with_parts(tactics=TACTICS | {"Raid": raid})
    lose(edited)
    lose(edited, "sc2")
    assert len(read_contents(path).libraries[-1].revisions) >= 3


@pytest.mark.parametrize("kind", [Raider, with_parts(tactics=TACTICS | {"Attack": raid, "Raid": raid, "Drop": raid})])
def test_what_a_bot_learned_under_the_release_is_where_it_starts(lose, path, kind):
    (before,) = read_contents(shutil.copy(RELEASED / "raider.db", path)).libraries
    lose(kind)
    unnamed, own = read_contents(path).libraries
    assert unnamed == before and own.trials == before.trials + 1
    pairs = zip(before.cases, own.cases, strict=False)
    assert sum(old.evidence[0] > 0 and old.utilities[0] == new.utilities[0] for old, new in pairs) > 0
    assert [case.state for case in own.cases[:8]] == [case.state for case in before.cases]


def test_what_a_bot_learned_under_the_release_reaches_it_once_when_that_is_merged_in_later(lose, path):
    lose(Raider)
    add_contents([released := read_contents(RELEASED / "raider.db")], path)
    lose(Raider)
    lose(Raider)
    own, (unnamed,) = read_contents(path).libraries[0], released.libraries
    assert own.trials == shipped_cases()[0].trials + unnamed.trials + 3
    assert {case.state for case in unnamed.cases} < {case.state for case in own.cases}
