// The gate: an error hook that repeats a request while the operator is not ready.

import { setTimeout as sleep } from "node:timers/promises";
import * as pulumi from "@pulumi/pulumi";
import { formatDuration } from "./duration";
import * as engine from "./engine";
import { Cause, classify, missingCRD, nextInterval, pace } from "./notready";
import type { Ticket } from "./queue";

/** The stack configuration that sets the deadline of every generated SDK. */
export const deadlineKey = "crd2sdk:deadline";

const deadlineHint = `To wait longer, use the option deadline or the stack configuration ${deadlineKey}.`;
const previewHint = "A preview waits only briefly. `pulumi up --skip-preview` waits for the whole deadline.";

/** How long the provider keeps a create whose kind is missing. It tries after 0, 1, 3, 7, 15 and 31 seconds, and then sleeps once more. */
const providerPatienceMs = 63_000;

/** Resolves to true, after a pause, to have the engine repeat the request. */
export async function onError(args: pulumi.ErrorHookArgs, ticket: Ticket): Promise<boolean> {
    const retry = await awaitRetry(args, ticket);
    ticket.attempted = performance.now();
    if (!retry) {
        ticket.fail();
    }
    return retry;
}

async function awaitRetry({ errors, type, name, failedOperation }: pulumi.ErrorHookArgs, ticket: Ticket): Promise<boolean> {
    const [last, who] = [errors[0], subject(type, name)];
    const cause = classify(last);
    if (!cause || (cause === missingCRD && failedOperation === "delete")) {
        return false;
    }
    const brief = pulumi.runtime.isDryRun() && ticket.lane.key.deadlineMs > pace.previewDeadlineMs;
    const deadline = brief ? pace.previewDeadlineMs : ticket.lane.key.deadlineMs;
    for (;;) {
        const waited = performance.now() - ticket.since;
        const interval = nextInterval(errors.length, waited, deadline);
        if (interval === undefined) {
            await pulumi.log.error(
                `${who} gave up waiting for ${cause.awaited} after ${formatDuration(waited)}.\n` +
                    `Last cause: ${last}\n${cause.check}\n${brief ? previewHint : deadlineHint}${serialHint()}`,
            );
            return false;
        }
        await tell(ticket, cause, who, deadline, last);

        let pause = interval - (performance.now() - ticket.attempted);
        const scoutDone = ticket.follow();
        if (scoutDone) {
            pause = Math.max(pause, Math.min(pace.remindEveryMs, deadline - waited));
        } else if (cause === missingCRD) {
            pause = Math.min(pace.intervalMs, deadline - waited);
        }
        if (!(await rest(ticket, pause, scoutDone))) {
            return false;
        }
        // Asking costs none of the engine's retries. A request for a missing kind would be gone for a minute.
        if (cause !== missingCRD || !(await ticket.probe?.kindMissing())) {
            return true;
        }
        if (await ticket.probe?.interrupted()) {
            return false;
        }
    }
}

/** Sleeps until the pause is over or wake resolves. Resolves to false on Ctrl-C. */
async function rest(ticket: Ticket, pause: number, wake?: Promise<void>): Promise<boolean> {
    if (wake) {
        // A follower needs no watch of its own: its scout wakes it.
        const timer = new AbortController();
        await Promise.race([wake, sleep(Math.max(pause, 0), undefined, timer)]);
        timer.abort();
        return true;
    }
    const [end, watchEvery] = [performance.now() + pause, pace.intervalMs + 500];
    while (end - performance.now() > watchEvery) {
        await sleep(watchEvery);
        if (await ticket.probe?.interrupted()) {
            return false;
        }
    }
    await sleep(Math.max(end - performance.now(), 0));
    return true;
}

/**
 * Holds a resource in the program while its kind is missing, to spare it the provider's long pauses. It cannot tell
 * whether the engine would write the resource at all, as under --target, so it never fails, and it ends one brisk
 * period after the run first missed a kind.
 */
export async function awaitKind(ticket: Ticket, name: string, firstMissed: () => number): Promise<void> {
    if (pulumi.runtime.isDryRun() || !(await ticket.probe?.kindMissing())) {
        return;
    }
    const { token, deadlineMs } = ticket.lane.key;
    const end = firstMissed() + Math.min(pace.briskForMs, deadlineMs - providerPatienceMs);
    while (performance.now() < end) {
        await sleep(pace.intervalMs);
        if (!(await ticket.probe?.kindMissing())) {
            return;
        }
        await tell(ticket, missingCRD, subject(token, name), deadlineMs, `the cluster does not serve ${token}`);
    }
}

/** Names a resource in words: to attach a message to it would wait for its URN. */
function subject(token: string, name: string): string {
    return `${token.split(":").pop()} ${JSON.stringify(name)}`;
}

async function tell(ticket: Ticket, cause: Cause, who: string, deadline: number, last: string): Promise<void> {
    if (ticket.shouldTell(cause.id, pace.remindEveryMs)) {
        const progress = `${formatDuration(performance.now() - ticket.since)} of ${formatDuration(deadline)}`;
        await pulumi.log.warn(`${who} is waiting for ${cause.awaited} (${progress}): ${last}${serialHint()}`);
    }
}

/** Continues a line: of a longer message, a running update shows only the first. */
function serialHint(): string {
    return engine.workers() !== 1
        ? ""
        : " (With --parallel 1 a waiting resource can keep all others out. If this program installs the operator, " +
              "name the install with readiness.installedBy, or raise --parallel.)";
}
