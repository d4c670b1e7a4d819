// Tunes how this SDK's resources wait for their operator. None of it is needed by default: every resource follows
// the SDK's own install, and repeats its request for up to ten minutes while the CRD, a webhook or its CA is not ready.

import * as pulumi from "@pulumi/pulumi";
import { hasType, Settings } from "./internal/base";
import { guard, isGuarded } from "./internal/guard";
import { currentRun } from "./internal/run";

export type { Options, Settings } from "./internal/base";

type AnyOptions = pulumi.CustomResourceOptions & pulumi.ComponentResourceOptions;

/**
 * Sets the deadline, such as "15m", of this SDK's resources declared after the call, and of its deletes. It overrides
 * the stack configuration crd2sdk:deadline, which holds for all generated SDKs.
 */
export function setDeadline(deadline: string): void {
    const run = currentRun();
    run.deadline = deadline;
    run.link?.tell({ op: "deadline", deadline });
}

/**
 * Names resources that install the operator in place of this SDK's component: a ConfigFile, a Chart, a Release.
 * This SDK's resources on the same provider are then created after them, and deleted before them.
 */
export function installedBy(...installs: pulumi.Resource[]): void {
    for (const install of installs) {
        if (!pulumi.Resource.isInstance(install)) {
            throw new Error("readiness.installedBy needs a resource");
        }
        // The older ConfigFile, Chart and Directory declare their children late, and list them in resources.
        const { resources, status } = install as { resources?: unknown; status?: unknown };
        const late = "getResource" in install && pulumi.Output.isInstance<Record<string, pulumi.Resource>>(resources)
            ? resources.apply((children) => Object.values(children).map((child) => child.urn))
            : [];
        currentRun().addInstall(install, false, [late, install.urn], hasType(install, "kubernetes:helm.sh/v3:Release") ? status : undefined);
    }
}

/**
 * Returns options that make a resource from another package wait for this SDK's operator as a generated one does: an
 * Ingress behind the operator's webhook, a CustomResource, or another SDK's component with all its children.
 */
export function gate({ deadline, beforeInstall, ...own }: AnyOptions & Settings = {}): AnyOptions {
    const attach: pulumi.ResourceTransformation = ({ resource, type, name, props, opts }) => {
        // This runs inside the constructor, before isInstance can tell a component.
        if (isGuarded(opts) || !("registerOutputs" in resource || type.startsWith("kubernetes:"))) {
            return undefined;
        }
        const [guarded] = guard({ token: type, name, props, resource: Promise.resolve(resource), own: false }, opts, { deadline, beforeInstall });
        return { props, opts: guarded };
    };
    return { ...own, transformations: [...(own.transformations ?? []), attach] };
}
