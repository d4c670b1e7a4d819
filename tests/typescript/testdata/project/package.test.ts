import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";

/** Lists the files that a new process has loaded after the code. */
function loadedBy(code: string): string {
    return execFileSync(process.execPath, ["-e", `Promise.resolve(${code}).then(() => console.log(Object.keys(require.cache).join("\\n")))`]).toString();
}

for (const code of ['require("cert-manager").v1.Issuer', 'import("cert-manager").then((sdk) => sdk.certmanager.v1.Issuer)']) {
    test(`${code} loads no other group, no runtime and no Kubernetes classes`, () => {
        const loaded = loadedBy(code);
        assert.match(loaded, /cert-manager\/certmanager\/v1/);
        assert.doesNotMatch(loaded, /acme|internal\/(install|assets|guard)|@pulumi\/kubernetes\/index/);
    });
}

test("a group loads alone", () => {
    const loaded = loadedBy('require("cert-manager/acme").v1.Order');
    assert.match(loaded, /cert-manager\/acme\/v1/);
    assert.doesNotMatch(loaded, /certmanager/);
});

test("the package names its plugin, and shares the project's Pulumi", () => {
    const manifest = require("cert-manager/package.json");
    assert.deepEqual([manifest.pulumi.name, manifest.pulumi.server], ["crd2sdk", "github://api.github.com/crd2sdk/crd2sdk"]);
    assert.deepEqual([manifest.scripts, manifest.dependencies], [undefined, undefined]);
    assert.deepEqual(Object.keys(manifest.peerDependencies), ["@pulumi/kubernetes", "@pulumi/pulumi"]);
});
