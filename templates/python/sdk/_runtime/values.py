"""Carries values between the SDK's types and the engine."""

from __future__ import annotations

import asyncio
import importlib
import inspect
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pulumi

from .run import settle
from .shapes import is_shape, item_of, shape_of


class _Null:
    # Each SDK has its own copy of this class, and takes the others' nulls by this mark.
    is_crd2sdk_null = True

    def __repr__(self) -> str:
        return "NULL"


# Any, so that it fits every field.
NULL: Any = _Null()
"""An explicit null. None, by contrast, is left out."""

_MAX_EXACT = 2**53


def encode(value: object, type_: str, path: str) -> object:
    """Returns a copy of a value, with the fields of its type under their names on the wire."""
    if isinstance(value, (str, float)) or value is None:
        return value
    if hasattr(type(value), "is_crd2sdk_null"):
        return NULL
    if isinstance(value, int):
        if abs(value) > _MAX_EXACT:
            raise ValueError(
                f"{path}: the integer is beyond ±2^53, and Pulumi would round it; "
                "give it as text if the field takes that"
            )
        return value
    if isinstance(value, pulumi.Output) or inspect.isawaitable(value):
        return pulumi.Output.from_input(value).apply(lambda known: encode(known, type_, path))
    if isinstance(value, Sequence) and not isinstance(value, (bytes, bytearray)):
        items = (item for item in value if item is not None)
        return [encode(item, item_of(type_), f"{path}[{i}]") for i, item in enumerate(items)]
    if is_shape(type_) and (isinstance(value, Mapping) or hasattr(value, "__dict__")):
        return encode_fields(value, type_, path)
    if isinstance(value, Mapping):
        entries = _entries(value)
        return {k: encode(entry, item_of(type_), f"{path}[{k!r}]") for k, entry in entries}
    return value


def _entries(value: object) -> Iterator[tuple[str, object]]:
    # An output class is a dict whose fields may hide a dict's methods.
    if isinstance(value, dict):
        entries = dict.items(value)
    else:
        entries = dict(value if isinstance(value, Mapping) else vars(value)).items()
    return ((key, entry) for key, entry in entries if entry is not None)


def encode_fields(value: object, type_: str, path: str) -> dict[str, object]:
    """Is encode for a dict or an Args class."""
    shape, encoded = shape_of(type_), {}
    for key, entry in _entries(value):
        field = shape.by_key.get(key)
        if field:
            encoded[field.wire] = encode(entry, field.type, f"{path}.{field.name}")
        elif shape.open:
            encoded[key] = encode(entry, "", f"{path}.{key}")
        else:
            import difflib  # Only a mistake pays for it.

            close = difflib.get_close_matches(str(key), [f.name for f in shape.fields], 1)
            advice = f"; did you mean {close[0]!r}?" if close else ""
            raise TypeError(f"{path} has no field {key!r}{advice}")
    return encoded


def missing(encoded: object, type_: str, path: str = "") -> Iterator[str]:
    """Yields the path of each required field that is not set. It cannot see into outputs."""
    if isinstance(encoded, list):
        for i, item in enumerate(encoded):
            yield from missing(item, item_of(type_), f"{path}[{i}]")
    elif isinstance(encoded, dict) and is_shape(type_) and not type_.endswith("?"):
        for field in shape_of(type_).fields:
            inner = f"{path}.{field.name}".lstrip(".")
            if field.wire in encoded:
                yield from missing(encoded[field.wire], field.type, inner)
            elif field.required:
                yield inner
    elif isinstance(encoded, dict) and item_of(type_):
        for key, entry in encoded.items():
            yield from missing(entry, item_of(type_), f"{path}[{key!r}]")


def require(encoded: object, type_: str, who: str) -> None:
    paths = sorted(missing(encoded, type_))
    if paths:
        noun = "field" if len(paths) == 1 else "fields"
        raise TypeError(f"{who}: missing required {noun} {', '.join(paths)}")


def merge(base: object, over: object) -> object:
    """Lays one encoded value over another. Objects merge key by key, and anything else replaces."""
    if isinstance(base, dict) and isinstance(over, dict):
        return base | {key: merge(base.get(key), entry) for key, entry in over.items()}
    if isinstance(over, pulumi.Output) and isinstance(base, (dict, pulumi.Output)):
        return over.apply(lambda known: merge(base, known))
    if isinstance(base, pulumi.Output) and isinstance(over, dict):
        return base.apply(lambda known: merge(known, over))
    return base if over is None else over


def sendable(encoded: object) -> object:
    """Returns what Pulumi sends as an encoded value."""
    if isinstance(encoded, pulumi.Output):
        return encoded.apply(sendable)
    if not isinstance(encoded, (dict, list)):
        return None if encoded is NULL else encoded
    entries = encoded if isinstance(encoded, list) else encoded.values()
    if any(isinstance(entry, pulumi.Output) for entry in entries):
        return asyncio.ensure_future(_without_unset(encoded))
    if isinstance(encoded, list):
        return [sendable(item) for item in encoded]
    return {key: sendable(entry) for key, entry in encoded.items()}


async def _without_unset(encoded: dict[str, object] | list[object]) -> object:
    """Leaves out the outputs that resolve to None, which Pulumi would send as nulls."""

    async def is_unset(entry: object) -> bool:
        if not isinstance(entry, pulumi.Output):
            return False
        return await settle(pulumi.Output.unsecret(entry.apply(lambda v: v is None))) is True

    if isinstance(encoded, list):
        return [sendable(item) for item in encoded if not await is_unset(item)]
    return {key: sendable(entry) for key, entry in encoded.items() if not await is_unset(entry)}


def decode(value: object, type_: str) -> object:
    """Returns a value of the cluster as the SDK's output classes."""
    if type_ == "int" and isinstance(value, float):
        return int(value)
    if isinstance(value, list):
        return [decode(item, item_of(type_)) for item in value]
    if not isinstance(value, dict):
        return value
    if not is_shape(type_):
        return {key: decode(entry, item_of(type_)) for key, entry in value.items()}
    shape = shape_of(type_)
    cls = getattr(importlib.import_module(shape.module), shape.name)
    # Its constructor would demand fields that the cluster may not have written yet.
    decoded = cls.__new__(cls)
    for key, entry in value.items():
        field = shape.by_key.get(key)
        if field and field.wire == key:
            pulumi.set(decoded, field.name, decode(entry, field.type))
        elif not field:
            pulumi.set(decoded, key, entry)
    return decoded
