"""Puts the edge, the gate and the queue on one resource, by asking the plugin first."""

from __future__ import annotations

import asyncio
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pulumi

from .link import Answer, Link
from .run import Run, current_run, provider_of, settle, urn_of


class Subject(NamedTuple):
    """A resource that is being constructed."""

    resource: pulumi.Resource
    token: str
    name: str
    inputs: Mapping[str, object]
    # Says that it is one of this SDK's kinds.
    own: bool


def is_guarded(opts: pulumi.ResourceOptions) -> bool:
    return opts.hooks is not None and current_run().hook in (opts.hooks.on_error or [])


def outputs_in(value: object) -> Iterator[pulumi.Output[Any]]:
    """Yields the outputs among the arguments of another package's resource."""
    if isinstance(value, pulumi.Output):
        yield value
    elif isinstance(value, Mapping):
        yield from outputs_in([value[key] for key in value])
    elif isinstance(value, (list, tuple)):
        for item in value:
            yield from outputs_in(item)
    elif hasattr(value, "__dict__") and type(value).__name__.endswith("Args"):
        yield from outputs_in(vars(value))


def guard(
    subject: Subject, opts: pulumi.ResourceOptions, deadline: str | None, before_install: bool
) -> tuple[pulumi.ResourceOptions, asyncio.Future[Answer] | None]:
    """Returns the caller's options with ours added, and the plugin's answer, if there is one."""
    run = current_run()
    if not run.link or not run.hook:
        return opts, None
    settings = {
        "deadline": run.deadline_or(deadline),
        "beforeInstall": before_install,
        "earlier": run.installs,
    }
    answer = asyncio.ensure_future(_await_turn(run, run.link, subject, opts, settings))

    async def edge() -> Any:
        urns = (await answer).get("edge")
        return run.edge(urns) if urns else None

    ours = pulumi.ResourceOptions(
        depends_on=[asyncio.ensure_future(edge())],
        hooks=pulumi.ResourceHookBinding(on_error=[run.hook]),
    )
    return pulumi.ResourceOptions.merge(opts, ours), answer


async def _await_turn(
    run: Run,
    link: Link,
    subject: Subject,
    opts: pulumi.ResourceOptions,
    settings: Mapping[str, object],
) -> Answer:
    resource, provider = subject.resource, provider_of(subject.resource)
    question = {
        "op": "guard",
        "token": subject.token,
        "name": subject.name,
        "own": subject.own,
        "component": not isinstance(resource, pulumi.CustomResource),
        "urn": await settle(urn_of(subject.name, subject.token, opts.parent)),
        "cluster": run.cluster_of(resource),
        "provider": await settle(provider.urn) if provider else None,
        "version": opts.version,
        "downloadURL": opts.plugin_download_url,
        **settings,
    }
    if not question["component"]:
        # A turn that was taken before these have resolved could be the very one that they wait for.
        question["unqueued"] = not await _await_dependencies(run, opts)
        await settle(opts.deleted_with and opts.deleted_with.urn)
        question["inputs"] = await settle(subject.inputs)
    answer = await link.ask(question)
    if "error" in answer:
        raise pulumi.RunError(answer["error"])

    def give_back(registered: asyncio.Future[str | None]) -> None:
        if not registered.cancelled() and not registered.exception():
            link.tell({"op": "done", "urn": question["urn"]})

    # Not an apply: each output that ends has Pulumi look at all that are pending.
    asyncio.ensure_future(resource.urn.future()).add_done_callback(give_back)
    return answer


async def _types_of(resource: pulumi.Resource | None) -> str:
    """Pulumi does not name a resource's ancestors, but its URN has their types."""
    urn = await settle(resource.urn) if resource else None
    return "".join(str(urn).split("::")[2:3])


async def _await_dependencies(run: Run, opts: pulumi.ResourceOptions) -> bool:
    """Waits for the resources of depends_on, but not for a component that may enclose this one.
    Says whether that was all of them."""
    waited_for_all = True

    def listed(found: object) -> Sequence[object]:
        return found if isinstance(found, Sequence) else [] if found is None else [found]

    async def urns(found: object) -> list[pulumi.Output[str]]:
        nonlocal waited_for_all
        others = []
        for other in listed(found):
            if other is opts.parent or not isinstance(other, pulumi.Resource):
                continue
            if isinstance(other, pulumi.ComponentResource) and (
                await _types_of(opts.parent)
            ).startswith(await _types_of(other) + "$"):
                waited_for_all = False
            else:
                others.append(other.urn)
        return others

    if all(isinstance(r, pulumi.CustomResource) for r in listed(opts.depends_on)):
        await settle(await urns(opts.depends_on))
    else:
        # Only a request to the engine waits for the children of a component.
        given: Any = pulumi.Output.from_input(opts.depends_on)
        await settle(run.call("expand", {"resources": given.apply(urns)}))
    return waited_for_all
