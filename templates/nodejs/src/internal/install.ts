// The arguments of an SDK's components, which the plugin constructs.

import { getVersion } from "@pulumi/kubernetes/utilities";
import * as pulumi from "@pulumi/pulumi";
import type { ComponentOptions } from "./base";
import { currentRun, providerOf } from "./run";

export function prepare(args: object, { deadline, ...opts }: ComponentOptions): [pulumi.Inputs, pulumi.ComponentResourceOptions] {
    const run = currentRun();
    const { helmOptions, ...values } = args as { helmOptions?: unknown };
    const props: pulumi.Inputs = { values, helmOptions, status: undefined, deadline: deadline ?? run.deadline };
    if (run.link) {
        const { assets }: typeof import("./assets") = require("./assets");
        props.crd2sdk = { assets, language: "typescript", kubernetesVersion: getVersion() };
    }
    // The plugin hears only of the providers that are named here. Of two for one package, the later counts.
    const named = Array.isArray(opts.providers) ? opts.providers : Object.values(opts.providers ?? {});
    const providers = [opts.parent && providerOf(opts.parent), ...named, opts.provider].filter((p): p is pulumi.ProviderResource => !!p && p !== run.provider);
    return [props, { ...opts, provider: run.provider, providers }];
}
