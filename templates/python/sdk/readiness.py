"""Tunes how this SDK's resources wait for their operator.

None of it is needed by default: every resource follows the SDK's own install, and repeats its
request for up to ten minutes while the CRD, a webhook or its CA is not ready.
"""

from __future__ import annotations

import pulumi

from ._runtime.guard import Subject, guard, is_guarded, outputs_in
from ._runtime.run import current_run
from ._runtime.values import NULL

__all__ = ["NULL", "gate", "installed_by", "set_deadline"]


def set_deadline(deadline: str) -> None:
    """Sets the deadline, such as "15m", of this SDK's later resources, and of its deletes.

    It overrides the stack configuration crd2sdk:deadline, which holds for all generated SDKs.
    """
    run = current_run()
    run.deadline = str(deadline)
    if run.link:
        run.link.tell({"op": "deadline", "deadline": run.deadline})


def installed_by(*installs: pulumi.Resource) -> None:
    """Names resources that install the operator in place of this SDK's component.

    Each may be a ConfigFile, a Chart or a Release. This SDK's resources on the same provider are
    then created after them, and deleted before them.
    """
    for install in installs:
        if not isinstance(install, pulumi.Resource):
            raise TypeError("readiness.installed_by needs a resource")
        parts: list[object] = [install.urn]
        # The older ConfigFile, Chart and Directory declare their children late, and list them.
        late = getattr(install, "resources", None)
        if hasattr(install, "get_resource") and isinstance(late, pulumi.Output):
            parts.insert(0, late.apply(lambda children: [c.urn for c in children.values()]))
        is_release = install.pulumi_resource_type == "kubernetes:helm.sh/v3:Release"
        sign = getattr(install, "status", None) if is_release else None
        current_run().add_install(install, own=False, parts=parts, sign=sign)


def gate(
    opts: pulumi.ResourceOptions | None = None,
    *,
    deadline: str | None = None,
    before_install: bool = False,
) -> pulumi.ResourceOptions:
    """Returns options that make a resource from another package wait for this SDK's operator.

    That may be an Ingress behind the operator's webhook, a CustomResource, or another SDK's
    component with all its children.
    """

    def attach(
        args: pulumi.ResourceTransformationArgs,
    ) -> pulumi.ResourceTransformationResult | None:
        is_custom = isinstance(args.resource, pulumi.CustomResource)
        if is_guarded(args.opts) or (is_custom and not args.type_.startswith("kubernetes:")):
            return None
        pending = {"outputs": list(outputs_in(args.props))}
        subject = Subject(args.resource, args.type_, args.name, pending, own=False)
        guarded, _ = guard(subject, args.opts, deadline, before_install)
        return pulumi.ResourceTransformationResult(args.props, guarded)

    return pulumi.ResourceOptions.merge(opts, pulumi.ResourceOptions(transformations=[attach]))
