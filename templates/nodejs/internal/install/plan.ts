// What the generator found out about the chart and its CRDs.

import * as pulumi from "@pulumi/pulumi";
import { plan } from "../data";
import { isFields, lookUp, nest, Value } from "../values";

export interface Plan {
    // Only the Go runtime uses these five.
    sdkVersion: string;
    apart?: string;
    apis?: string[];
    holds?: string[];
    foreign?: string[];

    token?: string;
    crdsToken?: string;
    name?: string;
    version?: string;
    /** With repo, the address to install from, if there is one. */
    chart?: string;
    repo?: string;
    /** The asset that holds a copy of the chart. */
    archive?: string;
    /** These switch the CRDs on, and make Helm keep them, unless the user has set one of their unless. */
    settings?: { path: string[]; value: boolean | string; unless: string[][]; keeps?: boolean }[];
    /** The CRDs of crds/ folders. */
    applied?: CRDSet[];
    /** The CRDs of templates. */
    rendered?: CRDSet[];
    /** The CRDs that the chart lacks. */
    extra?: string[];
    /** Identifies the CRDs of rendered, by name. */
    kinds?: Record<string, { kind: string; scope: string }>;
}

/** CRDs that are on when each list of when has a value that is on or, if negated, off. */
interface CRDSet {
    names?: string[];
    when?: { path: string[]; negated?: boolean; default: boolean }[][];
    /** Only the chart in the archive makes Helm keep them. */
    optional?: string[];
    unkept?: boolean;
}

export function readAsset(path: string): string {
    // They are large, and many runs need none.
    const { assets }: typeof import("../assets") = require("../assets");
    return assets[path];
}

/** Returns the settings that the user's values leave open. */
export function additions(user: Value): Value[] {
    const open = (plan.settings ?? []).filter(({ unless }) => unless.every((path) => lookUp(user, ...path) === undefined));
    return open.map(({ value, path }) => nest(value, ...path));
}

/** Returns the CRDs that values switch on, and whether any of them is unkept. */
export function enabled(sets: CRDSet[] = [], values: Value): { names: string[]; unkept: boolean } {
    const on = sets.filter(({ when = [] }) =>
        when.every((either) =>
            either.some((toggle) => {
                const value = lookUp(values, ...toggle.path);
                // An unknown holds, so that a preview shows all that may happen.
                return value === undefined ? toggle.default : pulumi.isUnknown(value) || truthy(value) !== (toggle.negated ?? false);
            }),
        ),
    );
    return { names: [...new Set(on.flatMap(({ names = [] }) => names))].sort(), unkept: on.some(({ unkept }) => unkept) };
}

/** Reads a value as a template's "if" does. */
function truthy(value: Value): boolean {
    return Array.isArray(value) || isFields(value) ? Object.keys(value).length > 0 : !!value;
}
