"""A project's own run.py. The launcher has that name in the zip, so the file lies there under another."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path

PROJECT_RUN = "project-run.py"


@dataclass(frozen=True)
class ProjectRunFinder:
    folder: Path

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """Its `__file__` stays run.py, since a bot's libraries are named after its file."""
        if name != "run":
            return None
        loader = SourceFileLoader(name, str(self.folder / PROJECT_RUN))
        return spec_from_file_location(name, self.folder / "run.py", loader=loader)


def import_run_from_project(folder: Path) -> None:
    """From now on `import run` gives the project's file, if the zip has one, and not the launcher."""
    if (folder / PROJECT_RUN).is_file():
        sys.meta_path.insert(0, ProjectRunFinder(folder))
