// This SDK's state for one run of one program. What to wait for, and how long, is decided in the plugin.

import { randomUUID } from "node:crypto";
import * as pulumi from "@pulumi/pulumi";
import { hookName, plugin } from "./data";
import { Address, Link } from "./link";

/** Waits for every output in an input, and returns it as the engine would get it. */
export function settle<T>(input: unknown): Promise<T> {
    return pulumi.runtime.serializeProperty("crd2sdk", input);
}

/** Returns a constructed resource's Kubernetes provider, or undefined for the default one. */
export function providerOf(resource: pulumi.Resource): pulumi.ProviderResource | undefined {
    return resource.getProvider("kubernetes::");
}

/** Is `pulumi.createUrn`, less its outputs where there is no parent. For a resource's aliases they cost more than all else. */
export function urnOf(name: string, token: string, parent?: pulumi.Resource): pulumi.Input<string> {
    return parent ? pulumi.createUrn(name, token, parent) : `urn:pulumi:${pulumi.getStack()}::${pulumi.getProject()}::${token}::${name}`;
}

export class Run {
    readonly packageRef = pulumi.runtime.registerPackage(plugin);
    /** The plugin's provider, if the program has declared one. */
    provider?: pulumi.ProviderResource;
    /** What setDeadline was last given. */
    deadline?: string;
    /** How many installs have been declared, and those of them that enclose no resource of the program. */
    installs = 0;
    readonly outermost: pulumi.Resource[] = [];
    /** These two are undefined under mocks, where there is no plugin. */
    readonly link?: Link;
    readonly hook?: pulumi.ErrorHook;

    private readonly clusters: (pulumi.ProviderResource | undefined)[] = [undefined];
    private readonly edges = new Map<string, pulumi.Output<pulumi.Resource[]>>();

    constructor() {
        // Mocks take no calls.
        if (!pulumi.runtime.getMonitor()?.call) {
            return;
        }
        // The program may declare the plugin's provider until then.
        const connect = () => settle<Address>(this.call("connect", { language: "typescript", organization: pulumi.getOrganization() }));
        const link = (this.link = new Link(this.packageRef.then(connect)));
        // The state keeps the name, so the hook also covers the delete of a resource that is no longer declared. A
        // component provider shares its engine with other copies of this SDK, and a name can be taken only once.
        const name = pulumi.runtime.getStackResource() ? hookName : `${hookName}#${randomUUID()}`;
        this.hook = new pulumi.ErrorHook(name, async ({ urn, type, name, failedOperation, errors }) => {
            return (await link.ask({ op: "error", urn, token: type, name, operation: failedOperation, errors })).retry === true;
        });
    }

    /** Calls a method of the plugin through the engine. */
    call<T>(method: string, args: pulumi.Inputs): pulumi.Output<T> {
        return this.provider
            ? pulumi.runtime.call(`pulumi:providers:${plugin.packageName}/${method}`, { ...args, __self__: this.provider }, undefined, this.packageRef)
            : pulumi.runtime.call(`${plugin.packageName}:index:${method}`, args, undefined, this.packageRef);
    }

    /** Numbers a resource's Kubernetes provider. */
    clusterOf(resource: pulumi.Resource): number {
        const known = this.clusters.indexOf(providerOf(resource));
        return known >= 0 ? known : this.clusters.push(providerOf(resource)) - 1;
    }

    /** Returns a value for dependsOn that stands for the resources with the given URNs. */
    edge(urns: string): pulumi.Output<pulumi.Resource[]> {
        const edge = this.edges.get(urns) ?? this.call("dependOn", { urns }).apply((): pulumi.Resource[] => []);
        this.edges.set(urns, edge);
        return edge;
    }

    /**
     * Announces an install of the operator.
     *
     * @param own says that the plugin constructs it.
     * @param parts depends on what the SDK's resources are to follow.
     * @param sign is unknown just in a preview in which the install changes.
     */
    addInstall(resource: pulumi.Resource, own: boolean, parts?: unknown, sign?: unknown): void {
        const install = this.installs++;
        const component = !pulumi.CustomResource.isInstance(resource);
        this.outermost.push(...(own || !component ? [resource] : []));
        const { link } = this;
        link?.tell({
            op: "install", token: pulumi.resourceType(resource), name: pulumi.resourceName(resource),
            cluster: this.clusterOf(resource), component, own,
        });
        void (link && this.packageRef.then(async () => {
            const expanded = own ? undefined : this.call("expand", { resources: parts, sign });
            const { urn, found } = await settle<{ urn: string; found?: { urns?: string[]; changes: boolean } }>({ urn: resource.urn, found: expanded });
            link.tell({ op: "installed", install, urn, parts: found?.urns, changes: found?.changes });
        }));
    }
}

// Copies of an SDK in one process share its runs, because they would share the name of its hook.
const everyCopy = globalThis as Record<symbol, WeakMap<object, Run> | undefined>;

/** By monitor: each inline program has its own, as has each call of setMocks. */
const runs = (everyCopy[Symbol.for(hookName)] ??= new WeakMap());

export function currentRun(): Run {
    const key = pulumi.runtime.getMonitor() ?? runs;
    const run = runs.get(key) ?? new Run();
    runs.set(key, run);
    return run;
}
