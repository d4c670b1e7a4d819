import * as pulumi from "@pulumi/pulumi";
import { Link } from "./link";
/** Waits for every output in an input, and returns it as the engine would get it. */
export declare function settle<T>(input: unknown): Promise<T>;
/** Returns a constructed resource's Kubernetes provider, or undefined for the default one. */
export declare function providerOf(resource: pulumi.Resource): pulumi.ProviderResource | undefined;
/** Is `pulumi.createUrn`, less its outputs where there is no parent. For a resource's aliases they cost more than all else. */
export declare function urnOf(name: string, token: string, parent?: pulumi.Resource): pulumi.Input<string>;
export declare class Run {
    readonly packageRef: Promise<string>;
    /** The plugin's provider, if the program has declared one. */
    provider?: pulumi.ProviderResource;
    /** What setDeadline was last given. */
    deadline?: string;
    /** How many installs have been declared, and those of them that enclose no resource of the program. */
    installs: number;
    readonly outermost: pulumi.Resource[];
    /** These two are undefined under mocks, where there is no plugin. */
    readonly link?: Link;
    readonly hook?: pulumi.ErrorHook;
    private readonly clusters;
    private readonly edges;
    constructor();
    /** Calls a method of the plugin through the engine. */
    call<T>(method: string, args: pulumi.Inputs): pulumi.Output<T>;
    /** Numbers a resource's Kubernetes provider. */
    clusterOf(resource: pulumi.Resource): number;
    /** Returns a value for dependsOn that stands for the resources with the given URNs. */
    edge(urns: string): pulumi.Output<pulumi.Resource[]>;
    /**
     * Announces an install of the operator.
     *
     * @param own says that the plugin constructs it.
     * @param parts depends on what the SDK's resources are to follow.
     * @param sign is unknown just in a preview in which the install changes.
     */
    addInstall(resource: pulumi.Resource, own: boolean, parts?: unknown, sign?: unknown): void;
}
export declare function currentRun(): Run;
