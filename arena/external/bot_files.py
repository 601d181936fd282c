"""Which folder is the project of a bot's file."""

from pathlib import Path

from ...common.startup import FRAMEWORK, PACKAGE
from ..code_hash import PLAYING_PACKAGES

CARL_BOT_FILE = "bot/carl_bot.py"
TEMPLATE_PACKAGE = "bot"
"""Where the public bot templates keep their code. It is a package even without an __init__.py."""
PROJECT_MARKS = ("pyproject.toml", ".git")


def import_root(file: Path) -> Path:
    """The folder above the packages that the file is in."""
    root = file.parent
    while root != root.parent and _is_package(root):
        root = root.parent
    return root


def locate_bot(file: Path) -> tuple[Path, str]:
    """Its project, and the path by which it is imported and packed. One among CARL's own modules is one of those."""
    root = import_root(file)
    name = file.relative_to(root).as_posix()
    return root, f"{PACKAGE}/{name}" if root == FRAMEWORK and is_carls_source(root, name) else name


def is_carls_source(project: Path, name: str) -> bool:
    """A bot may be written in CARL's checkout, whose packages are then not the bot's own."""
    return name.partition("/")[0] in PLAYING_PACKAGES and _is_checkout(project)


def _is_checkout(folder: Path) -> bool:
    return (folder / "__init__.py").is_file() and (folder / CARL_BOT_FILE).is_file()


def _is_package(folder: Path) -> bool:
    if (folder / "__init__.py").is_file():
        return not _is_checkout(folder)
    return folder.name == TEMPLATE_PACKAGE and not any((folder / mark).exists() for mark in PROJECT_MARKS)
