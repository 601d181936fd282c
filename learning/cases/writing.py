"""Adds one file's contents to another's."""

from dataclasses import dataclass

import sqlalchemy as sa

from .history import traced
from .merge import Starts, is_behind, merged_games, merged_library
from .owners import as_known_to
from .queries import bot_names, create_library, find_library, holds_states, update_games, update_library
from .reading import library_of, outline_of
from .untraced import unrelated_files
from .values import Contents


@dataclass
class Added:
    cases: int = 0
    revised: int = 0
    """Cases that the file had, and that took in what a source had learned."""
    games: int = 0


def no_starts(task: object) -> None:
    """For libraries that began empty."""


def add_sources(connection: sa.Connection, sources: list[Contents], starts: Starts = no_starts) -> Added:
    added = Added()
    for source in sources:
        source = as_known_to(traced(source), bot_names(connection))
        outline = outline_of(connection)
        played, outlines = outline.games, {(each.engine, each.task): each for each in outline.libraries}
        relations = unrelated_files(played, source.games)
        for library in source.libraries:
            if (library_id := find_library(connection, library.task, library.engine)) is None:
                create_library(connection, library)
                added.cases += len(library.cases)
                continue
            known = outlines.get((library.engine, library.task))
            if known and is_behind(library, known) and holds_states(connection, library_id, library.cases):
                continue
            held = library_of(connection, library_id)
            merged = merged_library(held, library, starts, relations, (played, source.games))
            update_library(connection, library_id, held, merged)
            added.cases += len(merged.cases) - len(held.cases)
            added.revised += sum(old != new for old, new in zip(held.cases, merged.cases, strict=False))
        games = merged_games(played, source.games, relations)
        update_games(connection, played, games)
        added.games += len(games) - len(played)
    return added
