// The body of an SDK's components. Both follow the generator's plan, and neither deletes a CRD unless it is told to.

import * as pulumi from "@pulumi/pulumi";
import type { CRDsArgs } from "../base";
import { helmOptionNames, plan } from "../data";
import { Fields, isFields, lookUp, resolve, Secret, toInput } from "../values";
import { adopt } from "./adopt";
import { apply, arrangeDeletion, crdsAmong } from "./crds";
import { releaseType } from "./history";
import { Child, Installation, read } from "./installation";
import { decide, Release } from "./release";

export interface Installed {
    /** Resolves once all children are declared. */
    children: Promise<pulumi.Resource[]>;
    outputs: { status?: pulumi.Output<unknown>; crdsKept?: pulumi.Output<boolean> };
}

/** Gives a component its Helm release. args holds the typed values, and helmOptions. */
export function installChart(component: pulumi.ComponentResource, name: string, args: object, opts?: pulumi.ComponentResourceOptions): Installed {
    const installation = new Installation(component, name, opts);
    const { helmOptions, ...values } = args as { helmOptions?: unknown };
    // Each input of the release depends only on the resources that its own value came from.
    const sources = new Map(helmOptionNames.map((option) => [option, new Set<pulumi.Resource>()]));
    const decided = Promise.all([resolve(values, sources.get("values")), resolveOptions(helmOptions, sources)]).then(([typed, options]) =>
        decide(installation, typed, options),
    );
    const applied = decided.then((release) => apply(installation, release.applied));
    const crds = Promise.all([applied, decided.then((release) => adopt(installation, release))]).then((children) => children.flat());

    const inputs = [...sources].map(([key, from]) => [key, decided.then((release) => toInput(release.inputs[key], from))]);
    const unnamed = helmOptions === undefined || (isPlain(helmOptions) && helmOptions.name === undefined);
    const helm = installation.register(releaseType, "helm", { ...Object.fromEntries(inputs), compat: "true" }, {
        dependsOn: crds,
        // A release's cluster-wide objects would clash with those of its replacement.
        deleteBeforeReplace: true,
        ignoreChanges: unnamed ? ["name"] : [],
    });

    const children = Promise.all([decided, crds]).then(async ([release, before]) => {
        const doomed = release.deleteCRDs ? [...release.applied, ...(await renderedBy(helm, release))] : [];
        return arrangeDeletion(installation, doomed, [...before, helm]);
    });
    installation.finish(children, applied.then((before) => [...before, helm]));
    // crdsKept tells later runs that the release can be replaced. It is saved only once the release is in place.
    return { children, outputs: { status: helm.status, crdsKept: helm.urn.apply(() => true) } };
}

/** Gives a component the CRDs that the SDK's chart, if it has one, does not ship. */
export function installCRDs(component: pulumi.ComponentResource, name: string, args: CRDsArgs, opts?: pulumi.ComponentResourceOptions): Installed {
    const installation = new Installation(component, name, opts);
    const names = plan.extra ?? [];
    const applied = apply(installation, names);
    const children = arrangeDeletion(installation, args.deleteCrds ? names : [], applied);
    installation.finish(children, Promise.resolve(applied));
    return { children, outputs: {} };
}

function isPlain(input: unknown): input is Fields {
    return !(input instanceof Promise) && !pulumi.Output.isInstance(input) && isFields(input);
}

async function resolveOptions(options: unknown, sources: Map<string, Set<pulumi.Resource>>): Promise<Fields> {
    const entries = [...sources].map(async ([key, from]) => {
        if (isPlain(options)) {
            return [key, await resolve(options[key], from)];
        }
        const whole = await resolve(options, from);
        const value = lookUp(whole, key);
        // Taken again, with its secrecy.
        const own = isFields(whole) ? whole[key] : value;
        return [key, whole instanceof Secret && value !== undefined ? new Secret(value) : own];
    });
    return Object.fromEntries(await Promise.all(entries));
}

/** Returns the CRDs that a release owns or, in a preview, those that it should. */
async function renderedBy(helm: Child, release: Release): Promise<string[]> {
    const names = await read(helm.resourceNames);
    return pulumi.isUnknown(names) ? release.rendered : crdsAmong(names);
}
