// The programs that run on a real cluster.

import * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import * as awkward from "awkward";
import { Orchard, OrchardArgs, readiness, v1 } from "orchard";

/** What the Go test says about its part of the cluster. */
export interface Site {
    namespace: string;
    /** Values that point the chart at the test's webhook. */
    webhook: { url: string; caBundle: string; onlyNamespace: string };
    /** A file of manifests, or a chart's folder. */
    path: string;
    helmOptions: object;
}

function install(site: Site, name = site.namespace, opts?: pulumi.ComponentResourceOptions, args?: OrchardArgs): Orchard {
    const helmOptions = { namespace: site.namespace, skipAwait: true, ...site.helmOptions };
    return new Orchard(name, { crds: { enabled: false }, webhook: site.webhook, helmOptions, ...args }, opts);
}

function tree({ namespace }: Site, name = "oak", opts?: readiness.Options): v1.Tree {
    return new v1.Tree(name, { metadata: { name, namespace }, spec: { species: "Pear" } }, opts);
}

export const scenarios: Record<string, (site: Site) => void> = {
    component(site) {
        tree(site);
        install(site);
    },
    upgraded(site) {
        install(site, site.namespace, {}, { replicaCount: 2 });
        tree(site, "elm");
    },
    crowd(site) {
        for (let i = 0; i < 20; i++) {
            tree(site, `oak-${i}`);
        }
        install(site);
    },
    impatient: (site) => tree(site, "oak", { deadline: "3s" }),
    foreign({ namespace }) {
        const args = { apiVersion: "orchard.example.com/v1", kind: "Tree", metadata: { name: "oak", namespace }, spec: { species: "Pear" } };
        new k8s.apiextensions.CustomResource("oak", args, readiness.gate());
    },
    ready(site) {
        const row = tree(site, "oak", { waitFor: "Ready" }).status.apply((status) => `${status.row}`);
        new k8s.core.v1.ConfigMap("row", { metadata: { name: "row", namespace: site.namespace }, data: { row } });
    },
    configFile(site) {
        tree(site);
        readiness.installedBy(new k8s.yaml.v2.ConfigFile("operator", { file: site.path, skipAwait: true }));
    },
    olderConfigFile(site) {
        tree(site);
        readiness.installedBy(new k8s.yaml.ConfigFile("operator", { file: site.path, skipAwait: true }));
    },
    twoProviders(site) {
        for (const side of ["east", "west"]) {
            const provider = new k8s.Provider(side);
            tree(site, `${side}-oak`, { provider });
            install(site, `${site.namespace}-${side}`, { provider });
        }
    },
    // Nobody names this install, so only the queue leaves it a worker.
    fifty(site) {
        for (let i = 0; i < 50; i++) {
            tree(site, `oak-${i}`);
        }
        new k8s.yaml.v2.ConfigFile("operator", { file: site.path, skipAwait: true });
    },
    lateCRD: ({ namespace }) => new awkward.default_.v1.Promise("promise", { metadata: { name: "promise", namespace }, results: [] }),
    crds() {
        new awkward.pulumi.v1.Object("object", { metadata: { name: "object" }, spec: { pulumi: "a", "with space": true } });
        new awkward.CRDs("crds");
    },
    withCRDs(site) {
        install(site, "orchard", {}, { crds: {}, webhook: { enabled: false } });
        tree(site);
    },
    // What a hand-written component with the same token left in the stack.
    handWritten({ namespace, path }) {
        const parent = new pulumi.ComponentResource("orchard:index:Orchard", "orchard");
        const values = { crds: { keep: false }, webhook: { enabled: false } };
        new k8s.helm.v3.Release("orchard-helm", { chart: path, name: "old", namespace, skipAwait: true, values }, { parent });
    },
    example(site) {
        // No pods run here, and the chart comes from the disk.
        const changes = { startupapicheck: { enabled: false }, webhook: { url: { host: new URL(site.webhook.url).host } } };
        pulumi.runtime.registerStackTransformation(({ type, props, opts }) => {
            if (type !== "kubernetes:helm.sh/v3:Release") {
                return undefined;
            }
            const values = pulumi.output(props.values).apply((own) => ({ ...own, ...changes }));
            return { opts, props: { ...props, values, chart: site.path, version: undefined, repositoryOpts: undefined, skipAwait: true } };
        });
        delete require.cache[require.resolve("./example")];
        require("./example");
    },
};
