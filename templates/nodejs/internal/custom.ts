// The body of every generated resource class.

import { getVersion } from "@pulumi/kubernetes/utilities";
import * as pulumi from "@pulumi/pulumi";
import { hasEngine } from "./engine";
import { Guard, Settings, waitForAnnotation } from "./guard";
import type * as kubernetes from "./kubernetes";
import { layered, rework } from "./values";

export { hasType } from "./base";

/** The options of a generated resource. */
export interface Options extends pulumi.CustomResourceOptions, Settings {
    /**
     * Conditions of the status that must hold before the resource counts as created or updated, so that its
     * dependants see that status. Each is a type, such as "Ready", or "Type=False".
     */
    waitFor?: string | string[];
}

/** A top-level field, read back. As in the Kubernetes SDK, its type takes it to be there. */
export type Field<State, Name extends keyof State> = pulumi.Output<NonNullable<State[Name]>>;

export abstract class Resource<APIVersion extends string, Kind extends string> extends pulumi.CustomResource {
    declare readonly apiVersion: pulumi.Output<APIVersion>;
    declare readonly kind: pulumi.Output<Kind>;
    /** Standard object metadata. */
    declare readonly metadata: pulumi.Output<kubernetes.types.output.meta.v1.ObjectMeta>;

    /** @param fields are the other top-level fields to read back. */
    protected constructor(apiVersion: APIVersion, kind: Kind, fields: string[], name: string, args: object = {}, options: Options = {}) {
        const token = `kubernetes:${apiVersion}:${kind}`;
        const props: pulumi.Inputs = Object.fromEntries(["apiVersion", "kind", "metadata", ...fields].map((field) => [field, undefined]));
        const { waitFor = [], deadline, beforeInstall, ...own } = options;
        let opts: pulumi.CustomResourceOptions = { ...own, version: own.version ?? getVersion() };
        let constructed = (_: pulumi.Resource) => {};
        if (!opts.id && !opts.urn) {
            Object.assign(props, args, { apiVersion, kind });
            const lost = ["id", "urn"].find((field) => props[field] !== undefined);
            if (lost) {
                throw new Error(`${kind} ${JSON.stringify(name)}: Pulumi's Node.js SDK cannot send a top-level field named ${lost}`);
            }
            const guard = new Guard(token, name, new Promise((resolve) => (constructed = resolve)), { deadline, beforeInstall });
            opts = guard.options(withConditions(props, opts, [waitFor].flat(), guard.deadlineMs), props, false);
            if (pulumi.runtime.isDryRun() && hasEngine()) {
                // The provider would try the resource on today's CRD and webhook, which a changing install is about to replace, but
                // skips that if any input is unknown. An unknown in the metadata would hide the name from dependants.
                const { status } = props;
                props.status = guard.installChanges().then((changes) => (changes ? pulumi.unknown : status));
            }
        }
        super(token, name, props, opts);
        constructed(this);
    }
}

/** Adds the annotation that has the provider wait for conditions, and returns options that give it time. The caller's own win. */
function withConditions(props: pulumi.Inputs, opts: pulumi.CustomResourceOptions, conditions: string[], deadlineMs: number): pulumi.CustomResourceOptions {
    if (conditions.length === 0) {
        return opts;
    }
    const waits = JSON.stringify(conditions.map((condition) => `condition=${condition}`));
    props.metadata = rework(props.metadata, (own) => layered({ annotations: { [waitForAnnotation]: waits } }, own));
    const limit = `${Math.max(deadlineMs, 1000) / 1000}s`;
    return { ...opts, customTimeouts: { create: limit, update: limit, ...opts.customTimeouts } };
}

/** Returns a reference that is known as soon as the name is, whatever else in the metadata is not. */
export function reference<T>(resource: Resource<string, string>, make: (name: string, namespace: string) => T): pulumi.Output<T> {
    return pulumi.all([resource.metadata.name, resource.metadata.namespace]).apply(([name, namespace]) => make(name, namespace));
}
