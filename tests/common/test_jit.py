import importlib
import os
import sys

import numba
import pytest
from numba.core import event

from carl_sc2.common.jit import FOLDERS_KEPT, KernelSet, cache_folder

CALLEE = """
from pathlib import Path
import numba
from carl_sc2.common.jit import Kernel, KernelSet

KERNELS = KernelSet("test", [Path(__file__)], notice="Compiling.")

def _scale(value):
    return {factor} * value

scale = Kernel(_scale, KERNELS, (numba.int64,))
"""
CALLER = """
import numba
from carl_sc2.common.jit import Kernel
from .callee import KERNELS, scale

def _run(value):
    return scale(value) + 1

typed, untyped = Kernel(_run, KERNELS, (numba.int64,)), Kernel(_run, KERNELS)
"""


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Imports a fresh copy of a package with two files, in place of the last."""
    installed = []

    def forget():
        for module in [name for name in sys.modules if name.partition(".")[0] in installed]:
            del sys.modules[module]

    def install(name="made_up_kernels", factor=2):
        forget()
        installed.append(name)
        package = tmp_path / str(len(installed)) / name
        package.mkdir(parents=True)
        for file, text in {"__init__": "", "callee": CALLEE.format(factor=factor), "caller": CALLER}.items():
            (package / f"{file}.py").write_text(text)
        monkeypatch.syspath_prepend(package.parent)
        return importlib.import_module(f"{name}.caller")

    yield install
    forget()


def test_the_same_sources_in_another_folder_are_loaded_and_not_compiled(install, capsys):
    first = install()
    assert not first.KERNELS.is_compiled()
    assert first.typed(5) == 11
    assert "Compiling." in capsys.readouterr().err
    second = install()
    assert second.KERNELS.is_compiled()
    assert second.typed(5) == 11
    assert second.typed.dispatcher.stats.cache_hits and not capsys.readouterr().err


def test_an_edit_to_a_callee_in_another_file_takes_effect(install):
    assert install(factor=2).typed(5) == 11
    assert install(factor=3).typed(5) == 16


def test_code_compiled_under_another_module_name_is_not_loaded(install):
    assert install("name_before").untyped(5) == 11
    renamed = install("name_after").untyped
    assert renamed(5) == 11
    assert not renamed.dispatcher.stats.cache_hits


@pytest.mark.parametrize("kernel", ["typed", "untyped"])
def test_kernels_run_where_the_cache_cannot_be_written(install, tmp_path, kernel):
    (tmp_path / "cache").write_text("a file in the folder's place")
    assert getattr(install(), kernel)(5) == 11


def test_a_kernel_that_cannot_be_saved_is_compiled_only_once(install):
    module = install()
    module.typed(5)
    (saved,) = module.KERNELS.folder.glob("*.nbc")
    for file in list(saved.parent.iterdir()):
        file.unlink()
    saved.mkdir()  # Unlike a read-only folder, this stops root too.
    kernel = install().typed
    with event.install_recorder("numba:compile") as compilations:
        assert kernel(5) == 11
    compiled = [each.data["dispatcher"].py_func for _, each in compilations.buffer if each.is_start]
    assert compiled.count(kernel.function) == 1


def test_a_users_own_kernels_are_cached_as_numba_would(install):
    before = numba.config.CACHE_LOCATOR_CLASSES
    install().typed(5)
    assert before == numba.config.CACHE_LOCATOR_CLASSES


def test_only_the_least_recently_used_folders_of_the_same_kernels_are_deleted():
    kernels = KernelSet("test", [])
    old = [cache_folder() / f"test-{number:016x}" for number in range(FOLDERS_KEPT + 2)]
    others = [cache_folder() / "test-notes", cache_folder() / f"other-{0:016x}"]
    for age, folder in enumerate([kernels.folder, *others, *old]):
        folder.mkdir(parents=True)
        os.utime(folder, (age, age))
    kernels.claim_folder()
    assert set(cache_folder().iterdir()) == {kernels.folder, *others, *old[3:]}
