"use strict";
// The arguments of an SDK's components, which the plugin constructs.
Object.defineProperty(exports, "__esModule", { value: true });
exports.prepare = prepare;
const utilities_1 = require("@pulumi/kubernetes/utilities");
const run_1 = require("./run");
function prepare(args, { deadline, ...opts }) {
    const run = (0, run_1.currentRun)();
    const { helmOptions, ...values } = args;
    const props = { values, helmOptions, status: undefined, deadline: deadline ?? run.deadline };
    if (run.link) {
        const { assets } = require("./assets");
        props.crd2sdk = { assets, language: "typescript", kubernetesVersion: (0, utilities_1.getVersion)() };
    }
    // The plugin hears only of the providers that are named here. Of two for one package, the later counts.
    const named = Array.isArray(opts.providers) ? opts.providers : Object.values(opts.providers ?? {});
    const providers = [opts.parent && (0, run_1.providerOf)(opts.parent), ...named, opts.provider].filter((p) => !!p && p !== run.provider);
    return [props, { ...opts, provider: run.provider, providers }];
}
