// Puts the edge, the gate and the queue on one resource, by asking the plugin before the engine hears of it.

import * as pulumi from "@pulumi/pulumi";
import type { Settings } from "./base";
import type { Answer } from "./link";
import { currentRun, providerOf, Run, settle, urnOf } from "./run";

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

export function isGuarded(opts: pulumi.ResourceOptions): boolean {
    const { hook } = currentRun();
    return hook !== undefined && (opts.hooks?.onError?.includes(hook) ?? false);
}

/** Returns the caller's options with ours added, and the plugin's answer. */
export function guard<T extends pulumi.ResourceOptions>(subject: Subject, opts: T, { deadline, beforeInstall }: Settings): [T, Promise<Answer>] {
    const run = currentRun();
    if (!run.hook) {
        // Mocks have no plugin to find the edge, so they get a plain one.
        const earlier = beforeInstall ? [] : [...run.outermost];
        const installs = subject.resource.then((resource) => Promise.all(earlier.filter((install) => providerOf(install) === providerOf(resource)).map(alone)));
        return [{ ...opts, dependsOn: [opts.dependsOn ?? [], installs] }, Promise.resolve({})];
    }
    const answer = awaitTurn(run, subject, opts, { deadline: deadline ?? run.deadline, beforeInstall, earlier: run.installs });
    const edge = answer.then(({ edge }) => (edge ? run.edge(edge) : []));
    // Pulumi takes lists, promises and outputs at any depth of dependsOn.
    return [{ ...opts, dependsOn: [opts.dependsOn ?? [], edge], hooks: { ...opts.hooks, onError: [...(opts.hooks?.onError ?? []), run.hook] } }, answer];
}

class Reference extends pulumi.CustomResource {}

/** Returns a stand-in for an install. To depend on a component itself is to wait for its children, which may depend on it too. */
async function alone(install: pulumi.Resource): Promise<pulumi.Resource> {
    if (pulumi.CustomResource.isInstance(install)) {
        return install;
    }
    return new Reference(pulumi.resourceType(install), pulumi.resourceName(install), {}, { urn: await settle<string>(install.urn) });
}

async function awaitTurn(run: Run, { token, name, props, own, ...subject }: Subject, opts: pulumi.ResourceOptions, settings: object): Promise<Answer> {
    const resource = await subject.resource;
    await run.packageRef;
    const component = !pulumi.CustomResource.isInstance(resource);
    const { after, inputs, ...identity } = await settle<{ after: unknown; inputs: unknown; urn: string }>({
        urn: urnOf(name, token, opts.parent), provider: providerOf(resource)?.urn,
        // A turn that was taken before these have resolved could be the very one that they wait for.
        inputs: component ? {} : props, after: component ? undefined : opts.deletedWith?.urn,
        unqueued: !component && awaitDependencies(run, opts).then((all) => !all),
    });
    const answer = await run.link!.ask({
        op: "guard", token, name, own, component, inputs, cluster: run.clusterOf(resource),
        version: opts.version, downloadURL: opts.pluginDownloadURL, ...identity, ...settings,
    });
    if (answer.error) {
        throw new Error(answer.error);
    }
    resource.urn.apply(() => run.link!.tell({ op: "done", urn: identity.urn }));
    return answer;
}

/** Waits for the resources of dependsOn, but not for a component that may enclose this one. Says whether that was all of them. */
async function awaitDependencies(run: Run, { dependsOn = [], parent }: pulumi.ResourceOptions): Promise<boolean> {
    const listed = [dependsOn].flat(Infinity as 2);
    if (listed.every(pulumi.CustomResource.isInstance)) {
        await settle(listed.map((resource) => resource.urn));
        return true;
    }
    // Pulumi does not name a resource's ancestors, but a URN has their types.
    const typesOf = async (resource?: pulumi.Resource) => String(await settle(resource?.urn)).split("::")[2] ?? "";
    let all = true;
    const urnsOf = async (found: unknown) => {
        const urns = [];
        for (const other of [found].flat(Infinity as 2).filter(pulumi.Resource.isInstance).filter((r) => r !== parent)) {
            if (!pulumi.CustomResource.isInstance(other) && (await typesOf(parent)).startsWith(`${await typesOf(other)}$`)) {
                all = false;
            } else {
                urns.push(other.urn);
            }
        }
        return urns;
    };
    // Only a request to the engine waits for the children of a component.
    await settle(run.call("expand", { resources: pulumi.output(dependsOn).apply(urnsOf) }));
    return all;
}
