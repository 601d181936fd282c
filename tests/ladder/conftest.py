import os
import sys
import textwrap
import zipfile

import pytest

from tests.ladder.bots import RAW_BOT


@pytest.fixture(scope="session")
def ladder_python():
    """The Python that runs CARL's zips: the one that `.ci/ladder-python` made, or else this one."""
    return os.environ.get("LADDER_PYTHON") or sys.executable


@pytest.fixture(autouse=True)
def no_token(monkeypatch):
    monkeypatch.delenv("AIARENA_TOKEN", raising=False)


@pytest.fixture
def zip_of(tmp_path):
    def make(files, name="bot.zip"):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            for member, content in files.items():
                archive.writestr(member, textwrap.dedent(content) if isinstance(content, str) else content)
        return tmp_path / name

    return make


@pytest.fixture
def raw_bot(zip_of):
    """A zip of a small bot that speaks the API itself. The code replaces any of its functions."""
    return lambda code="", **files: zip_of({"run.py": RAW_BOT.replace("# CHANGES", textwrap.dedent(code)), **files})
