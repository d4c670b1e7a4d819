// Puts the edge, the gate and the queue on one resource.

import * as pulumi from "@pulumi/pulumi";
import { parseDuration } from "./duration";
import { findInstalls, Install, providerOf } from "./edge";
import * as engine from "./engine";
import { awaitKind } from "./hook";
import { Probe } from "./probe";
import { currentRun, Run } from "./run";
import { lookUp, resolve } from "./values";

/** Makes the Kubernetes provider wait for conditions after a write. */
export const waitForAnnotation = "pulumi.com/waitFor";

/** How a resource waits for its operator. */
export interface Settings {
    /** Bounds the wait for the operator, and for each `waitFor`: a duration such as "90s" or "15m". "0" allows no retry. */
    deadline?: string;
    /** For a resource that the install itself depends on. It does not wait for the install. */
    beforeInstall?: boolean;
}

/** Options note the runs that guard them already. Pulumi's mergeOptions keeps the note. */
type Guarded = pulumi.ResourceOptions & { guardedBy?: Run[] };

export class Guard {
    readonly deadlineMs: number;
    private readonly run = currentRun();
    private readonly installs: Promise<Install[]>;

    /** @param resource resolves once the resource's constructor has returned. */
    constructor(
        private readonly token: string,
        private readonly name: string,
        private readonly resource: Promise<pulumi.Resource>,
        settings: Settings,
    ) {
        this.deadlineMs = settings.deadline === undefined ? this.run.deadlineMs : parseDuration(settings.deadline, `the deadline of ${name}`);
        this.installs = settings.beforeInstall ? Promise.resolve([]) : findInstalls(resource, this.run.installs);
    }

    static guards(opts: Guarded): boolean {
        return opts.guardedBy?.includes(currentRun()) ?? false;
    }

    async installChanges(): Promise<boolean> {
        return (await Promise.all((await this.installs).map((install) => install.changes()))).includes(true);
    }

    /** Returns the caller's options with ours added. A foreign resource is one of another package. */
    options<T extends Guarded>(opts: T, props: pulumi.Inputs, foreign: boolean): T {
        const edge = this.installs.then(async (installs) => (await Promise.all(installs.map((install) => install.parts))).flat());
        // Pulumi takes lists and promises at any depth here.
        const guarded = { ...opts, dependsOn: [opts.dependsOn ?? [], edge], guardedBy: [...(opts.guardedBy ?? []), this.run] };
        if (this.run.hook) {
            const hook = engine.withTurn(this.run.hook, () => this.awaitTurn(props, opts, foreign));
            guarded.hooks = { ...opts.hooks, onError: [...(opts.hooks?.onError ?? []), hook] };
        }
        return guarded;
    }

    private async awaitTurn(props: pulumi.Inputs, { parent, version, pluginDownloadURL }: pulumi.ResourceOptions, foreign: boolean): Promise<void> {
        const { run, token, deadlineMs } = this;
        const resource = await this.resource;
        if (!pulumi.CustomResource.isInstance(resource)) {
            return;
        }
        const unordered = foreign || typeof lookUp(await resolve(props.metadata), "annotations", waitForAnnotation) === "string";
        // The hook hears of the resource by its URN, which the engine tells only afterwards.
        const urn = (await engine.valueOf(pulumi.createUrn(this.name, token, parent))) ?? "";
        const provider = providerOf(resource);
        const ticket = run.queue.issue({ provider, token, deadlineMs, unordered }, new Probe(token, { provider, version, pluginDownloadURL }));
        await (ticket.lane.kindAwaited ??= awaitKind(ticket, this.name, () => (run.firstMissedKind ??= performance.now())));
        await run.queue.enter(ticket);
        run.tickets.set(urn, ticket);
        const leave = (registered: boolean) => () => {
            run.tickets.delete(urn);
            run.queue.leave(ticket, registered);
        };
        engine.valueOf(resource.urn).then(leave(true), leave(false));
    }
}
