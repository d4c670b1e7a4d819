// The body of every generated resource's constructor.

import { getVersion } from "@pulumi/kubernetes/utilities";
import * as pulumi from "@pulumi/pulumi";
import type { Kind, Options } from "./base";
import { deadlineKey, defaultDeadline } from "./data";
import { guard } from "./guard";
import { currentRun, urnOf } from "./run";

interface Prepared {
    token: string;
    props: pulumi.Inputs;
    opts: pulumi.CustomResourceOptions;
    /** To be called with the resource, once it exists. */
    constructed(resource: pulumi.Resource): void;
}

export function prepare({ apiVersion, kind, fields, formerVersions, patch }: Kind, name: string, args: object, options: Options): Prepared {
    const tokenOf = (version: string) => `kubernetes:${version}:${kind}${patch ? "Patch" : ""}`;
    const token = tokenOf(apiVersion);
    const props: pulumi.Inputs = Object.fromEntries(["apiVersion", "kind", "metadata", ...fields].map((field) => [field, undefined]));
    const { waitFor = [], waitForField = {}, deadline, beforeInstall, ...own } = options;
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
    const group = apiVersion.slice(0, apiVersion.indexOf("/"));
    opts.aliases = withFormerTypes(name, opts, formerVersions.map((version) => tokenOf(`${group}/${version}`)));
    const waits = [
        ...[waitFor].flat().map((condition) => `condition=${condition}`),
        ...Object.entries(waitForField).map(([path, value]) => `jsonpath={.${path.replace(/^\./, "")}}${value === "" ? "" : `=${value}`}`),
    ];
    if (waits.length > 0) {
        props.metadata = withDefault(props.metadata, ["annotations", "pulumi.com/waitFor"], JSON.stringify(waits));
        // The provider takes a timeout of zero for none.
        const limit = (deadline ?? currentRun().deadline ?? pulumi.runtime.getConfig(deadlineKey) ?? defaultDeadline).replace(/^0+[a-z]*$/, "1s");
        opts.customTimeouts = { create: limit, update: limit, ...opts.customTimeouts };
    }

    const resource = new Promise<pulumi.Resource>((resolve) => (constructed = resolve));
    const [guarded, answer] = guard({ token, name, props: { ...props }, resource, own: true }, opts, { deadline, beforeInstall });
    if (pulumi.runtime.isDryRun() && currentRun().link) {
        // The provider tries nothing that has an unknown input. An unknown in the metadata would hide the name from dependants.
        const { status } = props;
        props.status = answer.then(({ misjudged }) => (misjudged ? pulumi.unknown : status), () => undefined);
    }
    return { token, props, opts: guarded, constructed };
}

type Aliases = NonNullable<pulumi.ResourceOptions["aliases"]>;

/** Says that the resource is the same in every version of its kind, under each name that it has had. */
function withFormerTypes(name: string, { aliases = [], parent }: pulumi.ResourceOptions, types: string[]): Aliases {
    const retyped = (alias: pulumi.URN | pulumi.Alias, type: string) => (typeof alias === "string" || alias.type ? alias : { ...alias, type });
    return [...aliases, ...types.flatMap((type) => [parent ? { type } : urnOf(name, type), ...aliases.map((alias) => pulumi.output(alias).apply((known) => retyped(known, type)))])];
}

/** Sets the value at a path, unless the input has one there. It leaves the secrecy of all else as it is. */
function withDefault(input: unknown, [key, ...rest]: string[], value: string): unknown {
    if (key === undefined) {
        return input ?? value;
    }
    if (input instanceof Promise || pulumi.Output.isInstance(input)) {
        return pulumi.output(input).apply((known) => withDefault(known, [key, ...rest], value));
    }
    const fields = input as Record<string, unknown> | undefined;
    return { ...fields, [key]: withDefault(fields?.[key], rest, value) };
}
