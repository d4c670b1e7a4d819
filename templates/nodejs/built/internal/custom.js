"use strict";
// The body of every generated resource's constructor.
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
exports.prepare = prepare;
const utilities_1 = require("@pulumi/kubernetes/utilities");
const pulumi = __importStar(require("@pulumi/pulumi"));
const data_1 = require("./data");
const guard_1 = require("./guard");
const run_1 = require("./run");
function prepare({ apiVersion, kind, fields, formerVersions, patch }, name, args, options) {
    const tokenOf = (version) => `kubernetes:${version}:${kind}${patch ? "Patch" : ""}`;
    const token = tokenOf(apiVersion);
    const props = Object.fromEntries(["apiVersion", "kind", "metadata", ...fields].map((field) => [field, undefined]));
    const { waitFor = [], waitForField = {}, deadline, beforeInstall, ...own } = options;
    const opts = { ...own, version: own.version ?? (0, utilities_1.getVersion)() };
    let constructed = (_) => { };
    if (opts.id || opts.urn) {
        return { token, props, opts, constructed };
    }
    Object.assign(props, args, { apiVersion, kind });
    const lost = ["id", "urn"].find((field) => props[field] !== undefined);
    if (lost) {
        throw new Error(`${kind} ${JSON.stringify(name)}: Pulumi's Node.js SDK cannot send a top-level field named ${lost}`);
    }
    const group = apiVersion.slice(0, apiVersion.indexOf("/"));
    opts.aliases = withFormerTypes(name, opts, formerVersions.map((version) => tokenOf(`${group}/${version}`)));
    const waits = [
        ...[waitFor].flat().map((condition) => `condition=${condition}`),
        ...Object.entries(waitForField).map(([path, value]) => `jsonpath={.${path.replace(/^\./, "")}}${value === "" ? "" : `=${value}`}`),
    ];
    if (waits.length > 0) {
        props.metadata = withDefault(props.metadata, ["annotations", "pulumi.com/waitFor"], JSON.stringify(waits));
        // The provider takes a timeout of zero for none.
        const limit = (deadline ?? (0, run_1.currentRun)().deadline ?? pulumi.runtime.getConfig(data_1.deadlineKey) ?? data_1.defaultDeadline).replace(/^0+[a-z]*$/, "1s");
        opts.customTimeouts = { create: limit, update: limit, ...opts.customTimeouts };
    }
    const resource = new Promise((resolve) => (constructed = resolve));
    const [guarded, answer] = (0, guard_1.guard)({ token, name, props: { ...props }, resource, own: true }, opts, { deadline, beforeInstall });
    if (pulumi.runtime.isDryRun() && (0, run_1.currentRun)().link) {
        // The provider tries nothing that has an unknown input. An unknown in the metadata would hide the name from dependants.
        const { status } = props;
        props.status = answer.then(({ misjudged }) => (misjudged ? pulumi.unknown : status), () => undefined);
    }
    return { token, props, opts: guarded, constructed };
}
/** Says that the resource is the same in every version of its kind, under each name that it has had. */
function withFormerTypes(name, { aliases = [], parent }, types) {
    const retyped = (alias, type) => (typeof alias === "string" || alias.type ? alias : { ...alias, type });
    return [...aliases, ...types.flatMap((type) => [parent ? { type } : (0, run_1.urnOf)(name, type), ...aliases.map((alias) => pulumi.output(alias).apply((known) => retyped(known, type)))])];
}
/** Sets the value at a path, unless the input has one there. It leaves the secrecy of all else as it is. */
function withDefault(input, [key, ...rest], value) {
    if (key === undefined) {
        return input ?? value;
    }
    if (input instanceof Promise || pulumi.Output.isInstance(input)) {
        return pulumi.output(input).apply((known) => withDefault(known, [key, ...rest], value));
    }
    const fields = input;
    return { ...fields, [key]: withDefault(fields?.[key], rest, value) };
}
