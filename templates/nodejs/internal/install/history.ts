// What the stack held before this run.

import * as pulumi from "@pulumi/pulumi";
import { hasEngine, readStack } from "../engine";
import { isFields, lookUp, mapFields, text, Value } from "../values";

export const releaseType = "kubernetes:helm.sh/v3:Release";
export const crdType = "kubernetes:apiextensions.k8s.io/v1:CustomResourceDefinition";
export const patchType = `${crdType}Patch`;

interface Entry {
    urn: string;
    /** The types of its ancestors and its own, joined by "$". */
    qualifiedType: string;
    type: string;
    name: string;
    outputs: Value;
}

function entry(urn: string, outputs?: Value): Entry {
    const [, , qualifiedType = "", ...name] = urn.split("::");
    return { urn, qualifiedType, type: qualifiedType.slice(qualifiedType.lastIndexOf("$") + 1), name: name.join("::"), outputs };
}

function withoutSecrecy(wire: Value): Value {
    const value: Value = pulumi.runtime.unwrapRpcSecret(wire);
    return Array.isArray(value) ? value.map(withoutSecrecy) : isFields(value) ? mapFields(value, withoutSecrecy) : value;
}

export class History {
    /** @param aliased says that the component may have had another name. */
    private constructor(
        private readonly entries: Entry[],
        private readonly component: Entry,
        private readonly aliased: boolean,
    ) {}

    static async read(componentURN: string, aliased: boolean, warn: (message: string) => void): Promise<History> {
        let resources: Record<string, { outputs?: unknown }> = {};
        if (hasEngine()) {
            const [organization, stack] = [pulumi.getOrganization(), pulumi.getStack()];
            try {
                resources = await readStack(`${organization}/${pulumi.getProject()}/${stack}`).catch((error) =>
                    // Self-managed backends of the old layout know a stack only by its short name.
                    organization === "organization" ? readStack(stack) : Promise.reject(error),
                );
            } catch (error) {
                warn(`cannot read the stack's state, so a downgrade of the chart would go unnoticed: ${error}`);
            }
        }
        const component = entry(componentURN);
        const entries = Object.entries(resources)
            .map(([urn, { outputs }]) => entry(urn, outputs as Value))
            .filter(({ type }) => type === releaseType || type.startsWith(crdType) || type === component.type)
            .map((found) => ({ ...found, outputs: withoutSecrecy(found.outputs) ?? {} }));
        return new History(entries, component, aliased);
    }

    has(token: string, role: string): boolean {
        return this.child(token, role) !== undefined;
    }

    /** Returns the outputs of the component's release, if it has one. */
    release(chart?: string): Value {
        const moved = (e: Entry) => this.aliased && e.name.endsWith("-helm") && text(e.outputs, "status", "chart") === chart;
        return this.child(releaseType, "helm") ?? this.only(moved);
    }

    /** Says whether the component's release was installed by an SDK, and so leaves its CRDs when it goes. */
    keptCRDs(): boolean {
        const { type, name } = this.component;
        return this.entries.some((e) => e.type === type && (this.aliased || e.name === name) && lookUp(e.outputs, "crdsKept") === true);
    }

    /** Lists the CRDs that the stack would delete if they left the program, each with its resource. */
    crds(): { name: string; urn: string }[] {
        return this.entries.filter(({ type }) => type === crdType).map(({ urn, outputs }) => ({ name: text(outputs, "metadata", "name"), urn }));
    }

    /** Returns the outputs of the component's child with a role. It allows for a component that has moved. */
    private child(token: string, role: string): Value {
        const { qualifiedType, type } = this.component;
        const name = `${this.component.name}-${role}`;
        return (
            this.only((e) => e.qualifiedType === `${qualifiedType}$${token}` && e.name === name) ??
            this.only((e) => e.qualifiedType.endsWith(`${type}$${token}`) && (e.name === name || (this.aliased && e.name.endsWith(`-${role}`))))
        );
    }

    private only(matches: (entry: Entry) => boolean): Value {
        const found = this.entries.filter(matches);
        return found.length === 1 ? found[0].outputs : undefined;
    }
}
