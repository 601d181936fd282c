"""The user's folder, and which of its files may leave it: none that is ignored, hidden or outside, unless listed."""

import glob
import os
import posixpath
import stat
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from ..common.errors import InputError
from ..common.names import expanded
from .ignores import Ignores

NOT_THE_BOTS = ("__pycache__", "node_modules", "site-packages")
"""Compiled files hold this machine's paths too."""


class Project:
    """Names are relative to the root, with forward slashes, and go through links as the bot's own paths do."""

    def __init__(self, root: Path, bot_file: str, included: Sequence[Path] = ()) -> None:
        self.root = root
        self._ignores = Ignores()
        self._bot_waivers = self._ignores.waivers_for(root / bot_file)
        self._waivers = {"": self._bot_waivers}
        """By listed folder."""
        self._allowed = {bot_file}
        self.listed: dict[Path, list[str]] = {}
        """The files of each --include, with those in a folder that stay behind."""
        for typed in included:
            self.listed[typed] = [file for name in self._named_by(typed) for file in self._list(name)]

    def obstacle(self, name: str, *, despite_git: bool = False) -> str | None:
        """Why the file may not be packed."""
        if name in self._allowed:
            return None
        base = next(folder for folder in (*map(str, PurePosixPath(name).parents[:-1]), "") if folder in self._waivers)
        path, real_base = self.root / name, Path(os.path.realpath(self.root / base))
        below = path.relative_to(self.root / base)
        if any(_is_hidden(self.root / base / part) for part in (below, *below.parents[:-1])):
            return "it is hidden"
        real = Path(os.path.realpath(path))
        if real.is_relative_to(real_base):
            target = posixpath.join(base, real.relative_to(real_base).as_posix())
        elif real.is_relative_to(self.root):
            target = real.relative_to(self.root).as_posix()
        else:
            return "a link leads to it, outside the project"
        if not despite_git and (rule := self._ignores.rule_for(path, self._waivers[base])):
            source = rule.file.relative_to(self.root).as_posix() if rule.file.is_relative_to(self.root) else rule.file
            return f"git ignores it, by `{rule.pattern}` in {source}"
        if (
            target != name
            and posixpath.normpath(target) != "."
            and (obstacle := self.obstacle(target, despite_git=despite_git))
        ):
            return f"it is a link to {target}, and {obstacle}"
        return None

    def walk(self, folder: str) -> Iterator[str]:
        """The files below it, the nearest first. A folder that is hidden or leads outside is given with a slash."""
        home = Path(os.path.realpath(self.root / folder))
        queue: list[tuple[str, tuple[Path, ...]]] = [(folder, ())]
        for parent, above in queue:
            real = Path(os.path.realpath(self.root / parent))
            if real in above or not real.is_dir() or not os.access(real, os.R_OK | os.X_OK):
                continue
            if not real.is_relative_to(home) and not real.is_relative_to(self.root):
                yield f"{parent}/"
                continue
            for entry in sorted(os.scandir(real), key=lambda entry: entry.name):
                name = posixpath.join(parent, entry.name)
                if os.path.isfile(entry):  # noqa: PTH113  It is false for a link that goes round in a circle.
                    yield name
                elif not os.path.isdir(entry) or _is_tools(Path(entry)):  # noqa: PTH112
                    continue
                elif _is_hidden(Path(entry)):
                    yield f"{name}/"
                else:
                    queue.append((name, (*above, real)))

    def _named_by(self, typed: Path) -> list[str]:
        """It may be a pattern, and is relative to the working directory or else to the project."""
        pattern = str(expanded(typed))
        for place in (Path(), self.root):
            is_plain = os.path.exists(place / pattern)  # noqa: PTH110  It takes any text.
            if found := [pattern] if is_plain else glob.glob(pattern, root_dir=place, recursive=True):  # noqa: PTH207
                return [self._name_of(place / each, typed) for each in sorted(found)]
        raise InputError(
            f"cannot include {typed}, which is not there; name a file or folder that is inside {self.root}"
        )

    def _name_of(self, path: Path, typed: Path) -> str:
        """Links on the way to the project are followed, and those in it are not."""
        path = Path(os.path.abspath(path))  # noqa: PTH100  Unlike Path.absolute, it takes out `..`.
        for start in (*reversed(path.parents), path):
            if (real := Path(os.path.realpath(start))).is_relative_to(self.root):
                return "/".join((real / path.relative_to(start)).relative_to(self.root).parts)
        raise InputError(
            f"cannot include {typed}, since the zip has no place for it; "
            f"put a copy or a link inside {self.root}, and include that"
        )

    def _list(self, name: str) -> list[str]:
        if (self.root / name).is_file():
            self._allowed.add(name)
            return [name]
        if not (self.root / name).is_dir():
            return []
        self._waivers[name] = self._bot_waivers | self._ignores.waivers_for(self.root / name)
        files = list(self.walk(name))
        if all(map(self.obstacle, files)):  # Such as `weights`, under `*.pt`. The user can have meant nothing else.
            only_ignored = (file for file in files if not self.obstacle(file, despite_git=True))
            self._allowed.update([file for file in only_ignored if not (self.root / file).is_symlink()])
        return files


def _is_hidden(path: Path) -> bool:
    if path.name.startswith("."):
        return True
    status = path.lstat()
    on_windows = getattr(status, "st_file_attributes", 0) & stat.FILE_ATTRIBUTE_HIDDEN
    return bool(on_windows or getattr(status, "st_flags", 0) & stat.UF_HIDDEN)


def _is_tools(folder: Path) -> bool:
    """A cache, a repository's history or an environment."""
    is_environment = any(os.path.exists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))  # noqa: PTH110
    return is_environment or folder.name in (*NOT_THE_BOTS, ".git") or folder.name.endswith(".egg-info")
