"""Compiles kernels from their annotations, and keeps the machine code between runs.

numba's own cache misses an edit to a callee in another file, and wants to write beside the source. This one is named
after the contents of every file that a kernel can depend on, and lies in the user's cache folder.
"""

import contextlib
import functools
import hashlib
import inspect
import os
import platform
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba import extending
from numba.core import caching, cgutils, codegen, compiler, registry

from ..state.record import Record, dtype_of

Function = TypeVar("Function", bound=Callable[..., Any])

ROOT = Path(__file__).parents[2]
SOURCES = ("simulator/kernels/*.py", "simulator/state/*.py", "gamedata/weapons.py", "gamedata/clock.py")
SCALARS = {bool: numba.boolean, int: numba.int64, float: numba.float64}

# Kernels allocate nothing, so they need no reference counts. Indices are checked if NUMBA_BOUNDSCHECK=1.
OPTIONS = {"nopython": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A kernel that only other kernels call."""
    options = {**OPTIONS, "forceinline": False}  # Left unsaid, it is inherited from the first caller.
    return cast(Function, _Part(function, targetoptions=options, pipeline_class=_PartCompiler))


def inline(function: Function) -> Function:
    """A small kernel that is written out in its callers."""
    options = {**OPTIONS, "forceinline": True}
    return cast(Function, _Part(function, targetoptions=options, pipeline_class=_PartCompiler))


def entry(function: Function) -> Function:
    """A kernel that Python calls. What it calls in turn must be in its own file or in this package."""
    dispatcher = _Kernel(function, targetoptions=dict(OPTIONS))
    dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


def _type_copy(context: Any, destination: Any, source: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, records: Any) -> None:
        cgutils.raw_memcpy(builder, *records, context.get_constant(numba.intp, source.size), 1)

    return (numba.void(destination, source), generate) if destination == source else None


copy: Callable[[Record, Record], None] = extending.intrinsic(_type_copy)
"""In a kernel, `copy(destination, source)` for two records. An assignment would be compiled byte by byte."""


def cache_folder() -> Path:
    return Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("carl", appauthor=False)) / "kernels"


@functools.cache
def _numba_type(annotation: Any) -> Any:
    """The type for an annotation: a scalar, a record, or `NDArray[...]`, which must be flat and contiguous."""
    if annotation in SCALARS:
        return SCALARS[annotation]
    if inspect.isclass(annotation) and issubclass(annotation, Record):
        return numba.from_dtype(dtype_of(annotation))
    item = annotation.__args__[-1]
    return numba.from_dtype(getattr(item, "__args__", [item])[0])[::1]


class _Kernel(registry.CPUDispatcher):
    """Compiled once, when first needed, for the annotated types. Other numbers are converted to those."""

    def _prepare(self) -> Any:
        if not self.overloads:
            parameters = inspect.signature(self.py_func).parameters.values()
            self.compile(tuple(_numba_type(parameter.annotation) for parameter in parameters))
            self.disable_compile()
        return next(iter(self.overloads.values())).entry_point

    def get_call_template(self, args: Any, kws: Any) -> Any:
        self._prepare()
        return super().get_call_template(args, kws)

    def _compile_for_args(self, *args: Any, **kws: Any) -> Any:
        return self._prepare()


class _Part(_Kernel):
    """Stays unoptimised LLVM code until an entry links it in.

    numba would optimise it and make machine code for it, and again inside each of its callers, in twice the time.
    """

    def add_overload(self, compiled: Any) -> None:
        self.targetctx.insert_user_function(self.py_func, compiled.fndesc, [compiled.library])
        self.overloads[tuple(compiled.signature.args)] = compiled._replace(entry_point=self.py_func)


class _PartLibrary(codegen.JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _PartCompiler(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = self.state.flags.no_cpython_wrapper = True
        self.state.library = _PartLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


def unchecked(function: Function) -> Function:
    """An entry without numba's check of argument types, which takes longer than a short step.

    Give it records as Python reads them: NumPy would describe all their fields anew for every call.
    """
    return cast(Function, cast(_Kernel, function)._prepare())


@functools.cache
def _shared_digest() -> bytes:
    digest = hashlib.sha256(f"{numba.__version__} {platform.python_version()} {numba.config.BOUNDSCHECK}".encode())
    for path in sorted(path for pattern in SOURCES for path in ROOT.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.digest()


class _Locator(caching._CacheLocator):
    def __init__(self, source: str) -> None:
        self._py_file = source
        self._stamp = hashlib.sha256(_shared_digest() + Path(source).read_bytes()).hexdigest()[:20]

    def get_cache_path(self) -> str:
        return str(cache_folder() / self._stamp)

    def get_source_stamp(self) -> str:
        return self._stamp

    def get_disambiguator(self) -> str:
        return "entry"

    @classmethod
    def from_function(cls, function: Any, source: str) -> "_Locator":
        return cls(source)


class _Storage(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _Cache(caching.FunctionCache):
    _impl_class = _Storage

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first load all that it needs to compile, which takes four times as long as the kernels do.
        compiled = None
        with self._guard_against_spurious_io_errors():
            compiled = self._load_overload(signature, context)
        if compiled is None:
            _announce()
        return compiled

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # With nowhere to write, every run compiles.
            super().save_overload(signature, compiled)


@functools.cache
def _announce() -> None:
    message = f"Compiling the simulator, which takes up to a minute. Later runs load it from {cache_folder()}."
    print(message, file=sys.stderr, flush=True)
