// Decides when resources go to the engine, because each waiting hook holds one of its few workers.

import type { Probe } from "./probe";

/** Groups the resources that become possible together. Kinds differ: one's CRD may come from another. */
export interface LaneKey {
    provider?: object;
    token: string;
    deadlineMs: number;
    /** Such a lane is always open. Its resources may stay long after the write, or leave unseen. */
    unordered: boolean;
}

class Lane {
    inside = 0;
    proven = false;
    /** One resource watches for the kind, for all of the lane. */
    kindAwaited?: Promise<void>;
    /** Repeats its request for all of the lane. The others rest until it is done. */
    scout?: { ticket: Ticket; done: Promise<void>; resign(): void };
    told?: { cause: string; at: number };

    constructor(readonly key: LaneKey) {}

    get open(): boolean {
        return this.key.unordered || (this.proven && !this.scout);
    }
}

/** One resource's passage. */
export class Ticket {
    /** When the deadline started. */
    since = performance.now();
    /** When the latest request started. */
    attempted = this.since;
    nudged = false;
    failed = false;
    admit = () => {};

    constructor(
        readonly lane: Lane,
        readonly probe?: Probe,
    ) {}

    /**
     * Notes that the resource met an operator that is not ready. Returns undefined if it is to try again itself, and
     * otherwise a promise of its scout's answer.
     */
    follow(): Promise<void> | undefined {
        const lane = this.lane;
        if (!lane.scout && !lane.key.unordered) {
            let resign = () => {};
            const done = new Promise<void>((resolve) => (resign = resolve));
            lane.proven = false;
            lane.scout = { ticket: this, done, resign };
        }
        return lane.scout?.ticket === this ? undefined : lane.scout?.done;
    }

    /** Notes that the resource will not try again. Its followers wake now: the engine may wait for them first. */
    fail(): void {
        this.failed = true;
        this.resign();
    }

    resign(): void {
        if (this.lane.scout?.ticket === this) {
            this.lane.scout.resign();
            this.lane.scout = undefined;
        }
    }

    /** Allows a lane one message for each new cause, and a reminder now and then. */
    shouldTell(cause: string, remindEveryMs: number): boolean {
        const { told } = this.lane;
        if (told?.cause === cause && performance.now() - told.at < remindEveryMs) {
            return false;
        }
        this.lane.told = { cause, at: performance.now() };
        return true;
    }
}

/**
 * Always leaves the engine one worker, for an install that nobody named. Within that, a lane sends one resource
 * ahead, and opens when that one has got through.
 */
export class Queue {
    /** Bounds the resources inside the engine. */
    private readonly places: number;
    /** Bounds those of them whose lane is not open. */
    private readonly probes: number;
    private readonly lanes: Lane[] = [];
    private readonly waiting = new Set<Ticket>();
    private inside = 0;
    private lastThrough = 0;
    private nudge?: NodeJS.Timeout;

    constructor(
        workers: number,
        private readonly admitEveryMs: number,
        private readonly isOver: () => boolean,
    ) {
        this.places = Math.max(1, workers - 1);
        this.probes = Math.max(1, Math.floor(workers / 3));
    }

    /** Returns a ticket, which takes no place until it enters. */
    issue(key: LaneKey, probe?: Probe): Ticket {
        const fields = ["provider", "token", "deadlineMs", "unordered"] as const;
        let lane = this.lanes.find((lane) => fields.every((field) => lane.key[field] === key[field]));
        if (!lane) {
            this.lanes.push((lane = new Lane(key)));
        }
        return new Ticket(lane, probe);
    }

    /** Resolves when the resource may go to the engine. */
    enter(ticket: Ticket): Promise<void> {
        return new Promise((resolve) => {
            ticket.admit = resolve;
            this.waiting.add(ticket);
            this.advance();
        });
    }

    /** Gives up the place of a resource that the engine has finished with. */
    leave(ticket: Ticket, registered: boolean): void {
        this.inside--;
        ticket.lane.inside--;
        ticket.resign();
        if (registered && !ticket.failed) {
            ticket.lane.proven = true;
            this.lastThrough = performance.now();
            if (ticket.nudged) {
                this.admitOneMore();
            }
        }
        this.advance();
    }

    private advance(): void {
        let probing = this.lanes.reduce((sum, lane) => sum + (lane.open ? 0 : lane.inside), 0);
        for (const ticket of this.waiting) {
            if (this.inside >= this.places) {
                break;
            }
            if (ticket.lane.open) {
                this.admit(ticket);
            } else if (ticket.lane.inside === 0 && probing < this.probes) {
                probing++;
                this.admit(ticket);
            }
        }
        // The requests of those inside keep the process alive. After a failure, this timer must not.
        if (this.waiting.size > 0) {
            this.nudge ??= setTimeout(() => {
                this.nudge = undefined;
                if (!this.isOver()) {
                    this.admitOneMore();
                    this.advance();
                }
            }, this.admitEveryMs).unref();
        }
    }

    /** Goes past the rule for lanes, in case those inside wait for one that is still outside. */
    private admitOneMore(): void {
        if (this.waiting.size > 0 && this.inside < this.places) {
            const next = [...this.waiting].reduce((best, ticket) => (ticket.lane.inside < best.lane.inside ? ticket : best));
            next.nudged = true;
            this.admit(next);
        }
    }

    private admit(ticket: Ticket): void {
        this.waiting.delete(ticket);
        this.inside++;
        ticket.lane.inside++;
        // Time in a queue that stood still counts towards the deadline. Time in one that moved does not.
        ticket.since = Math.max(ticket.since, this.lastThrough);
        ticket.attempted = performance.now();
        ticket.admit();
    }
}
