import json

import pytest
from s2clientprotocol import sc2api_pb2 as api
from sc2.data import Difficulty, Race

from carl_sc2.arena.external.hosting import Endpoint
from carl_sc2.arena.external.ladder_bots import unpack
from carl_sc2.arena.match.slot import PlayerSlot
from carl_sc2.arena.players import Computer
from carl_sc2.ladder import controller
from carl_sc2.ladder.check import CheckSettings, check
from carl_sc2.ladder.diagnosis import diagnose
from carl_sc2.ladder.proxy import OPPONENT_ID
from carl_sc2.ladder.rules import Fault, LadderBot, MatchRules
from carl_sc2.simulator.maps.builtin import DEFAULT_MAP

SHORT = CheckSettings(seconds=1)


def told(report, fatal):
    return " ".join(f"{each.problem} {each.remedy}" for each in report.findings if each.fatal == fatal)


def test_a_bot_meets_the_ladders_rules(raw_bot, monkeypatch):
    monkeypatch.setenv("AIARENA_TOKEN", "0123456789abcdef")
    bot = raw_bot("""
        print("argv", *sys.argv, Path.cwd() == Path(__file__).resolve().parent, "AIARENA_TOKEN" in os.environ)
        try:
            import numba
        except ImportError:
            print("no numba")

        async def on_step(ask, observation):
            if observation.game_loop == 0:
                await ask(debug={"debug": [{"game_state": "all_resources"}]})
                await ask(action={"actions": [{"action_chat": {"channel": 2, "message": "Tag:first"}}]})
            elif observation.game_loop == 16:
                enemies = sum(unit.alliance == 4 for unit in observation.raw_data.units)
                opponent = (await ask(game_info={})).game_info.player_info[1]
                print("minerals", observation.player_common.minerals, "enemies", enemies, "race", opponent.race_actual)

        def on_end():
            Path("data").mkdir(exist_ok=True)
            Path("data/result").write_text("won")
            Path("notes.txt").write_text("won")
    """)
    report = check(bot, SHORT)
    first, second = report.games
    assert (first.result, second.result, first.race, first.tags) == ("tie", "victory", "zerg", ["first"])
    port = first.log[0].split()[3]
    assert port[-1] in "12" and first.log[:3] == [
        f"argv run.py --GamePort {port} --LadderServer 127.0.0.1 --StartPort {port} "
        f"--OpponentId {OPPONENT_ID} True False",
        "no numba",
        f"minerals 50 enemies 0 race {Race.Random.value}",
    ]
    assert report.ok
    for words in ("1 debug commands", "not after a tie", "It wrote notes.txt"):
        assert words in told(report, fatal=False)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("client_port += 10", "Portconfig(1, [S + 2, S + 3], [[S + 4, S + 5]])"),
        ("async def before_join(ask): await ask(create_game={})", "before the join (create_game)"),
        ("open('weights.bin')", "The file must be in the zip"),
        ("async def on_step(ask, seen): 1 / (16 - seen.game_loop)", "loop 16, before the game was over (ZeroDivision"),
        ("__import__('num' + 'ba')", "While it ran, it imported numba"),
        ("Path('data').mkdir(); Path('data/saved').touch()", "in its second game"),
    ],
)
def test_a_bot_that_would_lose_on_the_ladder_fails(raw_bot, code, words):
    report = check(raw_bot(code), SHORT)
    assert not report.ok and words in told(report, fatal=True)


@pytest.mark.parametrize(
    ("code", "limit", "words"),
    [
        ("async def on_step(ask, seen): time.sleep(600)", {"silence_seconds": 2}, "sent nothing for 2 seconds"),
        ("async def on_step(ask, seen):\n while True: await ask(ping={})", {"stall_seconds": 0.2}, "never stepped"),
        ("async def before_join(ask):\n while True: await ask(ping={})", {"stall_seconds": 0.2}, "never stepped"),
        ("async def on_step(ask, seen):\n while True: await ask(step={})", {"stall_seconds": 0.5}, "never stepped"),
        ("time.sleep(600)", {"connect_seconds": 1}, "did not connect"),
    ],
)
def test_a_bot_that_hangs_is_stopped(raw_bot, tmp_path, code, limit, words):
    unpack(raw_bot(code), tmp_path / "bot")
    rules = MatchRules(DEFAULT_MAP, 100, **limit)
    (record,) = controller.play(LadderBot(tmp_path / "bot"), Computer(Race.Zerg, Difficulty.Easy), rules)
    assert words in next(diagnose(record, rules)).problem


def test_a_bot_has_the_ladders_50_seconds_to_connect(raw_bot, monkeypatch):
    waits = []

    async def give_up(endpoint, bot, seconds):
        waits.append(seconds)

    monkeypatch.setattr(Endpoint, "wait_for", give_up)
    report = check(raw_bot("time.sleep(600)"), SHORT)
    assert set(waits) == {50} and "within 50 seconds" in told(report, fatal=True)


def test_the_time_that_its_queries_take_counts_against_a_bot_that_never_steps(raw_bot, tmp_path, monkeypatch):
    serve, queries = PlayerSlot.serve, []

    async def slowly(slot, data):
        queries.extend([data] * api.Request.FromString(data).HasField("query"))
        assert len(queries) <= 5
        return await serve(slot, data)

    # By this clock the bot thinks for no time, and each query takes 20 seconds.
    monkeypatch.setattr(PlayerSlot, "serve", slowly)
    monkeypatch.setattr("carl_sc2.arena.external.watchdog.perf_counter", lambda: 20.0 * len(queries))
    unpack(raw_bot("async def on_step(ask, seen):\n while True: await ask(query={})"), tmp_path / "bot")
    (record,) = controller.play(
        LadderBot(tmp_path / "bot"), Computer(Race.Zerg, Difficulty.Easy), MatchRules(DEFAULT_MAP, 9)
    )
    assert (record.fault, len(queries)) == (Fault.STALL, 4)


def test_a_zip_plays_another_bot_as_the_race_that_the_site_gives_it(raw_bot, run_carl, tmp_path):
    unpack(bot := raw_bot("def on_end(): print('told the result')"), tmp_path / "other")
    options = ("--race", "protoss", "--opponent", f"{tmp_path / 'other'}:terran", "--time-limit", 1, "--json")
    games = run_carl("ladder", "check", bot, *options).json["games"]
    assert [(game["result"], game["race"]) for game in games] == [("tie", "protoss"), ("victory", "protoss")]
    assert ["told the result" in game["log"] for game in games] == [False, True]


def test_an_opponent_that_does_not_start_is_not_held_against_the_bot(raw_bot, zip_of, run_carl):
    other = zip_of({"run.py": "raise ValueError('broken')"}, "other.zip")
    ran = run_carl("ladder", "check", raw_bot(), "--opponent", f"{other}:zerg")
    assert ran.status == 2 and "the opponent other did not join" in ran.err and "broken" in ran.err


def test_a_failed_check_exits_1_with_one_json_object(zip_of, run_carl):
    ran = run_carl("ladder", "check", zip_of({"run.py": "import numba"}), "--json")
    result = json.loads(ran.out)
    assert (ran.status, result["ok"], result["failures"][0]["rule"], result["games"]) == (1, False, "import", [])
