"use strict";
// Puts the edge, the gate and the queue on one resource, by asking the plugin before the engine hears of it.
var __createBinding = (this && this.__createBinding) || (Object.create ? (function(o, m, k, k2) {
    if (k2 === undefined) k2 = k;
    var desc = Object.getOwnPropertyDescriptor(m, k);
    if (!desc || ("get" in desc ? !m.__esModule : desc.writable || desc.configurable)) {
      desc = { enumerable: true, get: function() { return m[k]; } };
    }
    Object.defineProperty(o, k2, desc);
}) : (function(o, m, k, k2) {
    if (k2 === undefined) k2 = k;
    o[k2] = m[k];
}));
var __setModuleDefault = (this && this.__setModuleDefault) || (Object.create ? (function(o, v) {
    Object.defineProperty(o, "default", { enumerable: true, value: v });
}) : function(o, v) {
    o["default"] = v;
});
var __importStar = (this && this.__importStar) || (function () {
    var ownKeys = function(o) {
        ownKeys = Object.getOwnPropertyNames || function (o) {
            var ar = [];
            for (var k in o) if (Object.prototype.hasOwnProperty.call(o, k)) ar[ar.length] = k;
            return ar;
        };
        return ownKeys(o);
    };
    return function (mod) {
        if (mod && mod.__esModule) return mod;
        var result = {};
        if (mod != null) for (var k = ownKeys(mod), i = 0; i < k.length; i++) if (k[i] !== "default") __createBinding(result, mod, k[i]);
        __setModuleDefault(result, mod);
        return result;
    };
})();
Object.defineProperty(exports, "__esModule", { value: true });
exports.isGuarded = isGuarded;
exports.guard = guard;
const pulumi = __importStar(require("@pulumi/pulumi"));
const run_1 = require("./run");
function isGuarded(opts) {
    const { hook } = (0, run_1.currentRun)();
    return hook !== undefined && (opts.hooks?.onError?.includes(hook) ?? false);
}
/** Returns the caller's options with ours added, and the plugin's answer. */
function guard(subject, opts, { deadline, beforeInstall }) {
    const run = (0, run_1.currentRun)();
    if (!run.hook) {
        // Mocks have no plugin to find the edge, so they get a plain one.
        const earlier = beforeInstall ? [] : [...run.outermost];
        const installs = subject.resource.then((resource) => Promise.all(earlier.filter((install) => (0, run_1.providerOf)(install) === (0, run_1.providerOf)(resource)).map(alone)));
        return [{ ...opts, dependsOn: [opts.dependsOn ?? [], installs] }, Promise.resolve({})];
    }
    const answer = awaitTurn(run, subject, opts, { deadline: deadline ?? run.deadline, beforeInstall, earlier: run.installs });
    const edge = answer.then(({ edge }) => (edge ? run.edge(edge) : []));
    // Pulumi takes lists, promises and outputs at any depth of dependsOn.
    return [{ ...opts, dependsOn: [opts.dependsOn ?? [], edge], hooks: { ...opts.hooks, onError: [...(opts.hooks?.onError ?? []), run.hook] } }, answer];
}
class Reference extends pulumi.CustomResource {
}
/** Returns a stand-in for an install. To depend on a component itself is to wait for its children, which may depend on it too. */
async function alone(install) {
    if (pulumi.CustomResource.isInstance(install)) {
        return install;
    }
    return new Reference(pulumi.resourceType(install), pulumi.resourceName(install), {}, { urn: await (0, run_1.settle)(install.urn) });
}
async function awaitTurn(run, { token, name, props, own, ...subject }, opts, settings) {
    const resource = await subject.resource;
    await run.packageRef;
    const component = !pulumi.CustomResource.isInstance(resource);
    const { after, inputs, ...identity } = await (0, run_1.settle)({
        urn: (0, run_1.urnOf)(name, token, opts.parent), provider: (0, run_1.providerOf)(resource)?.urn,
        // A turn that was taken before these have resolved could be the very one that they wait for.
        inputs: component ? {} : props, after: component ? undefined : opts.deletedWith?.urn,
        unqueued: !component && awaitDependencies(run, opts).then((all) => !all),
    });
    const answer = await run.link.ask({
        op: "guard", token, name, own, component, inputs, cluster: run.clusterOf(resource),
        version: opts.version, downloadURL: opts.pluginDownloadURL, ...identity, ...settings,
    });
    if (answer.error) {
        throw new Error(answer.error);
    }
    resource.urn.apply(() => run.link.tell({ op: "done", urn: identity.urn }));
    return answer;
}
/** Waits for the resources of dependsOn, but not for a component that may enclose this one. Says whether that was all of them. */
async function awaitDependencies(run, { dependsOn = [], parent }) {
    const listed = [dependsOn].flat(Infinity);
    if (listed.every(pulumi.CustomResource.isInstance)) {
        await (0, run_1.settle)(listed.map((resource) => resource.urn));
        return true;
    }
    // Pulumi does not name a resource's ancestors, but a URN has their types.
    const typesOf = async (resource) => String(await (0, run_1.settle)(resource?.urn)).split("::")[2] ?? "";
    let all = true;
    const urnsOf = async (found) => {
        const urns = [];
        for (const other of [found].flat(Infinity).filter(pulumi.Resource.isInstance).filter((r) => r !== parent)) {
            if (!pulumi.CustomResource.isInstance(other) && (await typesOf(parent)).startsWith(`${await typesOf(other)}$`)) {
                all = false;
            }
            else {
                urns.push(other.urn);
            }
        }
        return urns;
    };
    // Only a request to the engine waits for the children of a component.
    await (0, run_1.settle)(run.call("expand", { resources: pulumi.output(dependsOn).apply(urnsOf) }));
    return all;
}
