"use strict";
// This SDK's state for one run of one program. What to wait for, and how long, is decided in the plugin.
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
exports.Run = void 0;
exports.settle = settle;
exports.providerOf = providerOf;
exports.urnOf = urnOf;
exports.currentRun = currentRun;
const node_crypto_1 = require("node:crypto");
const pulumi = __importStar(require("@pulumi/pulumi"));
const data_1 = require("./data");
const link_1 = require("./link");
/** Waits for every output in an input, and returns it as the engine would get it. */
function settle(input) {
    return pulumi.runtime.serializeProperty("crd2sdk", input);
}
/** Returns a constructed resource's Kubernetes provider, or undefined for the default one. */
function providerOf(resource) {
    return resource.getProvider("kubernetes::");
}
/** Is `pulumi.createUrn`, less its outputs where there is no parent. For a resource's aliases they cost more than all else. */
function urnOf(name, token, parent) {
    return parent ? pulumi.createUrn(name, token, parent) : `urn:pulumi:${pulumi.getStack()}::${pulumi.getProject()}::${token}::${name}`;
}
class Run {
    packageRef = pulumi.runtime.registerPackage(data_1.plugin);
    /** The plugin's provider, if the program has declared one. */
    provider;
    /** What setDeadline was last given. */
    deadline;
    /** How many installs have been declared, and those of them that enclose no resource of the program. */
    installs = 0;
    outermost = [];
    /** These two are undefined under mocks, where there is no plugin. */
    link;
    hook;
    clusters = [undefined];
    edges = new Map();
    constructor() {
        // Mocks take no calls.
        if (!pulumi.runtime.getMonitor()?.call) {
            return;
        }
        // The program may declare the plugin's provider until then.
        const connect = () => settle(this.call("connect", { language: "typescript", organization: pulumi.getOrganization() }));
        const link = (this.link = new link_1.Link(this.packageRef.then(connect)));
        // The state keeps the name, so the hook also covers the delete of a resource that is no longer declared. A
        // component provider shares its engine with other copies of this SDK, and a name can be taken only once.
        const name = pulumi.runtime.getStackResource() ? data_1.hookName : `${data_1.hookName}#${(0, node_crypto_1.randomUUID)()}`;
        this.hook = new pulumi.ErrorHook(name, async ({ urn, type, name, failedOperation, errors }) => {
            return (await link.ask({ op: "error", urn, token: type, name, operation: failedOperation, errors })).retry === true;
        });
    }
    /** Calls a method of the plugin through the engine. */
    call(method, args) {
        return this.provider
            ? pulumi.runtime.call(`pulumi:providers:${data_1.plugin.packageName}/${method}`, { ...args, __self__: this.provider }, undefined, this.packageRef)
            : pulumi.runtime.call(`${data_1.plugin.packageName}:index:${method}`, args, undefined, this.packageRef);
    }
    /** Numbers a resource's Kubernetes provider. */
    clusterOf(resource) {
        const known = this.clusters.indexOf(providerOf(resource));
        return known >= 0 ? known : this.clusters.push(providerOf(resource)) - 1;
    }
    /** Returns a value for dependsOn that stands for the resources with the given URNs. */
    edge(urns) {
        const edge = this.edges.get(urns) ?? this.call("dependOn", { urns }).apply(() => []);
        this.edges.set(urns, edge);
        return edge;
    }
    /**
     * Announces an install of the operator.
     *
     * @param own says that the plugin constructs it.
     * @param parts depends on what the SDK's resources are to follow.
     * @param sign is unknown just in a preview in which the install changes.
     */
    addInstall(resource, own, parts, sign) {
        const install = this.installs++;
        const component = !pulumi.CustomResource.isInstance(resource);
        this.outermost.push(...(own || !component ? [resource] : []));
        const { link } = this;
        link?.tell({
            op: "install", token: pulumi.resourceType(resource), name: pulumi.resourceName(resource),
            cluster: this.clusterOf(resource), component, own,
        });
        void (link && this.packageRef.then(async () => {
            const expanded = own ? undefined : this.call("expand", { resources: parts, sign });
            const { urn, found } = await settle({ urn: resource.urn, found: expanded });
            link.tell({ op: "installed", install, urn, parts: found?.urns, changes: found?.changes });
        }));
    }
}
exports.Run = Run;
// Copies of an SDK in one process share its runs, because they would share the name of its hook.
const everyCopy = globalThis;
/** By monitor: each inline program has its own, as has each call of setMocks. */
const runs = (everyCopy[Symbol.for(data_1.hookName)] ??= new WeakMap());
function currentRun() {
    const key = pulumi.runtime.getMonitor() ?? runs;
    const run = runs.get(key) ?? new Run();
    runs.set(key, run);
    return run;
}
