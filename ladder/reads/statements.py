"""Goes through a bot's modules as Python would, but through both sides of each branch and with no effects."""

import ast
import contextlib
import posixpath
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace

from ..imports import absolute, never_holds
from .expressions import Evaluator, Uses
from .scopes import Class, Definition, Function, Instance, Scope
from .values import NOTHING, TOP, DictValue, Dotted, Value, either, elements, item, one, row

MOST_DEPTH = 12
MOST_CALLS = 300
"""Of one function with different arguments. Its further calls are not followed."""


def find_uses(trees: Mapping[str, ast.Module], file_of: Callable[[str], str | None]) -> Uses:
    """`file_of` gives a module's file, by its dotted name."""
    first, second = _Interpreter(trees, file_of), _Interpreter(trees, file_of)
    first.read_all()
    second.earlier_attributes, second.known_callees = first.attributes, first.callees
    second.read_all()
    uses = second.uses
    uses.read = {path: place for path, place in uses.sought.items() if path not in uses.counted_or_deleted} | uses.read
    return uses


class _Interpreter(Evaluator):
    def __init__(self, trees: Mapping[str, ast.Module], file_of: Callable[[str], str | None]) -> None:
        super().__init__()
        self.callees: set[Definition] = set()
        """The functions that the bot's own code calls."""
        self.known_callees: set[Definition] = set()
        self._trees, self._file_of = trees, file_of
        self._modules: dict[str, Scope] = {}
        self._classes: dict[Class, None] = {}
        self._results: dict[Hashable, Value] = {}
        self._calls: Counter[Definition] = Counter()
        self._entered: set[tuple[Definition, Class | None]] = set()
        self._depth = 0

    def read_all(self) -> None:
        """Methods and callbacks are called from outside. A function that nothing mentions is not."""
        for file in self._trees:
            self._module_in(file)
        while waiting := [each for each in self._functions() if _entry(each) not in self._entered]:
            # One that the bot calls waits for that call, which tells its arguments.
            chosen = [each for each in waiting if each.node not in self.known_callees] or waiting
            for function in sorted(chosen, key=lambda each: getattr(each.node, "name", "") != "__init__"):
                self.enter(function, (), {})

    def _functions(self) -> list[Function]:
        functions = list(self.mentioned)
        for kind in self._classes:
            members = (member for each in kind.lineage() for name in each.members for member in kind.member(name))
            for method in (each for each in members if isinstance(each, Function)):
                owners = [None] if method.is_decorated("staticmethod") else self.instances[kind] or [Instance(kind)]
                functions += [replace(method, bound=owner) for owner in owners]
        return functions

    def module(self, name: str) -> Scope | None:
        file = self._file_of(name)
        return self._module_in(file) if file is not None and file in self._trees else None

    def _module_in(self, file: str) -> Scope:
        if file not in self._modules:
            folder = posixpath.dirname(file)
            dotted = file.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            names = {"__file__": one(f"{TOP}/{file}"), "__path__": row(one(f"{TOP}/{folder}"))}
            names |= {"__name__": one(dotted), "__package__": one(folder.replace("/", "."))}
            self._modules[file] = scope = Scope(file, names=names)
            self._run(self._trees[file].body, scope)
        return self._modules[file]

    def enter(self, function: Function, arguments: tuple[Value, ...], keywords: dict[str, Value]) -> Value:
        node = function.node
        self._entered.add(_entry(function))
        if self._depth or arguments or keywords:
            self.callees.add(node)
        key = (function, function.scope, arguments, frozenset(keywords.items()))
        if key not in self._results and self._depth < MOST_DEPTH and self._calls[node] < MOST_CALLS:
            self._results[key] = NOTHING
            self._calls[node] += 1
            scope = self._scope_of(function, arguments, keywords)
            self._depth += 1
            self._run([ast.Return(node.body)] if isinstance(node, ast.Lambda) else node.body, scope)
            self._depth -= 1
            self._results[key] = either(scope.results)
        return self._results.get(key, NOTHING)

    def _scope_of(self, function: Function, arguments: tuple[Value, ...], keywords: dict[str, Value]) -> Scope:
        taken, outer = function.node.args, function.scope
        places = [each.arg for each in (*taken.posonlyargs, *taken.args)]
        defaults: dict[str, ast.expr | None] = dict.fromkeys(places)
        defaults |= zip(reversed(places), reversed(taken.defaults), strict=False)
        defaults |= zip((each.arg for each in taken.kwonlyargs), taken.kw_defaults, strict=True)
        names = {name: self.value(default, outer) for name, default in defaults.items()}
        if function.bound is not None:
            names["__self__"] = one(function.bound)
            arguments = (one(function.bound), *arguments)
        names |= zip(places, arguments, strict=False)
        names |= {name: value for name, value in keywords.items() if name in defaults}
        others = tuple((one(name), value) for name, value in keywords.items() if name and name not in defaults)
        for rest, value in ((taken.vararg, row(*arguments[len(places) :])), (taken.kwarg, one(DictValue(others)))):
            names |= {rest.arg: value} if rest else {}
        return Scope(outer.file, outer, names)

    def assign(self, target: ast.expr, value: Value, scope: Scope) -> None:
        match target:
            case ast.Name(id=name) if name in scope.shared:
                self.attributes[scope.file, name] |= value
            case ast.Name(id=name):
                scope.names[name] = value
            case ast.Tuple() | ast.List():
                for place, part in enumerate(target.elts):
                    self.assign(part, item(value, one(place)), scope)
            case ast.Attribute() if value:
                for owner in self.value(target.value, scope):
                    self.attributes[owner, target.attr] = either([self.attributes[owner, target.attr], value])
            case ast.Subscript() if value:
                added = one(DictValue(((self.value(target.slice, scope), value),)))
                self.assign(target.value, self.value(target.value, scope) | added, scope)

    def _run(self, body: list[ast.stmt], scope: Scope) -> None:
        for statement in body:
            with contextlib.suppress(RecursionError):  # What it reads is then named among the files left out.
                self._statement(statement, scope)

    def _statement(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.Assign():
                value = self.value(node.value, scope)
                for target in node.targets:
                    self.assign(target, value, scope)
            case ast.AnnAssign():
                self.assign(node.target, self.value(node.value, scope), scope)
            case ast.AugAssign():
                self.assign(node.target, self.value(ast.BinOp(node.target, node.op, node.value), scope), scope)
            case ast.Return():
                scope.results.append(self.value(node.value, scope))
            case ast.If() if never_holds(node.test):
                self._run(node.orelse, scope)
            case ast.If() | ast.While():
                self.value(node.test, scope)
                self._branches([node.body, node.orelse], scope, node.test)
            case ast.For() | ast.AsyncFor():
                self.assign(node.target, elements(self.value(node.iter, scope)), scope)
                self._branches([node.body, node.orelse], scope)
            case ast.With() | ast.AsyncWith():
                for each in node.items:
                    value = self.value(each.context_expr, scope)
                    if each.optional_vars:
                        self.assign(each.optional_vars, value, scope)
                self._run(node.body, scope)
            case ast.Try() | ast.TryStar():
                self._branches([node.body + node.orelse, *(each.body for each in node.handlers)], scope)
                self._run(node.finalbody, scope)
            case ast.Match():
                self.value(node.subject, scope)
                self._branches([[], *(each.body for each in node.cases)], scope)
            case ast.Global():
                scope.shared.update(node.names)
            case ast.Import() | ast.ImportFrom():
                self._import(node, scope)
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                scope.names[node.name] = one(function := Function(node, scope))
                if node.decorator_list and not function.is_decorated("cache", "lru_cache"):
                    self.mentioned.setdefault(function)
            case ast.ClassDef():
                self._define(node, scope)
            case _:
                self.value(node, scope)

    def _branches(self, bodies: list[list[ast.stmt]], scope: Scope, test: ast.expr | None = None) -> None:
        before, after = scope.names, []
        for place, body in enumerate(bodies):
            scope.names = dict(before)
            if test:
                scope.narrow(test, holds=place == 0)
            self._run(body, scope)
            # After `if not wanted: continue`, only the wanted names go on.
            is_skip = len(body) == 1 and isinstance(body[0], ast.Continue)
            if not (is_skip or (body and isinstance(body[-1], ast.Return | ast.Raise))):
                after.append(scope.names)
        scope.names = after.pop() if after else before
        for names in after:
            scope.merge(names)

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
        for each in node.names:
            if isinstance(node, ast.Import):
                name = each.name if each.asname else each.name.partition(".")[0]
                scope.names[each.asname or name] = one(Dotted(name))
                continue
            source = absolute(scope.file, node.level, node.module)
            if each.name != "*":
                taken = self._attribute(Dotted(source), each.name) if source else one(Dotted(each.name))
                scope.names[each.asname or each.name] = taken
            elif module := self.module(source):
                scope.names |= {name: value for name, value in module.names.items() if not name.startswith("__")}

    def _define(self, node: ast.ClassDef, scope: Scope) -> None:
        bases = tuple(each for base in node.bases for each in self.value(base, scope) if isinstance(each, Class))
        kind = Class(node, {}, bases)
        body, of_methods = Scope(scope.file, scope), Scope(scope.file, scope, {"__class__": one(kind)})
        for line in node.body:
            if isinstance(line, ast.FunctionDef | ast.AsyncFunctionDef):
                body.names[line.name] = body.names.get(line.name, NOTHING) | one(Function(line, of_methods))
            else:
                self._run([line], body)
        kind.members.update(body.names)
        self._classes.setdefault(kind)
        scope.names[node.name] = one(kind)


def _entry(function: Function) -> tuple[Definition, Class | None]:
    return function.node, function.bound.kind if isinstance(function.bound, Instance) else function.bound
