"""Which files git ignores. It needs no git, and a .gitignore holds also where there is no repository."""

import codecs
import contextlib
import io
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from dulwich.config import ConfigFile, StackedConfig
from dulwich.ignore import IgnoreFilter, Pattern, default_user_ignore_filter_path, read_ignore_patterns
from dulwich.index import Index

from ..common.errors import InputError
from ..common.names import expanded


@dataclass(frozen=True, eq=False)
class IgnoreRule:
    pattern: Pattern
    folder: Path
    """The one to which the pattern is relative."""
    file: Path


Waivers = frozenset[tuple[IgnoreRule, Path]]
"""Rules that do not hold, each in one folder."""


class Ignores:
    def __init__(self) -> None:
        self._rules: dict[Path, list[IgnoreRule]] = {}
        self._deciding: dict[tuple[Path, Waivers], IgnoreRule | None] = {}
        self._tracked: dict[Path, frozenset[bytes]] = {}

    def rule_for(self, file: Path, waivers: Waivers) -> IgnoreRule | None:
        """The rule that ignores the file or a folder above it. As for git, none ignores a file that is committed."""
        for path in (*reversed(file.parents[:-1]), file):
            if rule := self._decide(path, waivers):
                return None if self._is_tracked(file) else rule
        return None

    def waivers_for(self, named: Path) -> Waivers:
        """A rule that ignores the whole folder of what the user names does not tell a secret there from the rest."""
        waivers: Waivers = frozenset()
        for path in (*reversed(named.parents[:-1]), named):
            while rule := self._decide(path, waivers):
                if not path.is_dir() and str(rule.pattern).rpartition("/")[2].strip("*"):
                    break
                waivers |= {(rule, path if path.is_dir() else path.parent)}
        return waivers

    def _decide(self, path: Path, waivers: Waivers) -> IgnoreRule | None:
        if (path, waivers) not in self._deciding:
            waived = {rule for rule, folder in waivers if path.is_relative_to(folder)}
            rules, is_folder = self._rules_in(path.parent), path.is_dir()
            names = {
                folder: os.fsencode(path.relative_to(folder).as_posix()) for folder in {rule.folder for rule in rules}
            }
            held = (rule for rule in reversed(rules) if rule not in waived)
            last = next((rule for rule in held if rule.pattern.matches(names[rule.folder], is_folder)), None)
            self._deciding[path, waivers] = last if last and last.pattern.is_exclude else None
        return self._deciding[path, waivers]

    def _rules_in(self, folder: Path) -> list[IgnoreRule]:
        """The last that matches decides."""
        if folder not in self._rules:
            is_top = (folder / ".git").exists() or folder == folder.parent
            outer = list(_standing_rules(folder)) if is_top else self._rules_in(folder.parent)
            self._rules[folder] = [*outer, *_read_rules(folder / ".gitignore", folder)]
        return self._rules[folder]

    def _is_tracked(self, file: Path) -> bool:
        if (top := next((folder for folder in file.parents if (folder / ".git").exists()), None)) is None:
            return False
        if top not in self._tracked:
            self._tracked[top] = frozenset()
            with contextlib.suppress(Exception):  # With an index of a kind that dulwich cannot read, less is packed.
                self._tracked[top] = frozenset(Index(_git_folder(top) / "index"))
        return os.fsencode(file.relative_to(top).as_posix()) in self._tracked[top]


def _git_folder(top: Path) -> Path:
    """In a worktree or a submodule, .git is a file that names it."""
    git = top / ".git"
    return top / os.fsdecode(git.read_bytes().removeprefix(b"gitdir:").strip()) if git.is_file() else git


def _standing_rules(top: Path) -> Iterator[IgnoreRule]:
    """The user's own, and those that the repository keeps outside its tree."""
    git = _git_folder(top)
    if (git / "commondir").is_file():
        git /= os.fsdecode((git / "commondir").read_bytes().strip())
    try:
        own = [ConfigFile.from_path(git / "config")] if (git / "config").is_file() else []
        personal = default_user_ignore_filter_path(StackedConfig([*own, *StackedConfig.default_backends()]))
    except ValueError as error:
        raise InputError(
            f"cannot tell what git ignores, since its settings are damaged ({error}); mend them"
        ) from error
    for file in (top / expanded(personal), git / "info" / "exclude"):
        yield from _read_rules(file, top)


def _read_rules(file: Path, folder: Path) -> list[IgnoreRule]:
    if not file.is_file():
        return []
    text = file.read_bytes().removeprefix(codecs.BOM_UTF8)
    if text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # As PowerShell's `>` writes it.
        text = text.decode("utf-16", errors="replace").encode()
    folds_case = file.with_name(file.name.swapcase()).exists()  # Git does where the file system does.
    patterns = IgnoreFilter(read_ignore_patterns(io.BytesIO(text)), folds_case, str(file)).patterns
    return [IgnoreRule(pattern, folder, file) for pattern in patterns]
