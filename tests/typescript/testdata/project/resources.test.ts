import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as k8s from "@pulumi/kubernetes";
import { getVersion } from "@pulumi/kubernetes/utilities";
import * as pulumi from "@pulumi/pulumi";
import * as awkward from "awkward";
import * as certmanager from "cert-manager";
import { Orchard, otherFields, readiness, v1 } from "orchard";
import { register, secret, unknown, valueOf } from "./mocks";

const pear = { spec: { species: "Pear" } } as const;

test("what is unset is not sent, and what is empty is", async () => {
    const { tree } = await register(() => new v1.Tree("tree", { spec: { species: "Pear", height: 0, netted: false, tags: {}, groveRef: undefined } }));
    assert.deepEqual(tree.inputs, { apiVersion: "orchard.example.com/v1", kind: "Tree", spec: { species: "Pear", height: 0, netted: false, tags: {} } });
    assert.equal(tree.type, "kubernetes:orchard.example.com/v1:Tree");
    assert.equal(tree.version, getVersion());
});

test("otherFields sets what the types lack, at any depth", async () => {
    const { tree } = await register(() => new v1.Tree("tree", { spec: { species: "Pear", ...otherFields({ height: null }) }, ...otherFields({ top: 1 }) }));
    assert.deepEqual([tree.inputs.spec, tree.inputs.top], [{ species: "Pear", height: null }, 1]);
});

test("waitFor adds its annotation, and leaves secrets and unknowns where they stand", async () => {
    const metadata = { name: "oak", labels: { a: pulumi.secret("s"), b: unknown<string>() } };
    const { tree } = await register(() => new v1.Tree("tree", { ...pear, metadata }, { waitFor: ["Ready", "Sick=False"], waitForField: { "status.row": 7, ".status.age": "" } }), { preview: true });
    assert.deepEqual(tree.inputs.metadata, {
        name: "oak",
        labels: { a: secret("s"), b: pulumi.runtime.unknownValue },
        annotations: { "pulumi.com/waitFor": '["condition=Ready","condition=Sick=False","jsonpath={.status.row}=7","jsonpath={.status.age}"]' },
    });
});

test("a reference names its object, and is a dependency", async () => {
    const { tree, harvest } = await register(() => {
        const grove = new v1.Grove("grove");
        const tree = new v1.Tree("tree", { metadata: { namespace: "east" }, spec: { species: "Pear", groveRef: grove.ref() } });
        new v1.Harvest("harvest", { spec: { treeRef: tree.ref() } });
    });
    assert.deepEqual(tree.inputs.spec.groveRef, { name: "grove", kind: "Grove", group: "orchard.example.com" });
    assert.deepEqual(harvest.inputs.spec.treeRef, { name: "tree", namespace: "east" });
    assert.deepEqual(harvest.dependencies, ["tree"]);
});

test("a patch needs no field, at any depth", async () => {
    const { tree } = await register(() => new v1.TreePatch("tree", { metadata: { name: "oak" }, spec: { groveRef: { kind: "Grove" } } }));
    assert.deepEqual([tree.type, tree.inputs.kind], ["kubernetes:orchard.example.com/v1:TreePatch", "Tree"]);
    // @ts-expect-error a misspelt field is still a mistake
    void (() => new v1.TreePatch("tree", { spec: { groveRef: { knid: "Grove" } } }));
});

test("get reads an object, and needs no arguments", async () => {
    const registered = await register(async () => {
        const tree = v1.Tree.get("tree", "east/oak");
        assert.ok(v1.Tree.isInstance(tree) && !v1.Grove.isInstance(tree));
        assert.equal(await valueOf(tree.metadata.name), "tree");
    });
    assert.deepEqual(registered, {});
});

test("a resource follows its own SDK's install on its own provider", async () => {
    const registered = await register(() => {
        const [east, west] = [new k8s.Provider("east"), new k8s.Provider("west")];
        new Orchard("a", {}, { provider: east });
        new v1.Tree("early", pear, { provider: east });
        const b = new Orchard("b", {}, { providers: [west] });
        const own = new v1.Tree("late", pear, { provider: west });
        new v1.Tree("child", pear, { parent: b, dependsOn: own });
        new v1.Tree("default", pear);
        new v1.Tree("before", pear, { provider: east, beforeInstall: true });
        new certmanager.v1.Issuer("other", { spec: {} }, { provider: east });
    });
    const edges = ["early", "late", "child", "default", "before", "other"].map((name) => registered[name].dependencies);
    assert.deepEqual(edges, [["a"], ["b"], ["b", "late"], [], [], []]);
});

test("one run's install is not the next one's", async () => {
    await register(() => new Orchard("orchard"));
    const { tree } = await register(() => new v1.Tree("tree", pear));
    assert.deepEqual(tree.dependencies, []);
});

test("an install that needs an earlier resource does not deadlock", async () => {
    const registered = await register(() => new Orchard("orchard", { podAnnotations: { tree: new v1.Tree("tree", pear).metadata.name } }));
    assert.deepEqual([registered.tree.dependencies, registered.orchard.dependencies], [[], ["tree"]]);
});

test("installedBy and gate give foreign resources the edge", async () => {
    const registered = await register(() => {
        readiness.installedBy(new k8s.core.v1.ConfigMap("install"));
        new k8s.core.v1.Secret("foreign", {}, readiness.gate());
        const parent = new pulumi.ComponentResource("test:index:Group", "group", {}, readiness.gate());
        new k8s.core.v1.Secret("below", {}, { parent });
        new (class extends pulumi.CustomResource {})("cloud:index:Bucket", "bucket", {}, { parent });
    });
    assert.deepEqual(["foreign", "below", "bucket"].map((name) => registered[name].dependencies), [["install"], ["install"], []]);
});

test("a field that would be lost is an error", async () => {
    await register(() => {
        assert.throws(() => new awkward.pulumi.v1.Object("object", { id: "a" }), /cannot send a top-level field named id/);
    });
});

test("a converted program registers exactly its manifests", async () => {
    const manifests = require("js-yaml").loadAll(readFileSync(`${process.argv[2]}/tests/typescript/testdata/manifests.yaml`, "utf8"));
    const { odd, converted, untyped } = await register(() => require("./converted"));
    assert.deepEqual([odd.inputs, converted.inputs, untyped.inputs], manifests);
    assert.deepEqual(converted.dependencies, ["odd"]);
});
