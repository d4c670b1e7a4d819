import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import * as awkward from "awkward";
import { CertManager, CertManagerArgs, otherFields } from "cert-manager";
import { Orchard } from "orchard";
import { register, secret, Settings, unknown } from "./mocks";

async function release(args: () => CertManagerArgs, settings?: Settings) {
    return (await register(() => new CertManager("cm", args()), settings))["cm-helm"].inputs;
}

const file = (text: string) => new pulumi.asset.StringAsset(text);

test("the release is the SDK's chart, named after the component, with the CRDs on", async () => {
    const { version, ...inputs } = await release(() => ({}));
    assert.match(version, /^v1\.21\./);
    assert.deepEqual(inputs, {
        name: "cm",
        chart: "cert-manager",
        repositoryOpts: { repo: "https://charts.jetstack.io" },
        values: { crds: { enabled: true } },
        compat: "true",
    });
});

test("a chart with no address is installed from the SDK's copy", async () => {
    const registered = await register(() => new Orchard("orchard"));
    assert.match(gunzipSync(readFileSync(registered["orchard-helm"].inputs.chart)).toString(), /name: orchard/);
});

test("the user's choice about CRDs stands, wherever it is made", async () => {
    assert.deepEqual((await release(() => ({ installCRDs: true }))).values, { installCRDs: true });
    assert.deepEqual((await release(() => ({ helmOptions: { values: { crds: { enabled: false } } } }))).values, { crds: { enabled: false } });
    assert.deepEqual((await release(() => ({ helmOptions: { valueYamlFiles: [file("crds: {enabled: no}")] } }))).values, {});
});

test("typed values go over untyped ones, and nulls and empty lists are sent", async () => {
    const inputs = await release(() => ({
        webhook: { replicaCount: 2, extraArgs: [] },
        ...otherFields({ nodeSelector: null }),
        helmOptions: { values: { webhook: { replicaCount: 1, hostNetwork: true } } },
    }));
    assert.deepEqual(inputs.values, { webhook: { replicaCount: 2, hostNetwork: true, extraArgs: [] }, nodeSelector: null, crds: { enabled: true } });
    assert.equal(inputs.allowNullValues, true);
});

test("secrets and unknowns stay where they stand", async () => {
    const args = () => ({ http_proxy: pulumi.secret("s"), replicaCount: unknown<number>(), helmOptions: { repositoryOpts: { password: "p" } } });
    const inputs = await release(args, { preview: true });
    assert.deepEqual(inputs.values, { http_proxy: secret("s"), replicaCount: pulumi.runtime.unknownValue, crds: { enabled: true } });
    assert.deepEqual(inputs.repositoryOpts.password, secret("p"));
});

test("helmOptions may be one output, and a secret one", async () => {
    const inputs = await release(() => ({ helmOptions: pulumi.secret({ namespace: "n", values: { http_proxy: "s" } }) }));
    assert.deepEqual([inputs.namespace, inputs.values], [secret("n"), secret({ http_proxy: "s", crds: { enabled: true } })]);
});

test("the component keeps no values of its own in the state", async () => {
    const { cm } = await register(() => new CertManager("cm", { http_proxy: "plain" }));
    assert.deepEqual(cm.inputs, {});
});

test("the release depends on the sources of its inputs, and a dependant on all children", async () => {
    const registered = await register(() => {
        new CertManager("cm", { helmOptions: { namespace: new k8s.core.v1.Namespace("ns").metadata.name } });
        new k8s.core.v1.ConfigMap("after", {}, { dependsOn: new awkward.CRDs("crds") });
        new awkward.default_.v1.Promise("promise", { results: [] });
    });
    const crds = ["crds-objects.pulumi.example.com", "crds-promises.default.example.com"];
    assert.deepEqual(["cm-helm", "after", "promise"].map((name) => registered[name].dependencies), [["ns"], crds, crds]);
    assert.equal(registered[crds[0]].inputs.spec.names.kind, "Object");
});
