import * as pulumi from "@pulumi/pulumi";
import type { Settings } from "./base";
import type { Answer } from "./link";
/** A resource that is being constructed. */
interface Subject {
    token: string;
    name: string;
    props: pulumi.Inputs;
    /** Resolves once its constructor has returned. */
    resource: Promise<pulumi.Resource>;
    /** Says that it is one of this SDK's kinds. */
    own: boolean;
}
export declare function isGuarded(opts: pulumi.ResourceOptions): boolean;
/** Returns the caller's options with ours added, and the plugin's answer. */
export declare function guard<T extends pulumi.ResourceOptions>(subject: Subject, opts: T, { deadline, beforeInstall }: Settings): [T, Promise<Answer>];
export {};
