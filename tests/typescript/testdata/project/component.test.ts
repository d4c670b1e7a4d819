import assert from "node:assert/strict";
import { test } from "node:test";
import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import * as awkward from "awkward";
import { CertManager, otherFields } from "cert-manager";
import { register, secret, unknown } from "./mocks";

test("mocks see the component under its token, with its values and options", async () => {
    const { cm } = await register(() => new CertManager("cm", {
        webhook: { replicaCount: 2, extraArgs: [] },
        ...otherFields({ nodeSelector: null, id: "a" }),
        helmOptions: { adoptRelease: true },
    }));
    assert.equal(cm.type, "kubernetes-cert-manager:index:CertManager");
    assert.deepEqual(cm.inputs, { values: { webhook: { replicaCount: 2, extraArgs: [] }, nodeSelector: null, id: "a" }, helmOptions: { adoptRelease: true } });
});

test("secrets and unknowns stay where they stand", async () => {
    const { cm } = await register(() => new CertManager("cm", { http_proxy: pulumi.secret("s"), replicaCount: unknown<number>() }), { preview: true });
    assert.deepEqual(cm.inputs.values, { http_proxy: secret("s"), replicaCount: pulumi.runtime.unknownValue });
});

test("a component depends on the sources of its inputs, and its SDK's resources on it", async () => {
    const registered = await register(() => {
        new CertManager("cm", { helmOptions: { namespace: new k8s.core.v1.Namespace("ns").metadata.name } });
        assert.ok(awkward.CRDs.isInstance(new awkward.CRDs("crds", { excludeCrds: ["objects.*"] })));
        new awkward.default_.v1.Promise("promise", { results: [] });
    });
    assert.deepEqual(["cm", "promise"].map((name) => registered[name].dependencies), [["ns"], ["crds"]]);
});
