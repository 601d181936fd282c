import os

import pytest

from carl_sc2.ladder.check import check


def failures(path, **options):
    return [f"{each.problem} {each.remedy}" for each in check(path, None, **options).findings if each.fatal]


@pytest.mark.parametrize(
    ("files", "told"),
    [
        ({"MyBot/run.py": ""}, "Zip what is inside MyBot/"),
        ({"run_bot.py": ""}, "Rename run_bot.py to run.py"),
        ({"Run.py": ""}, "Rename Run.py to run.py"),
        ({"run.py": "", "../evil.py": ""}, "would unpack outside"),
        ({"run.py": "", "a": "", "a/b": ""}, "both a file and a folder"),
        ({"run.py": "", "data/model.pt": "weights"}, "will mask data/model.pt"),
        ({"run.py": "import numpy\nimport numba.core"}, "run.py, line 2, imports numba,"),
        (
            {"run.py": "import a", "a/__init__.py": "from . import b", "a/b.py": "def f():\n import faiss"},
            "a/b.py, line 2",
        ),
        ({"run.py": "import importlib\nimportlib.import_module('xgboost')"}, "imports xgboost"),
        ({"run.py": "import imp"}, "imports imp,"),
        ({"run.py": "import winreg"}, "imports winreg"),
        ({"run.py": "import bot.main", "bot/other.py": ""}, "imports bot.main"),
        ({"run.py": "import bot.main", "bot/Main.py": ""}, "the zip spells bot/Main"),
        ({"run.py": "import fast", "fast.cp311-win_amd64.pyd": ""}, "build for Python 3.12 on x86-64 Linux"),
        ({"run.py": "import simulator"}, "imports simulator"),
        ({"run.py": "try:\n import numba\nexcept KeyError:\n pass"}, "imports numba"),
    ],
)
def test_a_mistake_fails_with_its_remedy(zip_of, files, told):
    (failure,) = failures(zip_of(files))
    assert told in failure


@pytest.mark.parametrize(
    "files",
    [
        {"run.py": "import cv2, yaml, sklearn, tensorflow, tomllib\nfrom google.protobuf import message"},
        {"run.py": "try:\n import fast\nexcept ImportError:\n pass", "fast.py": "import numba"},
        {"run.py": "from contextlib import suppress\nwith suppress(ImportError):\n import numba"},
        {"run.py": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n import numba"},
        {"run.py": "import sys\nif sys.platform == 'win32':\n import win32api"},
        {"run.py": "import a", "a.py": "if __name__ == '__main__':\n import typer", "train.py": "import numba"},
        {"run.py": "import sys\nsys.path.append('lib/src')\nimport ares.x", "lib/src/ares/x.py": ""},
        {"run.py": "import fast", "fast.cpython-312-x86_64-linux-gnu.so": ""},
        {"run.py": "\ufeff# caf\u00e9\r\nimport numpy\r\n", "data/.keep": "", "data/results.json": "{}"},
    ],
)
def test_what_works_on_the_ladder_passes(zip_of, files):
    # Source that cannot be parsed may be only a warning.
    assert [each for each in check(zip_of(files), None).findings if each.fatal or each.rule == "import"] == []


@pytest.mark.skipif(os.sep == "\\", reason="zipfile mends such names on Windows")
def test_names_with_backslashes_fail(zip_of):
    assert "backslashes in bot\\main.py" in failures(zip_of({"run.py": "", "bot\\main.py": ""}))[0]


def test_a_zip_over_the_limit_fails_and_names_its_largest_file(zip_of):
    path = zip_of({"run.py": "", "big.bin": bytes(50 << 20)})
    assert "the largest are big.bin (50.0 MiB)" in failures(path)[0]
    assert failures(path, limit_mib=100) == []


def test_a_zip_that_holds_the_token_fails_without_showing_it(zip_of, run_carl, monkeypatch):
    monkeypatch.setenv("AIARENA_TOKEN", "0123456789abcdef")
    ran = run_carl("ladder", "check", zip_of({"run.py": "", ".env": "TOKEN=0123456789abcdef"}))
    assert ran.status == 1 and "token is in .env" in ran.out and "0123456789abcdef" not in ran.out + ran.err


def test_a_file_that_is_no_whole_zip_is_refused(zip_of, run_carl, tmp_path):
    assert "there is no zip" in run_carl("ladder", "check", tmp_path / "none.zip").error
    path = zip_of({"run.py": "print('hello')"})
    whole = path.read_bytes()
    for damaged in (whole[:-10], whole.replace(b"hello", b"jello")):
        path.write_bytes(damaged)
        assert "again" in run_carl("ladder", "check", path).error
