// What the gate must know and Pulumi's typings leave out. No other file reaches past Pulumi's public API.

import * as pulumi from "@pulumi/pulumi";

interface Store {
    settings: { options: { parallel?: number; monitorAddr?: string } };
    stackResource?: pulumi.Resource;
    terminated?: boolean;
    /** The resources that are still waiting for their inputs. */
    pendingResourceRegistrations?: Map<pulumi.Resource, unknown>;
}

interface ResourceInternals {
    __parentResource?: pulumi.Resource;
    __childResources?: Set<pulumi.Resource>;
    __remote?: boolean;
}

interface OutputInternals<T> {
    promise(withUnknowns?: boolean): Promise<T>;
    isKnown: Promise<boolean>;
    isSecret: Promise<boolean>;
}

interface HookInternals {
    name: string;
    __registered: Promise<void>;
}

const state: { getStore(): Store } = require("@pulumi/pulumi/runtime/state");

const inside = (resource: pulumi.Resource) => resource as ResourceInternals;

/** Says whether the program runs against an engine. Mocks claim to have error hooks, but cannot register one. */
export function hasEngine(): boolean {
    const address = state.getStore().settings.options.monitorAddr;
    return !!address && address !== "mock";
}

/** Says whether the engine has ended this run. */
export function isOver(): boolean {
    return state.getStore().terminated === true;
}

/** Returns how many operations the engine runs at once. */
export function workers(): number {
    const count = state.getStore().settings.options.parallel ?? Number(process.env.PULUMI_NODEJS_PARALLEL);
    return count > 0 ? count : Infinity;
}

/** Waits for an output, which gives undefined if it is unknown. */
export function valueOf<T>(output: pulumi.OutputInstance<T>): Promise<T | undefined> {
    return (output as unknown as OutputInternals<T>).promise();
}

export function isKnown(output: pulumi.OutputInstance<unknown>): Promise<boolean> {
    return (output as unknown as OutputInternals<unknown>).isKnown;
}

/** Waits for an output that may fail. Its error is the result, and does not end the program as an unhandled one. */
export async function outcomeOf<T>(output: pulumi.OutputInstance<T>): Promise<T | undefined | Error> {
    const { isKnown, isSecret } = output as unknown as OutputInternals<T>;
    try {
        const [value, known] = await Promise.all([valueOf(output), isKnown, isSecret]);
        return known ? value : undefined;
    } catch (error) {
        return error as Error;
    }
}

/** Waits for an output, which gives pulumi.unknown for each part that is unknown. */
export async function partialValueOf(output: pulumi.OutputInstance<unknown>): Promise<unknown> {
    const value = await (output as unknown as OutputInternals<unknown>).promise(true);
    return (await isKnown(output)) || pulumi.containsUnknowns(value) ? value : pulumi.unknown;
}

/** Returns the resources that a dependency on this one waits for. */
export function leavesOf(resource: pulumi.Resource): pulumi.Resource[] {
    if (pulumi.CustomResource.isInstance(resource)) {
        return [resource];
    }
    const below = [...(inside(resource).__childResources ?? [])].flatMap(leavesOf);
    return inside(resource).__remote ? [resource, ...below] : below;
}

/** Says whether a dependency on part would be one on the resource itself. */
export function covers(part: pulumi.Resource, resource: pulumi.Resource): boolean {
    const parent = inside(resource).__parentResource;
    return part === resource || (pulumi.ComponentResource.isInstance(parent) && covers(part, parent));
}

const answered = new WeakMap<pulumi.Resource, boolean>();

/** Says whether the engine is working on any resource. It learns of each answer one call late. */
export function isBusy(): boolean {
    const { stackResource, pendingResourceRegistrations: unsent } = state.getStore();
    const busy = (resource: pulumi.Resource): boolean => {
        if (!answered.has(resource)) {
            answered.set(resource, false);
            const note = () => answered.set(resource, true);
            valueOf(resource.urn).then(note, note);
        }
        const below = [...(inside(resource).__childResources ?? [])].map(busy);
        return below.includes(true) || (!answered.get(resource) && unsent?.has(resource) === false);
    };
    return stackResource !== undefined && busy(stackResource);
}

/**
 * Registers an error hook, once a requirement is met. It numbers a name that is taken, as it is when two copies of
 * an SDK, or two components of one provider, run on one engine.
 */
export function registerHook(name: string, callback: pulumi.ErrorHookFunction, requirement: Promise<void>): pulumi.ErrorHook {
    const hook = new pulumi.ErrorHook(name, callback);
    const internals = hook as unknown as HookInternals;
    const register = async (attempt: HookInternals, next: number): Promise<void> => {
        try {
            await attempt.__registered;
            internals.name = attempt.name;
        } catch (error) {
            if (!String(error).includes("already registered")) {
                throw error;
            }
            await register(new pulumi.ErrorHook(`${name}#${next}`, callback) as unknown as HookInternals, next + 1);
        }
    };
    internals.__registered = Promise.all([requirement, register(internals, 2)]).then(() => undefined);
    return hook;
}

/**
 * Returns the same hook, for one resource, which it holds back until turn resolves. Pulumi waits for a resource's
 * hooks last, so turn starts only when nothing else can delay the resource.
 */
export function withTurn(hook: pulumi.ErrorHook, turn: () => Promise<void>): pulumi.ErrorHook {
    let ready: Promise<void> | undefined;
    const registered = () => (ready ??= (hook as unknown as HookInternals).__registered.then(turn));
    return Object.create(hook, { __registered: { get: registered } });
}

/**
 * Returns the outputs of a stack's resources by URN, as the wire has them. Pulumi's own invoke would try to
 * rebuild every resource that they refer to, and fail on those that this run has not declared yet.
 */
export function readStack(stackName: string): Promise<Record<string, { outputs?: unknown }>> {
    const messages: typeof import("@pulumi/pulumi/proto/resource_pb") = require("@pulumi/pulumi/proto/resource_pb");
    const { Struct } = require(require.resolve("google-protobuf/google/protobuf/struct_pb", { paths: [require.resolve("@pulumi/pulumi")] }));
    const request = new messages.ResourceInvokeRequest();
    request.setTok("pulumi:pulumi:readStackResourceOutputs");
    request.setArgs(Struct.fromJavaScript({ stackName }));
    return new Promise((resolve, reject) =>
        pulumi.runtime.getMonitor()?.invoke(request, (error, response) =>
            error ? reject(error) : resolve((response.getReturn()?.toJavaScript().outputs ?? {}) as Record<string, { outputs?: unknown }>),
        ),
    );
}
