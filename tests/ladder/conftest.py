import os
import subprocess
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
    def make(files, name="bot.zip", method=zipfile.ZIP_STORED):
        with zipfile.ZipFile(tmp_path / name, "w", method) as archive:
            for member, content in files.items():
                archive.writestr(member, textwrap.dedent(content) if isinstance(content, str) else content)
        return tmp_path / name

    return make


@pytest.fixture
def raw_bot(zip_of):
    """A zip of a small bot that speaks the API itself. The code replaces any of its functions."""
    return lambda code="", **files: zip_of({"run.py": RAW_BOT.replace("# CHANGES", textwrap.dedent(code)), **files})


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Writes files in the working directory, `own`, away from the git settings of whoever runs the tests."""
    (root := tmp_path.resolve() / "own").mkdir()
    monkeypatch.chdir(root)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "xdg"))

    def write(files=(), links=(), empty=""):
        for name, text in (dict.fromkeys(empty.split(), "") | dict(files)).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(textwrap.dedent(text), encoding="utf-8")
        for name, target in dict(links).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            try:
                (root / name).symlink_to(target)
            except OSError:
                pytest.skip("this user may not make links")
        return root

    return write


@pytest.fixture
def git():
    return lambda *words: subprocess.run(["git", *words], check=True, capture_output=True, text=True).stdout
