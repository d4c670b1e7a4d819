// Runs a program that is given as data (see program_test.go): node driver.js REQUEST.json

import * as fs from "node:fs";
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import { LocalWorkspace } from "@pulumi/pulumi/automation";

interface Declaration {
    name: string;
    form: "generated" | "stock" | "untyped" | "bare" | "component" | "example";
    sdk: string;
    type: string;
    args: Record<string, unknown> | null;
    parent?: string;
    provider?: string;
    dependsOn?: string[];
    formerName?: string;
    protect?: boolean;
    retainOnDelete?: boolean;
    deadline?: string;
    waitFor?: string;
    waitForField?: Record<string, string | number>;
    import?: string;
    gatedBy?: string;
    installs?: string;
    inApply?: boolean;
    afterAPause?: boolean;
}

interface Request {
    stackName: string;
    workDir: string;
    operation: "preview" | "up" | "deploy";
    program: Declaration[] | null;
    changesFile: string;
    parallel: number;
    continueOnError: boolean;
    refresh: boolean;
}

type Class = new (name: string, args: object, opts: object) => pulumi.Resource;
type Resources = Map<string | undefined, pulumi.Resource>;

function member(root: unknown, path: string[]): unknown {
    return path.reduce((at, key) => (at as Record<string, unknown>)[key], root);
}

function readinessOf(sdk: string): typeof import("orchard").readiness {
    return require(sdk).readiness;
}

function toInput(value: unknown, resources: Resources): unknown {
    if (Array.isArray(value)) {
        return value.map((item) => toInput(item, resources));
    }
    if (typeof value !== "object" || value === null) {
        return value;
    }
    const special = value as { $?: string; value: string; of: string; path: string[] };
    switch (special.$) {
        case "secret":
            return pulumi.secret(toInput(special.value, resources));
        case "asset":
            return new pulumi.asset.StringAsset(special.value);
        case "unknown":
            return pulumi.output(pulumi.unknown);
        case "slowly":
            return new Promise((resolve) => setTimeout(resolve, 4000, special.value));
        case "reference":
            return (resources.get(special.of) as unknown as { ref(): unknown }).ref();
        case "output":
            return pulumi.interpolate`${member(resources.get(special.of), special.path)}`;
    }
    return Object.fromEntries(Object.entries(value).map(([key, entry]) => [key, toInput(entry, resources)]));
}

function construct(d: Declaration, resources: Resources): pulumi.Resource {
    const args = toInput(d.args ?? {}, resources) as object;
    const { protect, retainOnDelete, deadline, waitFor, waitForField } = d;
    const own = {
        protect, retainOnDelete, deadline, waitFor, waitForField, import: d.import,
        parent: resources.get(d.parent),
        provider: resources.get(d.provider) as pulumi.ProviderResource | undefined,
        dependsOn: d.dependsOn?.map((name) => resources.get(name)!),
        aliases: d.formerName ? [{ name: d.formerName }] : undefined,
    };
    const opts = d.gatedBy ? readinessOf(d.gatedBy).gate(own) : own;
    const [, module, kind] = d.type.split(":");
    switch (d.form) {
        case "generated":
            if (d.type === "Provider") {
                return new (require(d.sdk).Provider)(d.name);
            }
            return new (member(require(d.sdk), d.type.split("/")) as Class)(d.name, args, opts);
        case "untyped":
            return new (k8s.apiextensions.CustomResource as Class)(d.name, args, opts);
        case "component":
            return new pulumi.ComponentResource(d.type, d.name, {}, opts);
        case "bare":
            return new (class extends pulumi.CustomResource {})(d.type, d.name, kind === "Release" ? args : { ...args, apiVersion: module, kind }, opts);
    }
    // The module "helm.sh/v3" is k8s.helm.v3.
    const path = module === "providers" ? ["Provider"] : [...module.replace(/\.[^/]*/, "").split("/"), kind];
    return new (member(k8s, path) as Class)(d.name, args, opts);
}

// No pods run here, and the chart comes from the disk, so the example's component gets other options.
function runExample(helmOptions: Record<string, unknown>): void {
    pulumi.runtime.registerStackTransformation(({ props, opts }) => ("helmOptions" in props ? { opts, props: { ...props, helmOptions } } : undefined));
    delete require.cache[require.resolve("./example")];
    require("./example");
}

function declare(program: Declaration[]): void {
    const resources: Resources = new Map();
    for (const d of program) {
        if (d.form === "example") {
            runExample(d.args!);
        } else if (d.inApply || d.afterAPause) {
            pulumi.output(new Promise<boolean>((resolve) => setTimeout(resolve, d.afterAPause ? 3000 : 0, true))).apply(() => construct(d, resources).urn);
        } else {
            resources.set(d.name, construct(d, resources));
        }
        if (d.installs) {
            readinessOf(d.installs).installedBy(resources.get(d.name)!);
        }
    }
}

async function main({ stackName, workDir, operation, program, changesFile, parallel, continueOnError, refresh }: Request): Promise<void> {
    const interrupt = new AbortController();
    process.on("SIGTERM", () => interrupt.abort());
    const stack = await LocalWorkspace.selectStack({ stackName, projectName: "rig", program: async () => declare(program ?? []) }, { workDir });
    const print = (text: string) => process.stdout.write(text);
    const options = { parallel, refresh, signal: interrupt.signal, onOutput: print };
    if (operation !== "up") {
        const changes = (await stack.preview({ ...options, diff: true, onError: print })).changeSummary;
        fs.writeFileSync(changesFile, JSON.stringify(changes));
    }
    if (operation !== "preview") {
        await stack.up({ ...options, continueOnError });
    }
}

main(JSON.parse(fs.readFileSync(process.argv[2], "utf8"))).catch((error) => {
    console.error(String(error).slice(0, 2000));
    process.exitCode = 1;
});
