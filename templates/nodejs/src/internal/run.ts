// This SDK's state for one run of one program.

import { AsyncResource } from "node:async_hooks";
import * as pulumi from "@pulumi/pulumi";
import { parseDuration } from "./duration";
import type { Install } from "./edge";
import * as engine from "./engine";
import { deadlineKey, onError } from "./hook";
import { pace } from "./notready";
import { Queue, Ticket } from "./queue";
import { packageName } from "./data";

/** The first Pulumi known to show every failed operation to an error hook. */
const minimumCLI = "3.245.0";

export class Run {
    deadlineMs = pace.deadlineMs;
    readonly installs: Install[] = [];
    readonly queue = new Queue(engine.workers(), pace.admitEveryMs, engine.isOver);
    /** By URN. */
    readonly tickets = new Map<string, Ticket>();
    /** When the cluster first lacked a kind. */
    firstMissedKind?: number;
    /** Undefined under mocks. */
    readonly hook?: pulumi.ErrorHook;

    constructor() {
        const configured = pulumi.runtime.getConfig(deadlineKey);
        if (configured !== undefined) {
            this.deadlineMs = parseDuration(configured, `configuration ${deadlineKey}`);
        }
        if (engine.hasEngine()) {
            // Bound, so that its messages reach this stack although the process may run several.
            const callback = AsyncResource.bind((args: pulumi.ErrorHookArgs) => onError(args, this.ticketOf(args)));
            // The state keeps the name, so the hook also covers the delete of a resource that is no longer declared.
            this.hook = engine.registerHook(`crd2sdk-ready:${packageName}`, callback, requireCLI());
        }
    }

    /** Makes up a ticket for an operation that did not pass through the queue, such as a delete. */
    private ticketOf({ urn, type }: pulumi.ErrorHookArgs): Ticket {
        const ticket = this.tickets.get(urn) ?? this.queue.issue({ token: type, deadlineMs: this.deadlineMs, unordered: true });
        this.tickets.set(urn, ticket);
        return ticket;
    }
}

async function requireCLI(): Promise<void> {
    try {
        await pulumi.runtime.requirePulumiVersion(`>=${minimumCLI}`);
    } catch (error) {
        throw new Error(`this SDK waits for its operator through error hooks, which need Pulumi CLI ${minimumCLI} or later: ${error}`);
    }
}

/** By monitor: each inline program has its own, as has each call of setMocks. */
const runs = new WeakMap<object, Run>();

export function currentRun(): Run {
    const key = pulumi.runtime.getMonitor() ?? runs;
    const run = runs.get(key) ?? new Run();
    runs.set(key, run);
    return run;
}
