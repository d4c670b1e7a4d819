// The gate: an error hook that repeats a request while the operator is not ready.

import * as pulumi from "@pulumi/pulumi";
import { formatDuration } from "./duration";
import * as engine from "./engine";
import { classify, nextInterval, pace } from "./notready";
import type { Ticket } from "./queue";

/** The stack configuration that sets the deadline of every generated SDK. */
export const deadlineKey = "crd2sdk:deadline";

const deadlineHint = `To wait longer, use the option deadline or the stack configuration ${deadlineKey}.`;
const previewHint = "A preview waits only briefly. `pulumi up --skip-preview` waits for the whole deadline.";
const serialHint =
    "With --parallel 1 nothing else runs meanwhile. If this program installs the operator, " +
    "name the install with readiness.installedBy, or raise --parallel.";

/** Resolves to true, after a pause, to have the engine repeat the request. */
export async function onError(args: pulumi.ErrorHookArgs, ticket: Ticket): Promise<boolean> {
    const last = args.errors[0];
    const cause = classify(last);
    if (!cause || (cause.id === "crd" && args.failedOperation === "delete")) {
        ticket.fail();
        return false;
    }

    const brief = pulumi.runtime.isDryRun() && ticket.lane.key.deadlineMs > pace.previewDeadlineMs;
    const deadline = brief ? pace.previewDeadlineMs : ticket.lane.key.deadlineMs;
    const waited = performance.now() - ticket.since;
    const serial = engine.workers() === 1 ? `\n${serialHint}` : "";
    // Messages name their resource in words: to attach one to it would wait for its URN.
    const subject = `${args.type.split(":").pop()} ${JSON.stringify(args.name)}`;
    const interval = nextInterval(args.errors.length, waited, deadline);
    if (interval === undefined) {
        await pulumi.log.error(
            `${subject} gave up waiting for ${cause.awaited} after ${formatDuration(waited)}.\n` +
                `Last cause: ${last}\n${cause.check}\n${brief ? previewHint : deadlineHint}${serial}`,
        );
        ticket.fail();
        return false;
    }
    if (ticket.shouldTell(cause.id, pace.remindEveryMs)) {
        const progress = `${formatDuration(waited)} of ${formatDuration(deadline)}`;
        await pulumi.log.warn(`${subject} is waiting for ${cause.awaited} (${progress}): ${last}${serial}`);
    }

    const pause = interval - (performance.now() - ticket.attempted);
    const scoutDone = ticket.follow();
    await new Promise<void>((resume) => {
        const timer = setTimeout(resume, Math.max(pause, scoutDone ? Math.min(pace.remindEveryMs, deadline - waited) : 0));
        void scoutDone?.then(() => {
            clearTimeout(timer);
            resume();
        });
    });
    ticket.attempted = performance.now();
    return true;
}
