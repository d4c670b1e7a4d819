// The files that a release reads: its values, and the SDK's copy of the chart.

import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import * as pulumi from "@pulumi/pulumi";
import { layered, reveal, Value } from "../values";
import type { Installation } from "./installation";
import { readAsset } from "./plan";

/** Returns what valueYamlFiles set. The provider merges the files itself, and reports those that it cannot read. */
export async function fileValues(files: Value): Promise<Value> {
    const list = reveal(files);
    if (!Array.isArray(list)) {
        return list;
    }
    const values = (file: Value) => (pulumi.isUnknown(file) ? file : contentOf(file).then(parseValues).catch(() => undefined));
    return layered(...(await Promise.all(list.map(reveal).map(values))));
}

async function contentOf(asset: Value): Promise<string> {
    const { text, path, uri } = asset as Partial<pulumi.asset.StringAsset & pulumi.asset.FileAsset & pulumi.asset.RemoteAsset>;
    if (uri === undefined) {
        return text ?? readFile((await path) ?? "", "utf8");
    }
    const address = new URL(await uri);
    return address.protocol === "file:" ? readFile(address, "utf8") : (await fetch(address)).text();
}

/** Reads YAML as Helm does: a bare no or off is false, and a repeated key is no error. */
function parseValues(content: string): Value {
    const yaml = require("js-yaml");
    const no = new yaml.Type("!no", { kind: "scalar", resolve: (word: string) => /^(no?|off)$/i.test(word), construct: () => false });
    return yaml.loadAll(content, null, { json: true, schema: yaml.DEFAULT_SCHEMA.extend({ implicit: [no] }) })[0];
}

/**
 * Spelled the same on every machine, as the user's own folders are not. The chart's path is an input of the release,
 * so any other choice would show as a change when the stack is run elsewhere.
 */
const sharedFolder = "/tmp";

/** Writes the SDK's copy of the chart where the provider can read it, and returns its path. */
export async function unpack(installation: Installation, archive: string): Promise<string> {
    const data = Buffer.from(readAsset(archive), "base64");
    try {
        return await replaceFile(`${sharedFolder}/crd2sdk-${archive}`, data);
    } catch (error) {
        const path = join(homedir(), ".cache", "crd2sdk", archive);
        installation.warn(`the chart is installed from ${path}, which shows as a change on other machines: ${error}`);
        return replaceFile(path, data);
    }
}

/** Never trusts a file that is there already. In a shared folder it fails if that file is another user's. */
async function replaceFile(path: string, data: Buffer): Promise<string> {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    const temporary = join(dirname(path), `.crd2sdk-${randomUUID()}`);
    try {
        await writeFile(temporary, data, { flag: "wx", mode: 0o600 });
        await rename(temporary, path);
    } finally {
        await rm(temporary, { force: true });
    }
    return path;
}
