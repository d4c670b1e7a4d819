// The base of an SDK's components. It loads their body only when one is made.

import * as pulumi from "@pulumi/pulumi";
import type { Installed } from "./install";

type Body = typeof import("./install");

export interface CRDsArgs {
    /** Deletes the CRDs when the component is destroyed, and with them every object of their kinds. By default they stay. */
    deleteCrds?: boolean;
}

/** Tells a resource by its type token, so that it works across copies of an SDK. */
export function hasType(value: unknown, token: string): boolean {
    return pulumi.Resource.isInstance(value) && pulumi.resourceType(value) === token;
}

const declaredChildren = new WeakMap<pulumi.Resource, Promise<unknown>>();

export abstract class Component extends pulumi.ComponentResource {
    protected constructor(token: string, name: string, opts: pulumi.ComponentResourceOptions | undefined, fill: (body: Body, self: Component) => Installed) {
        super(token, name, {}, opts);
        const { children, status } = fill(require("./install"), this);
        declaredChildren.set(this, children);
        const outputs = status ? { status } : {};
        Object.assign(this, outputs);
        this.registerOutputs(outputs);
    }

    /** Pulumi waits for this before it lists the children that a dependency on the component stands for. */
    protected override async initialize(): Promise<void> {
        await Promise.resolve(); // It is called before the constructor above goes on.
        await declaredChildren.get(this);
    }
}
