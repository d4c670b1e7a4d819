// The bases of the generated classes. Their bodies load when the first resource is made, so that an import is quick.

import * as pulumi from "@pulumi/pulumi";
import type * as kubernetes from "./kubernetes";

/** How a resource waits for its operator. */
export interface Settings {
    /** Bounds the wait for the operator, and for each `waitFor`: a duration such as "90s" or "15m". "0" allows no retry. */
    deadline?: string;
    /** For a resource that the install itself depends on. It does not wait for the install. */
    beforeInstall?: boolean;
}

/** The options of a generated resource. */
export interface Options extends pulumi.CustomResourceOptions, Settings {
    /**
     * Conditions of the status that must hold before the resource counts as created or updated, so that its
     * dependants see that status. Each is a type, such as "Ready", or "Type=False".
     */
    waitFor?: string | string[];
    /** Fields to wait for likewise, such as `{ "status.phase": "Running" }`. The value "" stands for any. */
    waitForField?: Record<string, string | number | boolean>;
}

/** The options of a generated component. Its deadline bounds the wait for other operators that the chart needs. */
export interface ComponentOptions extends pulumi.ComponentResourceOptions, Pick<Settings, "deadline"> {}

/** A top-level field, read back. As in the Kubernetes SDK, its type takes it to be there. */
export type Field<State, Name extends keyof State> = pulumi.Output<NonNullable<State[Name]>>;

/** Arguments in which no field is required, at any depth. */
export type Partly<T> = T extends pulumi.OutputInstance<unknown> | Promise<unknown> ? T
    : T extends (infer Item)[] ? Partly<Item>[]
    : T extends object ? { [Name in keyof T]?: Partly<T[Name]> }
    : T;

/** What a generated class says of itself. */
export interface Kind {
    apiVersion: string;
    kind: string;
    /** The other top-level fields to read back. */
    fields: string[];
    /** The versions in which a stack may hold the resource. */
    formerVersions: string[];
    patch?: boolean;
}

const runtime = (): typeof import("./run") => require("./run");

export abstract class Resource<APIVersion extends string, KindName extends string> extends pulumi.CustomResource {
    declare readonly apiVersion: pulumi.Output<APIVersion>;
    declare readonly kind: pulumi.Output<KindName>;
    /** Standard object metadata. */
    declare readonly metadata: pulumi.Output<kubernetes.types.output.meta.v1.ObjectMeta>;

    protected constructor(kind: Kind, name: string, args: object = {}, options: Options = {}) {
        const { prepare }: typeof import("./custom") = require("./custom");
        const { token, props, opts, constructed } = prepare(kind, name, args, options);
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
    /** CRDs to leave alone, by name or by a pattern such as `*.gateway.networking.k8s.io`. */
    excludeCrds?: pulumi.Input<pulumi.Input<string>[]>;
    /** CRDs to write even if the cluster's have fields that these lack, by name or by pattern. Every object of their kinds loses those fields. */
    overwriteCrds?: pulumi.Input<pulumi.Input<string>[]>;
}

export abstract class Component extends pulumi.ComponentResource {
    protected constructor(token: string, name: string, args: object = {}, options: ComponentOptions = {}) {
        const { prepare }: typeof import("./install") = require("./install");
        const [run, [props, opts]] = [runtime().currentRun(), prepare(args, options)];
        super(token, name, props, opts, true, run.packageRef);
        run.addInstall(this, true);
    }
}

/**
 * The provider of the plugin that serves this SDK. A stack needs one only if it has default providers disabled. Declare
 * it before the SDK's resources, which all use it. It has no configuration: the cluster is the Kubernetes provider's.
 */
export class Provider extends pulumi.ProviderResource {
    constructor(name: string, opts?: pulumi.ResourceOptions) {
        const { plugin }: typeof import("./data") = require("./data");
        const run = runtime().currentRun();
        super(plugin.packageName, name, {}, opts, false, run.packageRef);
        run.provider ??= this;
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
