// Opens documents in yaml-language-server as an editor does, and prints its problems and its hover text for each.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const [program, schemas, cases] = process.argv.slice(2);
const rpc = createRequire(program)("vscode-jsonrpc/node");
const server = spawn(process.execPath, [program, "--stdio"]);
const editor = rpc.createMessageConnection(new rpc.StreamMessageReader(server.stdout), new rpc.StreamMessageWriter(server.stdin));
const waiting = new Map();
editor.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => waiting.get(uri)?.(diagnostics));
// With the public stores off, the server downloads nothing.
const settings = { validate: true, hover: true, schemaStore: { enable: false }, kubernetesCRDStore: { enable: false } };
const configured = new Promise((resolve) =>
    editor.onRequest("workspace/configuration", ({ items }) => {
        resolve();
        return items.map(({ section }) => (section === "yaml" ? settings : {}));
    }),
);
editor.listen();
await editor.sendRequest("initialize", { processId: process.pid, rootUri: null, capabilities: { workspace: { configuration: true } } });
await editor.sendNotification("initialized", {});
await configured;

const answers = [];
for (const { Schema, Text } of JSON.parse(cases)) {
    const uri = pathToFileURL(`${schemas}/${answers.length}.yaml`).href;
    const lines = [`# yaml-language-server: $schema=./${Schema}`, ...Text.split("\n")];
    const problems = new Promise((resolve) => waiting.set(uri, resolve));
    await editor.sendNotification("textDocument/didOpen", { textDocument: { uri, languageId: "yaml", version: 1, text: lines.join("\n") } });
    const Problems = (await problems).map(({ message }) => message).join("\n");
    const hover = await editor.sendRequest("textDocument/hover", { textDocument: { uri }, position: { line: lines.length - 1, character: 3 } });
    answers.push({ Problems, Hover: hover?.contents.value ?? "" });
}
console.log(JSON.stringify(answers));
editor.dispose();
server.kill();
