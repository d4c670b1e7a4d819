"""The bases of an SDK's components, which the plugin constructs, and of its provider."""

from __future__ import annotations

import copy
import importlib
import json
from collections.abc import Mapping
from typing import Any

import pulumi

from .. import _data
from . import values
from .run import current_run, kubernetes_version
from .shapes import shape_of


class Component(pulumi.ComponentResource):
    def _declare(self, token: str, shape: str, arguments: Mapping[str, Any]) -> None:
        """Takes the arguments of a generated constructor by their names."""
        run, name = current_run(), arguments["resource_name"]
        who = f"{token.rpartition(':')[2]} {json.dumps(name)}"
        fields = {f.name: arguments[f.name] for f in shape_of(shape).fields}
        given = values.encode_fields(fields, shape, who)
        options = given.pop("helmOptions", {})
        # Untyped values may hold what the typed ones lack.
        if isinstance(options, dict) and not options.keys() & {"values", "valueYamlFiles"}:
            values.require(given, shape, who)

        props = {
            "values": values.sendable(given),
            "helmOptions": values.sendable(options or None),
            "deadline": run.deadline_or(arguments["deadline"]),
            "status": None,
        }
        if run.link:
            props["crd2sdk"] = {
                "assets": importlib.import_module(".._assets", __package__).ASSETS,
                "language": "python",
                "kubernetesVersion": kubernetes_version(),
            }
        opts = _with_provider(arguments["opts"], run.provider)
        super().__init__(token, name, props, opts, remote=True, package_ref=run.package_ref)
        self._raw: dict[str, pulumi.Output[Any]] = {key: vars(self).pop(key) for key in props}
        run.add_install(self, own=True)

    def _read(self, wire: str, type_: str) -> pulumi.Output[Any]:
        return self._raw[wire].apply(lambda value: values.decode(value, type_))


def _with_provider(
    given: pulumi.ResourceOptions | None, plugin: pulumi.ProviderResource | None
) -> pulumi.ResourceOptions | None:
    if not plugin:
        return given
    opts = copy.copy(given) or pulumi.ResourceOptions()
    named = opts.providers or []
    providers = [*(named.values() if isinstance(named, Mapping) else named), opts.provider]
    opts.provider, opts.providers = plugin, [p for p in providers if p and p is not plugin]
    return opts


class Provider(pulumi.ProviderResource):
    """The provider of the plugin that serves this SDK.

    A stack needs one only if it has default providers disabled. Declare it before the SDK's
    resources, which all use it. It has no configuration: the cluster is the Kubernetes provider's.
    """

    def __init__(self, resource_name: str, opts: pulumi.ResourceOptions | None = None) -> None:
        run = current_run()
        super().__init__(_data.PACKAGE, resource_name, {}, opts, package_ref=run.package_ref)
        run.provider = run.provider or self
