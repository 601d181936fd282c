"""Follows a program's imports through its source, without running it."""

import ast
import functools
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

from .image import PYTHON

CATCHES_IMPORTS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
ABOUT_THE_HOST = {"platform", "version_info", "nt"}
UNPARSABLE = (SyntaxError, ValueError, RecursionError, MemoryError)


@dataclass(frozen=True)
class Import:
    file: str
    line: int
    module: str
    """Absolute, with dots."""
    optional: bool
    """Whether the program copes without it, or asks for it only on some systems."""
    names: tuple[str, ...] = ()
    """Those taken from it, which may be modules too."""


@dataclass
class Program:
    """The files that can be reached from the starting ones. Names are relative, with forward slashes."""

    files: set[str] = field(default_factory=set)
    needed: set[str] = field(default_factory=set)
    """Those that are reached by imports of which none is optional."""
    unparsed: dict[str, str] = field(default_factory=dict)
    """With the cause."""
    unresolved: list[Import] = field(default_factory=list)
    """The imports that are not optional and that no file answers."""


Locate = Callable[[str, str], list[str] | None]
"""From a module and the file that imports it to the source files that the import runs, or None if there is none."""


def follow(
    starts: Iterable[str], locate: Locate, read: Callable[[str], bytes], optional_starts: Iterable[str] = ()
) -> Program:
    """The first start is the one that runs as `__main__`."""
    program, starts = Program(), list(starts)
    queue = [(file, True) for file in optional_starts] + [(file, False) for file in starts]

    # A tree takes hundreds of times its source's room, so none is kept.
    @functools.cache
    def scan(file: str) -> tuple[list[Import], dict[str, Import]]:
        source = read(file)
        try:
            tree = parse(source)
            return list(_imports(file, tree, is_main=file == starts[0])), _lazy_exports(file, tree)
        except UNPARSABLE as error:
            program.unparsed[file] = str(error) or "it is too deeply nested, or too large for the memory"
            return [], {}

    def with_lazy_imports(wanted: Import) -> Iterator[Import]:
        yield wanted
        for source in (locate(wanted.module, wanted.file) or [])[-1:] if wanted.names and wanted.module else ():
            for name, export in scan(source)[1].items() if source != wanted.file else ():
                if name in wanted.names or "*" in wanted.names:
                    yield replace(wanted, module=export.module, names=export.names)

    while queue:
        file, optional = queue.pop()
        if file in (program.files if optional else program.needed):
            continue
        program.files.add(file)
        program.needed.update([] if optional else [file])
        for wanted in (each for written in scan(file)[0] for each in with_lazy_imports(written)):
            is_optional = optional or wanted.optional
            files = locate(wanted.module, file) if wanted.module else []
            if files is None and not is_optional:
                program.unresolved.append(wanted)
            members = (locate(f"{wanted.module}.{name}".lstrip("."), file) for name in wanted.names)
            queue += [(found, is_optional) for group in (files, *members) for found in group or ()]
    program.unresolved.sort(key=lambda wanted: (wanted.file, wanted.line))
    return program


def module_files(
    module: str,
    folder: PurePosixPath,
    is_file: Callable[[str], bool],
    is_folder: Callable[[str], bool],
    compiled: tuple[str, ...] = (),
) -> list[str] | None:
    """The files that importing the module from a folder on the path runs. `compiled` has the other suffixes."""
    files = []
    for part in module.split("."):
        folder /= part
        if is_file(f"{folder}/__init__.py"):
            files.append(f"{folder}/__init__.py")
        elif file := next((f"{folder}{end}" for end in (*compiled, ".py") if is_file(f"{folder}{end}")), None):
            return [*files, file]
        elif not is_folder(str(folder)):
            return None
    return files


def parse(source: bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source, feature_version=PYTHON)


def absolute(file: str, level: int, module: str | None) -> str:
    """The module that the file names with so many leading dots."""
    package = PurePosixPath(file).parts[:-level] if level else ()
    return ".".join(filter(None, (*package, module)))


def never_holds(test: ast.expr, is_main: bool = False) -> bool:
    match test:
        case ast.Name(id="TYPE_CHECKING") | ast.Attribute(attr="TYPE_CHECKING") | ast.Constant(value=False):
            return True
        case ast.Compare(left=ast.Name(id="__name__"), ops=[ast.Eq()], comparators=[ast.Constant(value="__main__")]):
            return not is_main
    return False


def _imports(file: str, tree: ast.Module, is_main: bool) -> Iterator[Import]:
    """Each import that can run. It does not recurse, since source may be nested deeper than the stack."""
    stack: list[tuple[ast.AST, bool]] = [(tree, False)]
    while stack:
        node, optional = stack.pop()
        inner: Iterable[ast.AST] = ast.iter_child_nodes(node)
        match node:
            case ast.Name() | ast.Constant():
                continue
            case ast.Import(names=names):
                yield from (Import(file, node.lineno, name.name, optional) for name in names)
                # Any name that the package exports lazily may then be used as its attribute.
                bound = (name.name if name.asname else name.name.partition(".")[0] for name in names)
                yield from (Import(file, node.lineno, package, True, ("*",)) for package in bound)
            case ast.ImportFrom(names=names):
                taken = tuple(name.name for name in names)
                yield Import(file, node.lineno, absolute(file, node.level, node.module), optional, taken)
            case ast.Assign(targets=[ast.Name(id="__all__")]) if file.endswith("/__init__.py"):
                # `from package import *` imports the modules that are named there.
                yield Import(file, node.lineno, absolute(file, 1, None), True, tuple(sorted(_words(node.value))))
            case ast.Call(func=called, args=[ast.Constant(value=str(module))]) if _is_importer(called):
                yield Import(file, node.lineno, module, optional)
            case ast.If() if never_holds(node.test, is_main):
                inner = node.orelse
            case ast.If() if _words(node.test) & ABOUT_THE_HOST:
                optional = True
            case ast.Try() if any(not each.type or _words(each.type) & CATCHES_IMPORTS for each in node.handlers):
                stack += [(last, optional) for last in node.finalbody]
                inner, optional = [*node.body, *node.handlers, *node.orelse], True
            case ast.With(items=[first, *_]) if "suppress" in _words(first) and _words(first) & CATCHES_IMPORTS:
                inner, optional = node.body, True
        stack += [(child, optional) for child in inner]


def _lazy_exports(file: str, tree: ast.Module) -> dict[str, Import]:
    """By name. A module with a `__getattr__`, as `carl_sc2` is, declares under `TYPE_CHECKING` what that imports."""
    if not any(isinstance(node, ast.FunctionDef) and node.name == "__getattr__" for node in _top_level(tree)):
        return {}
    return {
        name.asname or name.name: Import(file, node.lineno, absolute(file, node.level, node.module), True, (name.name,))
        for block in tree.body
        if isinstance(block, ast.If) and "TYPE_CHECKING" in _words(block.test)
        for node in block.body
        if isinstance(node, ast.ImportFrom)
        for name in node.names
    }


def _top_level(tree: ast.Module) -> Iterator[ast.stmt]:
    for node in tree.body:
        yield from (*node.body, *node.orelse) if isinstance(node, ast.If) else [node]


def _is_importer(called: ast.expr) -> bool:
    return getattr(called, "id", getattr(called, "attr", "")) in ("import_module", "__import__")


def _words(node: ast.AST) -> set[str]:
    """The names, attributes and strings in an expression."""
    values = (getattr(part, name, None) for part in ast.walk(node) for name in ("id", "attr", "value"))
    return {value for value in values if isinstance(value, str)}
