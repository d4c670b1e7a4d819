import * as pulumi from "@pulumi/pulumi";
import { Settings } from "./internal/base";
export type { Options, Settings } from "./internal/base";
type AnyOptions = pulumi.CustomResourceOptions & pulumi.ComponentResourceOptions;
/**
 * Sets the deadline, such as "15m", of this SDK's resources declared after the call, and of its deletes. It overrides
 * the stack configuration crd2sdk:deadline, which holds for all generated SDKs.
 */
export declare function setDeadline(deadline: string): void;
/**
 * Names resources that install the operator in place of this SDK's component: a ConfigFile, a Chart, a Release.
 * This SDK's resources on the same provider are then created after them, and deleted before them.
 */
export declare function installedBy(...installs: pulumi.Resource[]): void;
/**
 * Returns options that make a resource from another package wait for this SDK's operator as a generated one does: an
 * Ingress behind the operator's webhook, a CustomResource, or another SDK's component with all its children.
 */
export declare function gate({ deadline, beforeInstall, ...own }?: AnyOptions & Settings): AnyOptions;
