"""Reads the SDK's table of object types, which is far quicker to load than their classes.

A type is spelled as text: "" for any, "int", or a shape such as "acme_v1.OrderSpec". A "[" in
front makes it a list, and a "{" a map. A "?" behind a shape says that no field is required there.
"""

from __future__ import annotations

import functools
import importlib
from typing import NamedTuple

_SDK = __name__.rsplit(".", 2)[0]


class Field(NamedTuple):
    name: str
    wire: str
    type: str
    required: bool


class Shape(NamedTuple):
    fields: list[Field]
    # Has each field under its Python name and under its name on the wire.
    by_key: dict[str, Field]
    # Says that it takes other keys beside its fields.
    open: bool
    # The module and the name of the class that it is read back as.
    module: str
    name: str


@functools.cache
def shape_of(spelling: str) -> Shape:
    namespace, _, name = spelling.rstrip("?").partition(".")
    table = importlib.import_module(f"{_SDK}._shapes.{namespace}")
    is_open, *rows = table.SHAPES[name]
    fields = [Field(*row) for row in rows]
    by_key = {f.wire: f for f in fields} | {f.name: f for f in fields}
    return Shape(fields, by_key, is_open, table.OUTPUTS.format(sdk=_SDK), name)


def is_shape(spelling: str) -> bool:
    return "." in spelling and spelling[0] not in "[{"


def item_of(spelling: str) -> str:
    """Returns the type of what a list or a map holds."""
    return spelling[1:] if spelling[:1] in ("[", "{") else ""
