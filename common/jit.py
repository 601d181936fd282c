"""Compiles kernels with numba, and keeps their machine code between runs.

numba's own cache misses an edit to a callee in another file, and wants to write beside the source. So the code goes to
a folder of the user's cache that is named after the contents of every file that the kernels depend on. Copies of the
same sources share it, wherever they are installed.
"""

import contextlib
import inspect
import os
import shutil
import sys
import threading
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba import extending

from .digests import SHORT, short_digest, source_digest

FOLDERS_KEPT = 16
"""For each set of kernels. The least recently used go first."""

# Kernels allocate nothing, so they need no reference counts, which took nine tenths of the time of reading a replay.
OPTIONS = {"_nrt": False, "no_cfunc_wrapper": True}


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("carl", appauthor=False)) / "kernels"


class KernelSet:
    """Kernels that call one another. A kernel may use code and constants from `sources` and from its own file."""

    def __init__(self, name: str, sources: Iterable[Path], notice: str = "") -> None:
        self._name, self._sources, self._notice = name, [*sources, Path(__file__)], notice

    @cached_property
    def folder(self) -> Path:
        settings = numba.__version__, str(numba.config.BOUNDSCHECK)
        return cache_folder() / f"{self._name}-{short_digest([*settings, source_digest(self._sources)])}"

    def is_compiled(self) -> bool:
        return any(self.folder.glob("*.nbc"))

    def claim_folder(self) -> None:
        """Mark the folder as in use, and delete the oldest of those that other versions have left."""
        with contextlib.suppress(OSError):  # It may be read-only, and another process may be deleting too.
            self.folder.mkdir(parents=True, exist_ok=True)
            os.utime(self.folder)
            folders = sorted(self.folder.parent.glob(f"{self._name}-{'[0-9a-f]' * SHORT}"), key=os.path.getmtime)
            for old in folders[:-FOLDERS_KEPT]:
                shutil.rmtree(old)

    def announce(self) -> None:
        if self._notice:
            print(f"{self._notice} Later runs load it from {cache_folder()}.", file=sys.stderr, flush=True)
            self._notice = ""


class Kernel:
    """A function that is compiled when Python or another kernel first calls it.

    With a `signature` it is compiled once, for those types. Without, once for each set of types that it is given.
    """

    def __init__(
        self, function: Callable[..., Any], kernels: KernelSet, signature: tuple | None = None, **options: object
    ) -> None:
        self.function, self.signature = function, signature
        self._kernels, self._options = kernels, OPTIONS | options

    def __call__(self, *arguments: Any) -> Any:
        try:
            return self.dispatcher(*arguments)
        except OSError:
            self.dispatcher = self._uncached()
            return self.dispatcher(*arguments)

    @cached_property
    def dispatcher(self) -> Any:
        """What Python calls. Its machine code, with that of its callees, is what the cache holds."""
        self._kernels.claim_folder()
        with _LOCATING:
            _FOLDERS[self.function] = self._kernels.folder
            # The setting is read only while a function is decorated. A user's own kernels keep theirs.
            before, numba.config.CACHE_LOCATOR_CLASSES = numba.config.CACHE_LOCATOR_CLASSES, f"{__name__}.CacheLocator"
            try:
                dispatcher = numba.njit(cache=True, **self._options)(self.function)
            finally:
                numba.config.CACHE_LOCATOR_CLASSES = before
        if self.signature is not None:
            with contextlib.suppress(OSError):  # If only saving it failed, the dispatcher has the compiled code.
                dispatcher.compile(self.signature)
            if not dispatcher.signatures:
                return self._uncached()
            dispatcher.disable_compile()
        return dispatcher

    @cached_property
    def callee(self) -> Any:
        """What other kernels call. It is needed only when one of them is not in the cache."""
        self._kernels.announce()
        return self._uncached(no_cpython_wrapper=True)

    def _uncached(self, **options: object) -> Any:
        """Also what is left where the cache cannot be written: every run then compiles."""
        signatures = None if self.signature is None else [self.signature]
        return numba.njit(signatures, **self._options, **options)(self.function)


@extending.typeof_impl.register(Kernel)
def _typeof_kernel(kernel: Kernel, context: Any) -> Any:
    return numba.typeof(kernel.callee)


_FOLDERS: dict[Callable[..., Any], Path] = {}
_LOCATING = threading.Lock()


class CacheLocator:
    """Tells numba where a kernel's machine code lies. The methods are those of NUMBA_CACHE_LOCATOR_CLASSES."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._folder = _FOLDERS[function]
        # numba stores the module's name and imports it on loading, so the same file under another name is another key.
        self._key = short_digest([function.__module__, source_digest([Path(inspect.getfile(function))])])

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "CacheLocator":
        return cls(function)

    def ensure_cache_path(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._key

    def get_disambiguator(self) -> str:
        return self._key
