"""Follows a program's imports through its source, without running it."""

import ast
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ladder.image import PYTHON

CATCHES_IMPORTS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
ABOUT_THE_HOST = {"platform", "version_info", "nt"}


@dataclass(frozen=True)
class Import:
    file: str
    line: int
    module: str
    """Absolute, with dots."""
    optional: bool
    """Whether the program copes without it, or asks for it only on some systems."""


@dataclass
class Program:
    """The files that can be reached from the starting ones. Names are relative, with forward slashes."""

    sources: dict[str, ast.Module] = field(default_factory=dict)
    unparsed: dict[str, str] = field(default_factory=dict)
    """With the cause."""
    unresolved: list[Import] = field(default_factory=list)
    """The imports that are not optional and that no file answers."""


Locate = Callable[[str, str], list[str] | None]
"""From a module and the file that imports it to the source files that the import runs, or None if there is none."""


def follow(starts: Iterable[str], locate: Locate, read: Callable[[str], bytes]) -> Program:
    """The first start is the one that runs as `__main__`."""
    program, starts = Program(), list(starts)
    queue = [(file, False) for file in starts]
    seen: set[tuple[str, bool]] = set()
    while queue:
        file, optional = entry = queue.pop()
        if entry in seen or (file, False) in seen:
            continue
        seen.add(entry)
        try:
            program.sources[file] = tree = program.sources.get(file) or _parse(read(file))
        except (SyntaxError, ValueError, RecursionError) as error:
            program.unparsed[file] = str(error)
            continue
        for wanted, names in _Reader(file, is_main=file == starts[0]).imports(tree.body, optional):
            files = locate(wanted.module, file) if wanted.module else []
            if files is None and not wanted.optional:
                program.unresolved.append(wanted)
            members = (locate(f"{wanted.module}.{name}".lstrip("."), file) for name in names)
            queue += [(found, wanted.optional) for group in (files, *members) for found in group or ()]
    program.unresolved.sort(key=lambda wanted: (wanted.file, wanted.line))
    return program


def module_files(
    module: str, folder: PurePosixPath, is_file: Callable[[str], bool], is_folder: Callable[[str], bool]
) -> list[str] | None:
    """The source files that importing the module from a folder on the path runs."""
    files = []
    for part in module.split("."):
        folder /= part
        if is_file(f"{folder}/__init__.py"):
            files.append(f"{folder}/__init__.py")
        elif is_file(f"{folder}.py"):
            return [*files, f"{folder}.py"]
        elif not is_folder(str(folder)):
            return None
    return files


def _parse(source: bytes) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(source, feature_version=PYTHON)


@dataclass(frozen=True)
class _Reader:
    file: str
    is_main: bool

    def imports(self, nodes: Iterable[ast.AST], optional: bool) -> Iterator[tuple[Import, list[str]]]:
        """Each import that can run, with the names taken from it, since those may be modules too."""
        for node in nodes:
            match node:
                case ast.Import(names=names):
                    yield from ((Import(self.file, node.lineno, name.name, optional), []) for name in names)
                case ast.ImportFrom(names=names):
                    yield Import(self.file, node.lineno, self._absolute(node), optional), [name.name for name in names]
                case ast.Call(func=called, args=[ast.Constant(value=str(module))]) if _is_importer(called):
                    yield Import(self.file, node.lineno, module, optional), []
                case ast.If() if self._never_holds(node.test):
                    yield from self.imports(node.orelse, optional)
                case ast.If() if _words(node.test) & ABOUT_THE_HOST:
                    yield from self.imports(ast.iter_child_nodes(node), True)
                case ast.Try() if any(not each.type or _words(each.type) & CATCHES_IMPORTS for each in node.handlers):
                    yield from self.imports([*node.body, *node.handlers, *node.orelse], True)
                    yield from self.imports(node.finalbody, optional)
                case ast.With(items=[first, *_]) if "suppress" in _words(first) and _words(first) & CATCHES_IMPORTS:
                    yield from self.imports(node.body, True)
                case _:
                    yield from self.imports(ast.iter_child_nodes(node), optional)

    def _absolute(self, node: ast.ImportFrom) -> str:
        package = PurePosixPath(self.file).parts[: -node.level] if node.level else ()
        return ".".join(filter(None, (*package, node.module)))

    def _never_holds(self, test: ast.expr) -> bool:
        text = ast.unparse(test)
        return text in ("TYPE_CHECKING", "typing.TYPE_CHECKING", "False") or (
            text == "__name__ == '__main__'" and not self.is_main
        )


def _is_importer(called: ast.expr) -> bool:
    return getattr(called, "id", getattr(called, "attr", "")) in ("import_module", "__import__")


def _words(node: ast.AST) -> set[str]:
    """The names, attributes and strings in an expression."""
    values = (getattr(part, name, None) for part in ast.walk(node) for name in ("id", "attr", "value"))
    return {value for value in values if isinstance(value, str)}
