// Inputs as plain values, with secrets and unknowns where they stand. Pulumi's own apply would spread either over the whole.

import * as pulumi from "@pulumi/pulumi";
import { partialValueOf } from "./engine";

export class Secret {
    constructor(readonly value: Value) {}
}

/** Undefined is not set, and null is an explicit null. Any other object is pulumi.unknown, an asset or a resource. */
export type Value = undefined | null | boolean | number | string | Value[] | Fields | Secret | object;

export interface Fields {
    [key: string]: Value;
}

export function isFields(value: unknown): value is Fields {
    const { Asset, Archive } = pulumi.asset;
    const opaque = [Array.isArray, pulumi.isUnknown, Asset.isInstance, Archive.isInstance, pulumi.Resource.isInstance];
    return typeof value === "object" && value !== null && !(value instanceof Secret) && !opaque.some((is) => is(value));
}

export function mapFields<T>(fields: Fields, change: (value: Value) => T): Record<string, T> {
    return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key, change(value)]));
}

/** Waits for every output in input, and adds the resources that they come from to sources. */
export async function resolve(input: unknown, sources = new Set<pulumi.Resource>()): Promise<Value> {
    if (input instanceof Promise) {
        return resolve(await input, sources);
    }
    if (pulumi.Output.isInstance(input)) {
        (await pulumi.getAllResources(input)).forEach((source) => sources.add(source));
        const value = await resolve(await partialValueOf(input), sources);
        return value !== undefined && (await pulumi.isSecret(input)) ? new Secret(reveal(value)) : value;
    }
    if (Array.isArray(input)) {
        return Promise.all(input.map((item) => resolve(item, sources)));
    }
    if (isFields(input)) {
        const entries = await Promise.all(Object.entries(input).map(async ([key, item]) => [key, await resolve(item, sources)]));
        return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    }
    return input as Value;
}

/** Returns an input that sends exactly the value, and depends on sources. */
export function toInput(value: Value, sources: Iterable<pulumi.Resource> = []): unknown {
    const sendable = (part: Value): unknown => {
        if (part instanceof Secret) {
            return pulumi.secret(true).apply(() => sendable(part.value));
        }
        if (Array.isArray(part)) {
            return part.map(sendable);
        }
        return isFields(part) ? mapFields(part, sendable) : pulumi.isUnknown(part) ? pulumi.output(part) : part;
    };
    return pulumi.all([...sources].map((source) => source.urn)).apply(() => sendable(value));
}

/** Returns input with its value changed. */
export async function rework(input: unknown, change: (value: Value) => Value): Promise<unknown> {
    const sources = new Set<pulumi.Resource>();
    return toInput(change(await resolve(input, sources)), sources);
}

export function reveal(value: Value): Value {
    return value instanceof Secret ? reveal(value.value) : value;
}

/** Says whether the value, or anything in it, passes the test. */
export function contains(value: Value, test: (part: Value) => boolean): boolean {
    const parts = value instanceof Secret ? [value.value] : Array.isArray(value) || isFields(value) ? Object.values(value) : [];
    return test(value) || parts.some((part) => contains(part, test));
}

/** Returns the value at a path, less its secrecy. Below an unknown, every value is unknown. */
export function lookUp(value: Value, ...path: string[]): Value {
    const plain = reveal(value);
    if (path.length === 0 || pulumi.isUnknown(plain)) {
        return plain;
    }
    return isFields(plain) && Object.hasOwn(plain, path[0]) ? lookUp(plain[path[0]], ...path.slice(1)) : undefined;
}

/** Returns the string at a path, or "". */
export function text(value: Value, ...path: string[]): string {
    const found = lookUp(value, ...path);
    return typeof found === "string" ? found : "";
}

export function nest(value: Value, ...path: string[]): Value {
    return path.reduceRight<Value>((inner, key) => ({ [key]: inner }), value);
}

/** Merges values as Helm does, later over earlier, and passes over those that are not set. */
export function layered(...layers: Value[]): Value {
    return layers.filter((layer) => reveal(layer) != null).reduce(merge, {});
}

function merge(base: Value, over: Value): Value {
    const [plainBase, plainOver] = [reveal(base), reveal(over)];
    if (!isFields(plainOver) || !(isFields(plainBase) || pulumi.isUnknown(plainBase))) {
        return over;
    }
    let merged = plainBase;
    if (isFields(plainBase)) {
        const own = new Map(Object.entries(plainBase));
        merged = Object.fromEntries([...own, ...Object.entries(plainOver).map(([key, value]) => [key, merge(own.get(key), value)])]);
    }
    return base instanceof Secret || over instanceof Secret ? new Secret(merged) : merged;
}
