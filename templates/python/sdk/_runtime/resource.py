"""The base of every generated kind."""

from __future__ import annotations

import asyncio
import copy
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NamedTuple, TypeVar, cast

import pulumi
import pulumi.runtime

from .. import _data
from . import values
from .guard import Subject, guard
from .link import Answer
from .run import current_run, kubernetes_version, urn_of
from .shapes import shape_of


class Kind(NamedTuple):
    """What a generated class says of itself."""

    api_version: str
    kind: str
    shape: str
    # The versions in which a stack may hold the resource.
    former_versions: Sequence[str]


_Self = TypeVar("_Self", bound="Resource")


class Resource(pulumi.CustomResource):
    _kind: ClassVar[Kind]
    _is_patch: ClassVar[bool] = False

    @classmethod
    def get(
        cls: type[_Self],
        resource_name: str,
        id: pulumi.Input[str],
        opts: pulumi.ResourceOptions | None = None,
    ) -> _Self:
        """Reads an object that exists.

        :param id: Its name, after its namespace and a slash if it has one.
        """
        resource = cls.__new__(cls)
        opts = pulumi.ResourceOptions.merge(opts, pulumi.ResourceOptions(id=id))
        resource._register(resource_name, {}, _with_version(opts))
        return resource

    def _token(self, version: str | None = None) -> str:
        group, _, own = self._kind.api_version.partition("/")
        suffix = "Patch" if self._is_patch else ""
        return f"kubernetes:{group}/{version or own}:{self._kind.kind}{suffix}"

    def _declare(self, arguments: Mapping[str, Any]) -> None:
        """Takes the arguments of a generated constructor by their names."""
        kind, name, opts = self._kind, arguments["resource_name"], _with_version(arguments["opts"])
        if opts.id is not None or opts.urn is not None:
            self._register(name, {}, opts)
            return
        who = f"{kind.kind} {json.dumps(name)}"
        fields = {f.name: arguments.get(f.name) for f in shape_of(kind.shape).fields}
        inputs = values.merge(
            values.encode_fields(fields, kind.shape, who),
            values.encode(dict(arguments["other_fields"] or {}), "", f"{who}.other_fields"),
        )
        if not self._is_patch:
            values.require(inputs, kind.shape, who)

        opts.aliases = _with_former_types(name, opts, map(self._token, kind.former_versions))
        if waits := _waits(arguments["wait_for"], arguments["wait_for_field"]):
            annotations = {"pulumi.com/waitFor": json.dumps(waits, separators=(",", ":"))}
            inputs = values.merge({"metadata": {"annotations": annotations}}, inputs)
            opts.custom_timeouts = opts.custom_timeouts or _timeouts(arguments["deadline"])
        props = {key: values.sendable(v) for key, v in cast("dict[str, object]", inputs).items()}
        props |= {"apiVersion": kind.api_version, "kind": kind.kind}

        subject = Subject(self, self._token(), name, dict(props), own=True)
        opts, answer = guard(subject, opts, arguments["deadline"], arguments["before_install"])
        if answer and pulumi.runtime.is_dry_run():
            props["status"] = asyncio.ensure_future(_unknown_if(answer, props.get("status")))
        self._register(name, props, opts)

    def _register(self, name: str, props: dict[str, object], opts: pulumi.ResourceOptions) -> None:
        wires = ["apiVersion", "kind", *(f.wire for f in shape_of(self._kind.shape).fields)]
        props = dict.fromkeys(wires) | props
        super().__init__(self._token(), name, props, opts)
        # Pulumi has made an attribute of each key, which could hide a method.
        readable = (key for key in props if key not in ("id", "urn"))
        self._raw: dict[str, pulumi.Output[Any]] = {key: vars(self).pop(key) for key in readable}

    def _read(self, wire: str) -> pulumi.Output[Any]:
        field = next((f for f in shape_of(self._kind.shape).fields if f.wire == wire), None)
        return self._raw[wire].apply(lambda v: values.decode(v, field.type if field else ""))

    def _reference(
        self, name_key: str, namespace_key: str, fixed: Mapping[str, str]
    ) -> pulumi.Output[Any]:
        """Is known as soon as the name is, whatever else in the metadata is not."""

        def make(metadata: object) -> object:
            if not isinstance(metadata, dict):
                return metadata
            identity = {name_key: metadata.get("name"), namespace_key: metadata.get("namespace")}
            return {**fixed, **{key: value for key, value in identity.items() if key and value}}

        return self._raw["metadata"].apply(make, run_with_unknowns=True)


def _with_version(given: pulumi.ResourceOptions | None) -> pulumi.ResourceOptions:
    opts = copy.copy(given) or pulumi.ResourceOptions()
    if not isinstance(opts, pulumi.ResourceOptions):
        raise TypeError("opts must be ResourceOptions; give a resource's fields by their names")
    opts.version = opts.version or kubernetes_version()
    return opts


def _with_former_types(
    name: str, opts: pulumi.ResourceOptions, types: map[str]
) -> list[pulumi.Input[str | pulumi.Alias]]:
    """Says that the resource is the same in every version of its kind, under each of its names."""
    aliases = list(opts.aliases or [])
    names = [a for a in aliases if isinstance(a, pulumi.Alias) and not isinstance(a.type_, str)]
    for type_ in types:
        aliases.append(urn_of(name, type_, opts.parent))
        for alias in map(copy.copy, names):
            alias.type_ = type_
            aliases.append(alias)
    return aliases


def _waits(
    conditions: str | Sequence[str] | None, fields: Mapping[str, str | int | bool] | None
) -> list[str]:
    listed = [conditions] if isinstance(conditions, str) else conditions or []
    waits = [f"condition={condition}" for condition in listed]
    for path, value in (fields or {}).items():
        text = value if isinstance(value, str) else json.dumps(value)
        waits.append(f"jsonpath={{.{path.removeprefix('.')}}}" + (f"={text}" if text else ""))
    return waits


def _timeouts(own: str | None) -> pulumi.CustomTimeouts:
    limit = current_run().deadline_or(own) or pulumi.runtime.get_config(_data.DEADLINE_KEY)
    # The provider takes a timeout of zero for none.
    limit = re.sub(r"^0+[a-z]*$", "1s", limit or _data.DEFAULT_DEADLINE)
    return pulumi.CustomTimeouts(create=limit, update=limit)


async def _unknown_if(answer: asyncio.Future[Answer], status: object) -> object:
    """The provider tries nothing that has an unknown input. An unknown in the metadata would
    hide the name from dependants."""
    await asyncio.wait([answer])
    return pulumi.UNKNOWN if not answer.exception() and answer.result().get("misjudged") else status
