// Tunes how this SDK's resources wait for their operator. None of it is needed by default: every resource follows
// the SDK's own install, and repeats its request for up to ten minutes while the CRD, a webhook or its CA is not ready.

import * as pulumi from "@pulumi/pulumi";
import { hasType } from "./internal/base";
import { parseDuration } from "./internal/duration";
import { Install } from "./internal/edge";
import { valueOf } from "./internal/engine";
import { Guard, Settings } from "./internal/guard";
import { currentRun } from "./internal/run";

export type { Options } from "./internal/base";
export type { Settings };

type AnyOptions = pulumi.CustomResourceOptions & pulumi.ComponentResourceOptions;

/**
 * Sets the deadline, such as "15m", of this SDK's resources declared after the call, and of its deletes. It overrides
 * the stack configuration crd2sdk:deadline, which holds for all generated SDKs.
 */
export function setDeadline(deadline: string): void {
    currentRun().deadlineMs = parseDuration(deadline, "readiness.setDeadline");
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
        const parts = "getResource" in install && pulumi.Output.isInstance<Record<string, unknown>>(resources)
            ? valueOf(resources).then((children) => [install, ...Object.values(children ?? {}).filter(pulumi.Resource.isInstance)])
            : Promise.resolve([install]);
        const signs = hasType(install, "kubernetes:helm.sh/v3:Release") && pulumi.Output.isInstance(status) ? [status] : [];
        currentRun().installs.push(new Install(install, parts, signs));
    }
}

/**
 * Returns options that make a resource from another package wait for this SDK's operator as a generated one does: an
 * Ingress behind the operator's webhook, a CustomResource, or another SDK's component with all its children.
 */
export function gate({ deadline, beforeInstall, ...own }: AnyOptions & Settings = {}): AnyOptions {
    const attach: pulumi.ResourceTransformation = ({ resource, type, name, props, opts }) => {
        // This runs inside the constructor, before isInstance can tell a component.
        if (Guard.guards(opts) || !("registerOutputs" in resource || type.startsWith("kubernetes:"))) {
            return undefined;
        }
        const guard = new Guard(type, name, Promise.resolve(resource), { deadline, beforeInstall });
        return { props, opts: guard.options(opts, props, true) };
    };
    return { ...own, transformations: [...(own.transformations ?? []), attach] };
}
