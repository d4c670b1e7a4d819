// Applies CRDs so that no destroy deletes them, unless it is told to.

import * as pulumi from "@pulumi/pulumi";
import { plan } from "../data";
import { Fields, layered, lookUp, mapFields, text, toInput, Value } from "../values";
import { crdType, History, patchType } from "./history";
import { Child, Installation, read } from "./installation";
import { readAsset } from "./plan";

const crdVersion = "apiextensions.k8s.io/v1";
const crdKind = "CustomResourceDefinition";
const deleteRole = "delete-";

/** Creates or upgrades CRDs from the SDK's assets. */
export function apply(installation: Installation, names: string[]): Child[] {
    const annotations = {
        "pulumi.com/patchFieldManager": "crd2sdk",
        "pulumi.com/patchForce": "true",
        "pulumi.com/waitFor": "condition=Established",
        // An earlier version of the chart may have had the CRD among its templates, and Helm deletes what an upgrade drops.
        "helm.sh/resource-policy": "keep",
    };
    void installation.history.then((history) => warnOfOtherOwners(installation, history, names, ""));
    return names.map((name) => patch(installation, name, layered(JSON.parse(readAsset(`crds/${name}.json`)), { metadata: { annotations } })));
}

/** Applies fields to a CRD, whether or not it exists, and leaves it as it is when the resource goes. */
export function patch(installation: Installation, role: string, fields: Value): Child {
    const inputs = mapFields(fields as Fields, (value) => toInput(value));
    return installation.register(`kubernetes:${text(fields, "apiVersion")}:${crdKind}Patch`, role, inputs, { retainOnDelete: true });
}

/** Returns the least that the provider takes as a patch of a rendered CRD. It changes nothing. */
export function stub(name: string): Fields {
    const { kind, scope } = plan.kinds?.[name] ?? {};
    return { apiVersion: crdVersion, kind: crdKind, metadata: { name }, spec: { group: name.slice(name.indexOf(".") + 1), scope, names: { kind } } };
}

/** Points out, when a CRD is first taken over, that another resource of the stack can delete it. */
export function warnOfOtherOwners(installation: Installation, history: History, names: string[], role: string): void {
    for (const { name, urn } of history.crds()) {
        if (names.includes(name) && !history.has(patchType, role + name) && !urn.endsWith(deleteRole + name)) {
            installation.warn(
                `CRD ${name} is also the resource ${urn}. If that leaves the program without retainOnDelete, ` +
                    "Pulumi deletes the CRD and every object of its kind",
            );
        }
    }
}

/** Makes the doomed CRDs resources of the stack, which a destroy deletes before the given children. Returns all the children. */
export async function arrangeDeletion(installation: Installation, doomed: string[], children: Child[]): Promise<Child[]> {
    const history = await installation.history;
    const held = (name: string) => history.has(crdType, deleteRole + name);
    // One that is no longer doomed must stay in the program, because leaving it is what deletes it.
    const names = new Set([...doomed, ...history.crds().map(({ name }) => name).filter(held)].sort());
    if (doomed.length > 0) {
        await Promise.all(children.map((child) => read(child.id)));
    }
    const all = [...children];
    for (const name of names) {
        // The inputs stay those that the import read, so this resource never writes.
        const opts: pulumi.CustomResourceOptions = { dependsOn: children, ignoreChanges: ["metadata", "spec"] };
        if (!doomed.includes(name)) {
            opts.retainOnDelete = true;
        } else if (await installation.exists(crdType, name)) {
            opts.import = name;
        } else if (!held(name)) {
            continue;
        }
        all.push(installation.register(crdType, deleteRole + name, { apiVersion: crdVersion, kind: crdKind }, opts));
    }
    return all;
}

/** Picks the CRDs from a release's resourceNames. */
export function crdsAmong(resourceNames: Value): string[] {
    const list = lookUp(resourceNames, `${crdKind}.apiextensions.k8s.io/${crdVersion}`);
    return Array.isArray(list) ? list.map((name) => text(name)) : [];
}
