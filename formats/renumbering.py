"""Changes the ids of unit types, abilities, upgrades, buffs and effects wherever a message of the API has them."""

import functools
from collections.abc import Mapping, MutableSequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

from ..gamedata.patch import IdMoves

M = TypeVar("M", bound=Message)

FIELDS = {
    "units": (
        "unit_type",
        "unit_type_id",
        "unit_id",
        "leader_unit_type",
        "unit_alias",
        "tech_alias",
        "tech_requirement",
    ),
    "abilities": ("ability_id", "remaps_to_ability_id"),
    "upgrades": ("upgrade_id", "upgrade_ids"),
    "buffs": ("buff_id", "buff_ids", "buffs"),
    "effects": ("effect_id", "effects"),
}
TABLE_OF_FIELD = {field: table for table, fields in FIELDS.items() for field in fields}


class _IdField(NamedTuple):
    name: str
    table: str | None
    """None for a message that has ids further down."""
    is_list: bool
    is_layer: bool


def renumber(message: M, moves: IdMoves) -> M:
    """Changes the message, and returns it."""
    for name, table, is_list, is_layer in _id_fields(message.DESCRIPTOR):
        if not is_list and not message.HasField(name):
            continue
        value = getattr(message, name)
        if table is None:
            for part in value[:] if is_list else (value,):
                renumber(part, moves)
        elif is_layer:
            _renumber_layer(value, moves[table])
        elif is_list:
            if value:
                value[:] = [moves[table].get(each, each) for each in value]
        elif value in moves[table]:
            setattr(message, name, moves[table][value])
    return message


def undone(moves: IdMoves) -> IdMoves:
    return {table: {new: old for old, new in moved.items()} for table, moved in moves.items()}


@functools.cache
def _id_fields(kind: Any) -> tuple[_IdField, ...]:
    """Of the message that has this descriptor."""
    found, empty = [], GetMessageClass(kind)()
    for field in kind.fields:
        inner, is_list = field.message_type, isinstance(getattr(empty, field.name), MutableSequence)
        is_layer = inner is not None and inner.name == "ImageData"
        if field.name in TABLE_OF_FIELD and (is_layer or field.type in (field.TYPE_INT32, field.TYPE_UINT32)):
            found.append(_IdField(field.name, TABLE_OF_FIELD[field.name], is_list, is_layer))
        elif inner is not None and (inner is kind or _id_fields(inner)):
            found.append(_IdField(field.name, None, is_list, False))
    return tuple(found)


def _renumber_layer(image: Any, moved: Mapping[int, int]) -> None:
    cells = np.frombuffer(image.data, f"<u{image.bits_per_pixel // 8}")
    ids, places = np.unique(cells, return_inverse=True)
    image.data = np.array([moved.get(each, each) for each in ids.tolist()], cells.dtype)[places].tobytes()
