import sys

from carl_sc2.cli.progress import progress_bar


def test_a_terminal_gets_a_bar_and_anything_else_gets_the_lines(capsys, monkeypatch):
    def shown():
        with progress_bar("Playing", 7) as bar:
            bar.show(2)
            bar.show(3, line="Game 3 of 7")
        return capsys.readouterr()

    assert shown() == ("", "Game 3 of 7\n")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    out, err = shown()
    assert not out and "Playing" in err and "3/7" in err and "Game" not in err
