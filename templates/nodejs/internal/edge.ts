// The edge: a dependency on the operator's install, where the program declares one.

import { setImmediate, setTimeout } from "node:timers/promises";
import * as pulumi from "@pulumi/pulumi";
import * as engine from "./engine";

/** How long the engine must have nothing to do for the program to count as stuck. */
const stallSeconds = 5;

/** A declared install of the operator. */
export class Install {
    private outcome?: Promise<boolean>;

    /**
     * @param owner installs the operator on its Kubernetes provider.
     * @param parts are what the SDK's resources depend on.
     * @param signs are unknown just in a preview in which the install changes.
     */
    constructor(
        readonly owner: pulumi.Resource,
        readonly parts: Promise<pulumi.Resource[]>,
        private readonly signs: pulumi.OutputInstance<unknown>[],
    ) {}

    /** Says whether this is a preview in which the install changes, so that today's cluster says nothing about the update. */
    async changes(): Promise<boolean> {
        return (await Promise.all(this.signs.map(engine.isKnown))).includes(false);
    }

    /** Resolves to false if the program comes to a standstill first. */
    finished(): Promise<boolean> {
        return (this.outcome ??= this.finishUnlessStalled());
    }

    private async finishUnlessStalled(): Promise<boolean> {
        const watch = new AbortController();
        // A part that failed fails its dependants when Pulumi follows the edge.
        const done = this.parts.then((parts) => Promise.allSettled(parts.flatMap(engine.leavesOf).map((part) => engine.valueOf(part.urn))));
        const finished = await Promise.race([done.then(() => true), standstill(watch.signal)]).finally(() => watch.abort());
        if (!finished) {
            await pulumi.log.warn(
                `The install ${JSON.stringify(pulumi.resourceName(this.owner))} seems to need a resource that waits for it, so the resources ` +
                    "declared before it go ahead without depending on it. Give the one that it needs the option beforeInstall.",
            );
        }
        return finished;
    }
}

async function standstill(signal: AbortSignal): Promise<false> {
    for (let still = 0; still < stallSeconds; still = engine.isBusy() ? 0 : still + 1) {
        await setTimeout(1000, undefined, { signal });
        if (engine.isOver()) {
            return new Promise(() => {}); // Pulumi, too, leaves the dependants of a failed resource pending.
        }
    }
    return false;
}

/** Returns a constructed resource's Kubernetes provider, or undefined for the default one. */
export function providerOf(resource: pulumi.Resource): pulumi.ProviderResource | undefined {
    return resource.getProvider("kubernetes::");
}

/** Picks a resource's installs from those declared before it or, failing that, after. declared grows meanwhile. */
export async function findInstalls(resource: Promise<pulumi.Resource>, declared: Install[]): Promise<Install[]> {
    const earlier = [...declared];
    const dependant = await resource;
    const related = async (install: Install) =>
        providerOf(install.owner) === providerOf(dependant) &&
        install.owner !== dependant &&
        !(await install.parts).some((part) => engine.covers(part, dependant));

    const found = await filter(earlier, related);
    if (found.length > 0) {
        return found;
    }
    // By then the program has declared all that it can without waiting.
    await setImmediate();
    // Only an install declared later can itself depend on the resource.
    const later = declared.slice(earlier.length).filter((install) => providerOf(install.owner) === providerOf(dependant));
    return filter(later, async (install) => install.owner !== dependant && (await install.finished()) && related(install));
}

async function filter<T>(items: T[], keep: (item: T) => Promise<boolean>): Promise<T[]> {
    const kept = await Promise.all(items.map(keep));
    return items.filter((_, i) => kept[i]);
}
