// Tells an operator that is not ready yet from a request that is wrong, and says how often to ask again.

import { rules } from "./data";

/** The form of the rules, which the runtimes of all languages share. */
export interface Rules {
    causes: Cause[];
    /** These open an answer about the request itself, which waiting cannot change. */
    verdicts: string[];
    pace: {
        deadlineMs: number;
        previewDeadlineMs: number;
        intervalMs: number;
        briskForMs: number;
        maxFailures: number;
        remindEveryMs: number;
        admitEveryMs: number;
    };
}

/** A part of an operator that can be late. */
export interface Cause {
    id: string;
    /** Completes "waiting for". */
    awaited: string;
    /** Tells the user where to look. */
    check: string;
    patterns: string[];
}

export const pace = rules.pace;

export const missingCRD = rules.causes.filter((cause) => cause.id === "crd")[0];

const matcher = new RegExp(
    [...rules.causes.map((cause) => `(?<${cause.id}>${cause.patterns.join("|")})`), ...rules.verdicts].join("|"),
);

/**
 * Returns what is late, if an error message says that something is. The earliest match decides: the server names its
 * verdict before it quotes a webhook or a value, so quoted text never passes for a cause.
 */
export function classify(message: string): Cause | undefined {
    const groups = matcher.exec(message)?.groups;
    return rules.causes.find((cause) => groups?.[cause.id]);
}

/**
 * Returns the milliseconds from one attempt to the next, or undefined when it is time to give up. Pulumi caps the
 * retries, so after a brisk start the attempts that are left are spread out, and the last falls on the deadline.
 */
export function nextInterval(failures: number, waitedMs: number, deadlineMs: number): number | undefined {
    const attemptsLeft = pace.maxFailures - failures;
    const timeLeft = deadlineMs - waitedMs;
    if (attemptsLeft <= 0 || timeLeft <= 0) {
        return undefined;
    }
    const spread = waitedMs >= pace.briskForMs ? timeLeft / attemptsLeft : 0;
    return Math.min(Math.max(pace.intervalMs, spread), timeLeft);
}
