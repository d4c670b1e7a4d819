"""This SDK's state for one run of one program."""

from __future__ import annotations

import asyncio
import functools
import importlib.metadata
import uuid
import weakref
from collections.abc import Awaitable, Mapping
from typing import Any

import pulumi
import pulumi.runtime
from pulumi.runtime.settings import get_monitor

from .. import _data
from .link import Link


async def settle(value: object) -> Any:
    """Waits for every output in a value, and returns it as the engine would get it."""
    return await pulumi.runtime.rpc.serialize_property(value, None, None)


@functools.cache
def kubernetes_version() -> str:
    """Returns that of the program's Kubernetes package, whose default provider is the SDK's too."""
    return importlib.metadata.version("pulumi_kubernetes")


def provider_of(resource: pulumi.Resource) -> pulumi.ProviderResource | None:
    """Returns a constructed resource's Kubernetes provider, or None for the default one."""
    return resource.get_provider("kubernetes::")


def urn_of(name: str, token: str, parent: pulumi.Resource | None) -> pulumi.Input[str]:
    """Is pulumi.create_urn without its dozen outputs, which would double the cost of a resource."""
    if parent and parent is not pulumi.runtime.get_root_resource():
        return parent.urn.apply(lambda urn: f"{'::'.join(urn.split('::')[:3])}${token}::{name}")
    return f"urn:pulumi:{pulumi.get_stack()}::{pulumi.get_project()}::{token}::{name}"


def _in_background(work: Awaitable[Any]) -> pulumi.Output[Any]:
    """Pulumi waits for an output before the program ends, and reports its error."""
    return pulumi.Output.from_input(work)


class Run:
    def __init__(self) -> None:
        self.package_ref = asyncio.ensure_future(
            pulumi.runtime.register_package(
                base_provider_name=_data.PLUGIN,
                base_provider_version=_data.PLUGIN_VERSION,
                base_provider_download_url=_data.PLUGIN_URL,
                package_name=_data.PACKAGE,
                package_version=_data.VERSION,
                base64_parameter=_data.PARAMETER,
            )
        )
        # The plugin's provider, if the program has declared one.
        self.provider: pulumi.ProviderResource | None = None
        # What set_deadline was last given.
        self.deadline: str | None = None
        self.installs = 0
        # These two are None under mocks, which have no plugin, and take no calls.
        self.link: Link | None = None
        self.hook: pulumi.ErrorHook | None = None
        self._clusters: list[pulumi.ProviderResource | None] = [None]
        self._edges: dict[str, pulumi.Output[Any]] = {}
        if hasattr(get_monitor(), "Call"):
            self._start()

    def _start(self) -> None:
        link = self.link = Link()

        async def connect() -> None:
            try:
                args = {"language": "python", "organization": pulumi.get_organization()}
                address = await settle(self.call("connect", args))
                await link.open(int(address["port"]), address["secret"])
            except Exception as error:
                link.end(str(error))
                raise

        async def on_error(args: pulumi.ErrorHookArgs) -> bool:
            subject = {"urn": args.urn, "token": args.type, "name": args.name}
            failure = {"operation": args.failed_operation, "errors": list(args.errors)}
            return (await link.ask({"op": "error", **subject, **failure})).get("retry", False)

        _in_background(connect())
        # The state keeps the name, so the hook also covers the delete of a resource that is no
        # longer declared. A component provider shares its engine with other copies of this SDK,
        # and a name can be taken only once.
        own_engine = pulumi.runtime.get_root_resource() is not None
        name = _data.HOOK_NAME if own_engine else f"{_data.HOOK_NAME}#{uuid.uuid4()}"
        self.hook = pulumi.ErrorHook(name, on_error)

    def call(self, method: str, args: Mapping[str, object]) -> pulumi.Output[Any]:
        """Calls a method of the plugin through the engine."""
        token = f"{_data.PACKAGE}:index:{method}"
        if self.provider:
            token = f"pulumi:providers:{_data.PACKAGE}/{method}"
            args = {**args, "__self__": self.provider}
        return pulumi.runtime.call(token, args, package_ref=self.package_ref)

    def deadline_or(self, own: object) -> str | None:
        """Returns the deadline in force as text, for the plugin to read or refuse."""
        return self.deadline if own is None else str(own)

    def cluster_of(self, resource: pulumi.Resource) -> int:
        """Numbers a resource's Kubernetes provider."""
        if provider_of(resource) not in self._clusters:
            self._clusters.append(provider_of(resource))
        return self._clusters.index(provider_of(resource))

    def edge(self, urns: str) -> pulumi.Output[Any]:
        """Returns an entry of depends_on that stands for the resources with the given URNs."""
        if urns not in self._edges:
            self._edges[urns] = self.call("dependOn", {"urns": urns}).apply(lambda _: None)
        return self._edges[urns]

    def add_install(
        self, resource: pulumi.Resource, own: bool, parts: object = None, sign: object = None
    ) -> None:
        """Announces an install of the operator.

        :param own: Says that the plugin constructs it.
        :param parts: Depends on what the SDK's resources are to follow.
        :param sign: Is unknown just in a preview in which the install changes.
        """
        link, number = self.link, self.installs
        self.installs += 1
        if not link:
            return
        link.tell(
            {
                "op": "install",
                "token": resource.pulumi_resource_type,
                "name": resource.pulumi_resource_name,
                "cluster": self.cluster_of(resource),
                "component": not isinstance(resource, pulumi.CustomResource),
                "own": own,
            }
        )

        async def report() -> None:
            end = {"op": "installed", "install": number, "urn": await settle(resource.urn)}
            if not own:
                found = await settle(self.call("expand", {"resources": parts, "sign": sign}))
                end |= {"parts": found.get("urns"), "changes": found.get("changes")}
            link.tell(end)

        _in_background(report())


# By monitor: each inline program has its own, as has each call of set_mocks.
_runs: weakref.WeakKeyDictionary[object, Run] = weakref.WeakKeyDictionary()


def current_run() -> Run:
    key = get_monitor() or Run
    if key not in _runs:
        _runs[key] = Run()
    return _runs[key]
