// The connection to the plugin's gate: one JSON message on each line, over loopback.

import * as net from "node:net";
import * as readline from "node:readline";

export interface Address {
    port: number;
    secret: string;
}

export interface Answer {
    error?: string;
    /** The URNs that a resource is to depend on, one on each line. */
    edge?: string;
    /** Today's cluster would wrongly refuse the resource in this preview. */
    misjudged?: boolean;
    retry?: boolean;
}

export class Link {
    private readonly socket: Promise<net.Socket>;
    private readonly waiting = new Map<number, (answer: Answer) => void>();
    private asked = 0;

    constructor(address: Promise<Address>) {
        this.socket = address.then(({ port, secret }) => {
            // It keeps the program alive only while an answer is awaited.
            const socket = net.connect({ port, host: "127.0.0.1", noDelay: true }).unref();
            socket.write(`${secret}\n`);
            readline.createInterface(socket).on("error", () => socket.destroy()).on("line", (line) => {
                const { id, ...answer } = JSON.parse(line) as Answer & { id: number };
                this.waiting.get(id)?.(answer);
            });
            return socket.on("close", () => this.waiting.forEach((resolve) => resolve(gone)));
        });
    }

    tell(message: object): void {
        void this.socket.then((socket) => socket.destroyed || socket.write(`${JSON.stringify(message)}\n`));
    }

    async ask(message: object): Promise<Answer> {
        const socket = await this.socket;
        if (socket.destroyed) {
            return gone;
        }
        const id = ++this.asked;
        const answer = await new Promise<Answer>((resolve) => {
            this.waiting.set(id, resolve);
            socket.ref().write(`${JSON.stringify({ ...message, id })}\n`);
        });
        this.waiting.delete(id);
        if (this.waiting.size === 0) {
            socket.unref();
        }
        return answer;
    }
}

const gone: Answer = { error: "the plugin pulumi-resource-crd2sdk has ended" };
