// The body of every generated resource's constructor.

import { getVersion } from "@pulumi/kubernetes/utilities";
import * as pulumi from "@pulumi/pulumi";
import type { Options } from "./base";
import { hasEngine } from "./engine";
import { Guard, waitForAnnotation } from "./guard";
import { layered, rework } from "./values";

interface Prepared {
    token: string;
    props: pulumi.Inputs;
    opts: pulumi.CustomResourceOptions;
    /** To be called with the resource, once it exists. */
    constructed(resource: pulumi.Resource): void;
}

export function prepare(apiVersion: string, kind: string, fields: string[], name: string, args: object, options: Options): Prepared {
    const token = `kubernetes:${apiVersion}:${kind}`;
    const props: pulumi.Inputs = Object.fromEntries(["apiVersion", "kind", "metadata", ...fields].map((field) => [field, undefined]));
    const { waitFor = [], deadline, beforeInstall, ...own } = options;
    const opts = { ...own, version: own.version ?? getVersion() };
    let constructed = (_: pulumi.Resource) => {};
    if (opts.id || opts.urn) {
        return { token, props, opts, constructed };
    }

    Object.assign(props, args, { apiVersion, kind });
    const lost = ["id", "urn"].find((field) => props[field] !== undefined);
    if (lost) {
        throw new Error(`${kind} ${JSON.stringify(name)}: Pulumi's Node.js SDK cannot send a top-level field named ${lost}`);
    }
    const guard = new Guard(token, name, new Promise((resolve) => (constructed = resolve)), { deadline, beforeInstall });
    if (pulumi.runtime.isDryRun() && hasEngine()) {
        // The provider would try the resource on today's CRD and webhook, which a changing install is about to replace, but
        // skips that if any input is unknown. An unknown in the metadata would hide the name from dependants.
        const { status } = props;
        props.status = guard.installChanges().then((changes) => (changes ? pulumi.unknown : status));
    }
    return { token, props, opts: guard.options(withConditions(props, opts, [waitFor].flat(), guard.deadlineMs), props, false), constructed };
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
