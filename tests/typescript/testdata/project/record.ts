// Runs programs under mocks, and prints the inputs that each registers: node record.js PROGRAMS.json

import * as pulumi from "@pulumi/pulumi";
import { register } from "./mocks";

async function main(programs: Record<string, Record<string, string>>): Promise<void> {
    const inputs: Record<string, unknown[]> = {};
    for (const [program, secrets] of Object.entries(programs)) {
        const config = Object.fromEntries(Object.entries(secrets).map(([key, value]) => [`project:${key}`, value]));
        inputs[program] = Object.values(await register(() => require(`./${program}`), { config, key: (type, name) => `${type} ${name}` })).map((r) => r.inputs);
    }
    console.log(JSON.stringify(inputs, (_, value) => pulumi.runtime.unwrapRpcSecret(value)));
}

void main(require(process.argv[2]));
