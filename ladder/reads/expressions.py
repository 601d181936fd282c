"""Works out what each expression may be, and notes the paths that reach a reading call."""

import ast
import posixpath
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field, replace

from ..imports import absolute
from . import library
from .library import Call
from .scopes import Class, Function, Instance, Scope
from .values import (
    NOTHING,
    TOP,
    UNKNOWN,
    DictValue,
    Dotted,
    Items,
    Value,
    either,
    elements,
    item,
    joined,
    many,
    one,
    printed,
    row,
    spliced,
    texts,
)

CALLERS = {"map", "partial", "to_thread", "submit"}
"""They call their first argument with the others."""


@dataclass
class Uses:
    """Paths and names, each with the first file and line that uses it."""

    read: dict[str, str] = field(default_factory=dict)
    sought: dict[str, str] = field(default_factory=dict)
    """By `glob`. They are taken to be read, unless the code shows another purpose."""
    counted_or_deleted: dict[str, str] = field(default_factory=dict)
    imported: dict[str, str] = field(default_factory=dict)
    """By `import_module`."""
    on_path: dict[str, str] = field(default_factory=dict)
    working_folders: dict[str, str] = field(default_factory=dict)


class Evaluator(ABC):
    def __init__(self) -> None:
        self.uses = Uses()
        self.attributes: dict[tuple[Hashable, str], Value] = defaultdict(frozenset)
        self.earlier_attributes: dict[tuple[Hashable, str], Value] = {}
        """From an earlier reading, since a method may use what a later one sets."""
        self.mentioned: dict[Function, None] = {}
        self.instances: dict[Class, dict[Instance, None]] = defaultdict(dict)

    @abstractmethod
    def module(self, name: str) -> Scope | None:
        """None unless it is the bot's own."""

    @abstractmethod
    def enter(self, function: Function, arguments: tuple[Value, ...], keywords: dict[str, Value]) -> Value: ...

    @abstractmethod
    def assign(self, target: ast.expr, value: Value, scope: Scope) -> None: ...

    def value(self, node: ast.AST | None, scope: Scope) -> Value:
        match node:
            case None:
                return NOTHING
            case ast.Constant(value=constant):
                return one(constant) if type(constant) in (str, int) else NOTHING
            case ast.Name(id=name):
                return self._mention(scope.find(name) | self._stored(scope.file, name))
            case ast.Attribute():
                return self.attribute(self.value(node.value, scope), node.attr)
            case ast.Call():
                return self._call(node, scope)
            case ast.BinOp():
                return _operate(node.op, self.value(node.left, scope), self.value(node.right, scope))
            case ast.JoinedStr():
                return spliced(*(self.value(part, scope) for part in node.values))
            case ast.FormattedValue():
                inner = printed(self.value(node.value, scope))
                return NOTHING if node.format_spec else inner
            case ast.Subscript(slice=ast.Slice()):
                return many(elements(self.value(node.value, scope)))
            case ast.Subscript():
                owner, index = self.value(node.value, scope), self.value(node.slice, scope)
                return one(TOP) if (owner, index) == (one(Dotted("sys.path")), one(0)) else item(owner, index)
            case ast.List() | ast.Tuple() | ast.Set():
                return row(*self._spread(node.elts, scope))
            case ast.Dict():
                pairs = zip(node.keys, node.values, strict=True)
                rows = tuple((self.value(key, scope), self.value(held, scope)) for key, held in pairs)
                return one(DictValue(rows))
            case ast.IfExp():
                self.value(node.test, scope)
                return self.value(node.body, scope) | self.value(node.orelse, scope)
            case ast.BoolOp():
                return either(self.value(part, scope) for part in node.values)
            case ast.NamedExpr():
                self.assign(node.target, named := self.value(node.value, scope), scope)
                return named
            case ast.Await():
                return self.value(node.value, scope)
            case ast.Yield() | ast.YieldFrom():
                given = self.value(node.value, scope)
                scope.results.append(many(given) if isinstance(node, ast.Yield) else given)
                return NOTHING
            case ast.Lambda():
                return self._mention(one(Function(node, scope)))
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                return many(self.value(node.elt, self._looping(node.generators, scope)))
            case ast.DictComp():
                inside = self._looping(node.generators, scope)
                return one(DictValue(((self.value(node.key, inside), self.value(node.value, inside)),)))
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.value(child, scope)
        return NOTHING

    def attribute(self, owners: Value, name: str) -> Value:
        return self._mention(either(self._attribute(owner, name) for owner in owners))

    def _attribute(self, owner: Hashable, name: str) -> Value:
        match owner:
            case str():
                return library.attribute_of_text(owner, name)
            case Dotted():
                if (module := self.module(owner.name)) and name in module.names:
                    return module.names[name] | self._stored(module.file, name)
                if (dotted := f"{owner.name}.{name}") == "sys.argv":
                    return row(one(f"{TOP}/run.py"), NOTHING)
                return one(library.CONSTANTS.get(dotted) or Dotted(dotted))
            case Class():
                return self._stored(owner, name) | self._bound(owner.member(name), owner)
            case Instance():
                stored = self._stored(owner, name) | self._stored(owner.kind, name)
                return stored | self._bound(owner.kind.member(name), owner)
        return NOTHING

    def _stored(self, owner: Hashable, name: str) -> Value:
        now, earlier = (held.get((owner, name), NOTHING) for held in (self.attributes, self.earlier_attributes))
        return now | {each for each in earlier if not (isinstance(each, str) and UNKNOWN in each)} if now else earlier

    def _bound(self, members: Value, owner: Class | Instance) -> Value:
        found = []
        for member in members:
            if not isinstance(member, Function) or member.is_decorated("staticmethod"):
                found.append(one(member))
            elif member.is_decorated("classmethod"):
                found.append(one(replace(member, bound=owner if isinstance(owner, Class) else owner.kind)))
            elif member.is_decorated("property", "cached_property"):
                found.append(self.enter(replace(member, bound=owner), (), {}))
            else:
                found.append(one(member if isinstance(owner, Class) else replace(member, bound=owner)))
        return either(found)

    def _mention(self, value: Value) -> Value:
        for each in value:
            if isinstance(each, Function):
                self.mentioned.setdefault(each)
        return value

    def _spread(self, nodes: list[ast.expr], scope: Scope) -> tuple[Value, ...]:
        values: list[Value] = []
        for node in nodes:
            if not isinstance(node, ast.Starred):
                values.append(self.value(node, scope))
            elif len(spread := self.value(node.value, scope)) == 1 and isinstance(only := next(iter(spread)), Items):
                values += only.values
            else:
                values.append(elements(spread))
        return tuple(values)

    def _looping(self, loops: list[ast.comprehension], scope: Scope) -> Scope:
        inside = Scope(scope.file, scope)
        for loop in loops:
            self.assign(loop.target, elements(self.value(loop.iter, inside)), inside)
            for test in loop.ifs:
                self.value(test, inside)
                inside.narrow(test, True)
        return inside

    def _call(self, node: ast.Call, scope: Scope) -> Value:
        arguments = self._spread(node.args, scope)
        keywords = {each.arg or "": self.value(each.value, scope) for each in node.keywords}
        match node.func:
            case ast.Attribute(value=ast.Call(func=ast.Name(id="super")), attr=name):
                bases = [base for kind in scope.find("__class__") if isinstance(kind, Class) for base in kind.bases]
                selves = [each for each in scope.find("__self__") if isinstance(each, Class | Instance)]
                called = either(self._bound(base.member(name), each) for base in bases for each in selves)
            case ast.Attribute(value=subject, attr=name):
                owner = self.value(subject, scope)
                plain = frozenset(each for each in owner if isinstance(each, str | Items | DictValue))
                called = self.attribute(owner - plain, name)
                if name in ("append", "add", "extend", "insert") and arguments and not called:
                    added = elements(arguments[-1]) if name == "extend" else arguments[-1]
                    if added:
                        self.assign(subject, many(elements(owner) | added), scope)
                elif plain or not called:
                    outcome = self._of_library(Call(f".{name}", arguments, keywords, plain), node, scope)
                    return outcome | self._apply(called, arguments, keywords, node, scope)
            case _:
                called = self.value(node.func, scope)
        return self._apply(called, arguments, keywords, node, scope)

    def _apply(
        self, called: Value, arguments: tuple[Value, ...], keywords: dict[str, Value], node: ast.Call, scope: Scope
    ) -> Value:
        results = []
        for each in called:
            if isinstance(each, Function):
                results.append(self.enter(each, arguments, keywords))
            elif isinstance(each, Class):
                results.append(one(self.construct(Instance(each, node), arguments, keywords)))
            elif isinstance(each, Dotted):
                results.append(self._of_library(Call(each.name, arguments, keywords), node, scope))
        return either(results)

    def construct(self, instance: Instance, arguments: tuple[Value, ...], keywords: dict[str, Value]) -> Instance:
        self.instances[instance.kind][instance] = None
        if not (makers := [each for each in self._attribute(instance, "__init__") if isinstance(each, Function)]):
            for name, value in (dict(zip(instance.kind.fields(), arguments, strict=False)) | keywords).items():
                self.attributes[instance, name] |= value
        for maker in makers:
            self.enter(maker, arguments, keywords)
        return instance

    def _of_library(self, call: Call, node: ast.Call, scope: Scope) -> Value:
        def note(uses: dict[str, str], value: Value) -> None:
            for text in texts(value):
                uses.setdefault(text, f"{scope.file}, line {node.lineno}")

        if call.last in CALLERS and call.arguments:
            called, *given = call.arguments
            if call.last == "map":
                return many(self._apply(called, tuple(map(elements, given)), {}, node, scope))
            return self._apply(called, tuple(given), call.keywords, node, scope)
        if "default_factory" in call.keywords:
            return self._apply(call.keywords["default_factory"], (), {}, node, scope)
        if call.last in ("import_module", "__import__"):
            packages = texts(call.argument(1, "package")) or [posixpath.dirname(scope.file)]
            names = frozenset(
                _imported(name, package) for name in texts(call.argument(0, "name")) for package in packages
            )
            note(self.uses.imported, names)
            return frozenset(map(Dotted, names))
        if call.name in ("sys.path.append", "sys.path.insert", "sys.path.extend", "site.addsitedir") and call.arguments:
            note(self.uses.on_path, call.arguments[-1] | elements(call.arguments[-1]))
        elif call.last == "chdir":
            note(self.uses.working_folders, call.argument(0))
        else:
            note(self.uses.read, library.paths_read(call))
            note(self.uses.sought, library.paths_sought(call))
            note(self.uses.counted_or_deleted, library.paths_counted_or_deleted(call))
        return library.result(call)


def _imported(name: str, package: str) -> str:
    bare = name.lstrip(".")
    return absolute(f"{package.replace('.', '/')}/__init__.py", len(name) - len(bare), bare)


def _operate(sign: ast.operator, left: Value, right: Value) -> Value:
    if isinstance(sign, ast.Add | ast.BitOr) and not texts(left | right):
        return frozenset(each for each in left | right if isinstance(each, DictValue)) or many(elements(left | right))
    if isinstance(sign, ast.Mod):
        rows = [each.values for each in right if isinstance(each, Items)] or [(right,)]
        return either(library.formatted(left, arguments, {}) for arguments in rows)
    if isinstance(sign, ast.Add | ast.Div) and texts(left | right):
        return spliced(left, right) if isinstance(sign, ast.Add) else joined(left, right)
    return NOTHING
