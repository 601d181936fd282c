"""The bot's own functions, classes and variables, as far as its source shows them."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field

from .values import NOTHING, STAR, Dotted, Value, either, one

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass(eq=False)
class Scope:
    file: str
    outer: "Scope | None" = None
    names: dict[str, Value] = field(default_factory=dict)
    results: list[Value] = field(default_factory=list)
    """What the function returns or yields."""
    shared: set[str] = field(default_factory=set)
    """The names that it declares global."""

    def find(self, name: str) -> Value:
        scope: Scope | None = self
        while scope is not None:
            if name in scope.names:
                return scope.names[name]
            scope = scope.outer
        return one(Dotted(name))

    def merge(self, other: dict[str, Value]) -> None:
        """With the variables of another branch."""
        for name, value in other.items():
            if (held := self.names.get(name, NOTHING)) is not value:
                self.names[name] = either([held, value])

    def narrow(self, test: ast.expr, holds: bool) -> None:
        """After `if name.endswith(".json")`, a name from a folder's listing is only of such a file."""
        match test:
            case ast.UnaryOp(op=ast.Not()):
                self.narrow(test.operand, not holds)
            case ast.BoolOp() if isinstance(test.op, ast.And) == holds:
                for part in test.values:
                    self.narrow(part, holds)
            case ast.Call(func=ast.Attribute(value=subject, attr="endswith"), args=[ends]) if holds:
                self._end_with(subject, ends)
            case ast.Compare(left=ast.Attribute(value=subject, attr="suffix"), ops=[sign], comparators=[ends]):
                if isinstance(sign, ast.Eq | ast.In) == holds:
                    self._end_with(subject, ends)

    def _end_with(self, subject: ast.expr, ends: ast.expr) -> None:
        name = next((node.id for node in ast.walk(subject) if isinstance(node, ast.Name)), "")
        suffixes = [str(node.value) for node in ast.walk(ends) if isinstance(node, ast.Constant)]
        listed = {each for each in self.names.get(name, ()) if isinstance(each, str) and each.endswith(STAR)}
        if listed and suffixes:
            self.names[name] = self.names[name] - listed | {path + suffix for path in listed for suffix in suffixes}


@dataclass(frozen=True)
class Function:
    node: Definition
    scope: Scope = field(compare=False)
    bound: "Class | Instance | None" = None

    def is_decorated(self, *names: str) -> bool:
        decorators = getattr(self.node, "decorator_list", ())
        return any(getattr(each, "id", getattr(each, "attr", "")) in names for each in decorators)


@dataclass(frozen=True)
class Class:
    node: ast.ClassDef
    members: dict[str, Value] = field(compare=False)
    bases: tuple["Class", ...] = field(compare=False)

    def lineage(self) -> Iterator["Class"]:
        yield self
        for base in self.bases:
            yield from base.lineage()

    def member(self, name: str) -> Value:
        return next((each.members[name] for each in self.lineage() if name in each.members), NOTHING)

    def fields(self) -> list[str]:
        """As a dataclass or a named tuple takes them."""
        lines = (line for each in reversed(list(self.lineage())) for line in each.node.body)
        return [
            line.target.id for line in lines if isinstance(line, ast.AnnAssign) and isinstance(line.target, ast.Name)
        ]


@dataclass(frozen=True)
class Instance:
    kind: Class
    made_at: ast.AST | None = None
    """So that the object which writes a log is not taken for the one which reads the settings."""
