// Marks the chart's CRDs that are in the cluster already as the release's, because Helm refuses them otherwise.
// They were applied by hand, or kept when an earlier release went.

import * as pulumi from "@pulumi/pulumi";
import { layered, lookUp, text, Value } from "../values";
import { crdsAmong, patch, stub, warnOfOtherOwners } from "./crds";
import { crdType, patchType, releaseType } from "./history";
import { Child, Installation, read } from "./installation";
import type { Release } from "./release";

const releaseNameKey = "meta.helm.sh/release-name";
const releaseNamespaceKey = "meta.helm.sh/release-namespace";
const adoptRole = "adopt-";
const ownerRole = "owner-";

export async function adopt(installation: Installation, { inputs, previous, rendered }: Release): Promise<Child[]> {
    const history = await installation.history;
    const name = inputs.name;
    const namespace = inputs.namespace ?? (text(previous, "namespace") || pulumi.runtime.getConfig("kubernetes:namespace") || "default");
    const same = text(name) === text(previous, "name") && text(namespace) === text(previous, "namespace");
    const owned = same ? crdsAmong(lookUp(previous, "resourceNames")) : [];

    // A patch stays in the program once it is there, so that the next preview is empty.
    const earlier = rendered.map((crd) => history.has(patchType, adoptRole + crd));
    const found = await Promise.all(rendered.map((crd, i) => !earlier[i] && !owned.includes(crd) && installation.exists(crdType, crd)));

    const children: Child[] = [];
    for (const [i, crd] of rendered.entries()) {
        const first = i === found.indexOf(true);
        if (first || history.has(patchType, ownerRole + crd)) {
            // An empty patch changes nothing, and returns the live object.
            const live = patch(installation, ownerRole + crd, stub(crd));
            if (first) {
                await checkOwner(installation, crd, await read(live.metadata), previous);
            }
            children.push(live);
        }
    }
    const adopted = rendered.filter((_, i) => earlier[i] || found[i]);
    warnOfOtherOwners(installation, history, adopted, adoptRole);
    const metadata = {
        labels: { "app.kubernetes.io/managed-by": "Helm" },
        annotations: {
            "pulumi.com/patchFieldManager": "crd2sdk-adopt",
            "pulumi.com/patchForce": "true",
            [releaseNameKey]: name,
            [releaseNamespaceKey]: namespace,
        },
    };
    return [...children, ...adopted.map((crd) => patch(installation, adoptRole + crd, layered(stub(crd), { metadata })))];
}

/** Refuses a CRD that belongs to another release, if that release is still installed. */
async function checkOwner(installation: Installation, crd: string, metadata: Value, previous: Value): Promise<void> {
    const [name, namespace] = [releaseNameKey, releaseNamespaceKey].map((key) => text(metadata, "annotations", key));
    const own = name === text(previous, "name") && namespace === text(previous, "namespace");
    if (name && !own && (await installation.exists(releaseType, `${namespace}/${name}`))) {
        throw installation.error(
            `CRD ${crd} belongs to the Helm release ${namespace}/${name}, which is still installed. ` +
                "Remove that release, or switch this one's CRDs off in its values",
        );
    }
}
