from pathlib import Path

from carl_sc2.arena.external import bot_log
from carl_sc2.arena.external.bot_log import BotLog


def test_a_log_keeps_the_start_and_the_end_of_a_flood(tmp_path):
    log = BotLog(tmp_path, "../a bot", "a game")
    for number in range(3000):
        log.write(f"line {number} {'x' * 1000}")
    log.close()
    text = Path(log.path).read_text()
    assert Path(log.path).parent == tmp_path and len(text) < 2 * bot_log.HALF_BYTES + 100
    assert "line 0 " in text and "line 2999 " in text and "lines are left out" in text


def test_only_the_oldest_of_its_own_logs_are_removed(carl_home, write, monkeypatch):
    monkeypatch.setattr(bot_log, "MOST_LOGS", 3)
    mine = write(carl_home / "logs" / "1-mine.log", "my notes")
    for _ in range(6):
        (log := BotLog(None, "bot", "a game")).close()
    assert len(list(mine.parent.iterdir())) == 4 and mine.exists() and Path(log.path).exists()


def test_a_log_that_cannot_be_written_stops_nothing(write, caplog):
    log = BotLog(write("logs", "a file"), "bot", "a game")
    log.write("a line")
    log.close()
    assert log.path is None and "is not kept" in caplog.text
