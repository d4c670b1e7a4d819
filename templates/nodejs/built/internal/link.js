"use strict";
// The connection to the plugin's gate: one JSON message on each line, over loopback.
var __createBinding = (this && this.__createBinding) || (Object.create ? (function(o, m, k, k2) {
    if (k2 === undefined) k2 = k;
    var desc = Object.getOwnPropertyDescriptor(m, k);
    if (!desc || ("get" in desc ? !m.__esModule : desc.writable || desc.configurable)) {
      desc = { enumerable: true, get: function() { return m[k]; } };
    }
    Object.defineProperty(o, k2, desc);
}) : (function(o, m, k, k2) {
    if (k2 === undefined) k2 = k;
    o[k2] = m[k];
}));
var __setModuleDefault = (this && this.__setModuleDefault) || (Object.create ? (function(o, v) {
    Object.defineProperty(o, "default", { enumerable: true, value: v });
}) : function(o, v) {
    o["default"] = v;
});
var __importStar = (this && this.__importStar) || (function () {
    var ownKeys = function(o) {
        ownKeys = Object.getOwnPropertyNames || function (o) {
            var ar = [];
            for (var k in o) if (Object.prototype.hasOwnProperty.call(o, k)) ar[ar.length] = k;
            return ar;
        };
        return ownKeys(o);
    };
    return function (mod) {
        if (mod && mod.__esModule) return mod;
        var result = {};
        if (mod != null) for (var k = ownKeys(mod), i = 0; i < k.length; i++) if (k[i] !== "default") __createBinding(result, mod, k[i]);
        __setModuleDefault(result, mod);
        return result;
    };
})();
Object.defineProperty(exports, "__esModule", { value: true });
exports.Link = void 0;
const net = __importStar(require("node:net"));
const readline = __importStar(require("node:readline"));
class Link {
    socket;
    waiting = new Map();
    asked = 0;
    constructor(address) {
        this.socket = address.then(({ port, secret }) => {
            // It keeps the program alive only while an answer is awaited.
            const socket = net.connect({ port, host: "127.0.0.1", noDelay: true }).unref();
            socket.write(`${secret}\n`);
            readline.createInterface(socket).on("error", () => socket.destroy()).on("line", (line) => {
                const { id, ...answer } = JSON.parse(line);
                this.waiting.get(id)?.(answer);
            });
            return socket.on("close", () => this.waiting.forEach((resolve) => resolve(gone)));
        });
    }
    tell(message) {
        void this.socket.then((socket) => socket.destroyed || socket.write(`${JSON.stringify(message)}\n`));
    }
    async ask(message) {
        const socket = await this.socket;
        if (socket.destroyed) {
            return gone;
        }
        const id = ++this.asked;
        const answer = await new Promise((resolve) => {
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
exports.Link = Link;
const gone = { error: "the plugin pulumi-resource-crd2sdk has ended" };
