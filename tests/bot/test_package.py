import os
import subprocess
import sys
from pathlib import Path


def test_installing_carl_does_not_hide_another_programs_bot_folder(tmp_path):
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/main.py").write_text("print('theirs')")
    (tmp_path / "run.py").write_text("import bot.main")
    with_carl = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    ran = subprocess.run([sys.executable, tmp_path / "run.py"], capture_output=True, text=True, env=with_carl)
    assert ran.stdout == "theirs\n", ran.stderr
