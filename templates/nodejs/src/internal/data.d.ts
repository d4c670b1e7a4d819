// An SDK has data.js here, which the generator writes.

import type { RegisterPackageArgs } from "@pulumi/pulumi/runtime";

/** The package of the plugin that serves this SDK. */
export declare const plugin: RegisterPackageArgs;
/** The name of the SDK's error hook. */
export declare const hookName: string;
/** The stack configuration that sets the deadline, and the deadline where nothing does. */
export declare const deadlineKey: string;
export declare const defaultDeadline: string;
