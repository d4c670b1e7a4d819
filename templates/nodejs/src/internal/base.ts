// The bases of the generated classes. Their bodies load when the first resource is made, so that an import is quick.

import * as pulumi from "@pulumi/pulumi";
import type { Settings } from "./guard";
import type { Installed } from "./install";
import type * as kubernetes from "./kubernetes";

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
        const { prepare }: typeof import("./custom") = require("./custom");
        const { token, props, opts, constructed } = prepare(apiVersion, kind, fields, name, args, options);
        super(token, name, props, opts);
        constructed(this);
    }
}

/** Returns a reference that is known as soon as the name is, whatever else in the metadata is not. */
export function reference<T>(resource: Resource<string, string>, make: (name: string, namespace: string) => T): pulumi.Output<T> {
    return pulumi.all([resource.metadata.name, resource.metadata.namespace]).apply(([name, namespace]) => make(name, namespace));
}

export interface CRDsArgs {
    /** Deletes the CRDs when the component is destroyed, and with them every object of their kinds. By default they stay. */
    deleteCrds?: boolean;
}

type Body = typeof import("./install");

const declaredChildren = new WeakMap<pulumi.Resource, Promise<unknown>>();

export abstract class Component extends pulumi.ComponentResource {
    protected constructor(token: string, name: string, opts: pulumi.ComponentResourceOptions | undefined, fill: (body: Body, self: Component) => Installed) {
        super(token, name, {}, opts);
        const { children, outputs } = fill(require("./install"), this);
        declaredChildren.set(this, children);
        Object.assign(this, outputs);
        this.registerOutputs(outputs);
    }

    /** Pulumi waits for this before it lists the children that a dependency on the component stands for. */
    protected override async initialize(): Promise<void> {
        await Promise.resolve(); // It is called before the constructor above goes on.
        await declaredChildren.get(this);
    }
}

/** Tells a resource by its type token, so that it works across copies of an SDK. */
export function hasType(value: unknown, token: string): boolean {
    return pulumi.Resource.isInstance(value) && pulumi.resourceType(value) === token;
}

/**
 * Sets fields past the compiler: one that the types lack, or a `null`. Spread the result into an object, at any depth.
 *
 * ```ts
 * spec: { secretName: "web-tls", ...otherFields({ addedInTheNextRelease: true }) }
 * ```
 */
export function otherFields(fields: Record<string, unknown>): {} {
    return fields;
}
