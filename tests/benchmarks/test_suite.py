import pytest
import typer

from benchmarks.suite import commands
from benchmarks.suite.timing import Job, carl, line
from carl_sc2.cli.main import app


def names(command, words=()):
    if not (below := getattr(command, "commands", None)):
        return {" ".join(words)}
    return {name for word, each in below.items() for name in names(each, (*words, word))}


def test_every_command_has_a_row():
    every = names(typer.main.get_command(app))
    assert "ladder upload" in every and every - set(commands.ROWS) == set()


def test_a_command_that_fails_gives_no_time():
    with pytest.raises(RuntimeError, match="No such command"):
        line("mops", Job("", lambda: carl("mops")))
