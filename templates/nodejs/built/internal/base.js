"use strict";
// The bases of the generated classes. Their bodies load when the first resource is made, so that an import is quick.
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
exports.Provider = exports.Component = exports.Resource = void 0;
exports.reference = reference;
exports.hasType = hasType;
exports.otherFields = otherFields;
const pulumi = __importStar(require("@pulumi/pulumi"));
const runtime = () => require("./run");
class Resource extends pulumi.CustomResource {
    constructor(kind, name, args = {}, options = {}) {
        const { prepare } = require("./custom");
        const { token, props, opts, constructed } = prepare(kind, name, args, options);
        super(token, name, props, opts);
        constructed(this);
    }
}
exports.Resource = Resource;
/** Returns a reference that is known as soon as the name is, whatever else in the metadata is not. */
function reference(resource, make) {
    return pulumi.all([resource.metadata.name, resource.metadata.namespace]).apply(([name, namespace]) => make(name, namespace));
}
class Component extends pulumi.ComponentResource {
    constructor(token, name, args = {}, options = {}) {
        const { prepare } = require("./install");
        const [run, [props, opts]] = [runtime().currentRun(), prepare(args, options)];
        super(token, name, props, opts, true, run.packageRef);
        run.addInstall(this, true);
    }
}
exports.Component = Component;
/**
 * The provider of the plugin that serves this SDK. A stack needs one only if it has default providers disabled. Declare
 * it before the SDK's resources, which all use it. It has no configuration: the cluster is the Kubernetes provider's.
 */
class Provider extends pulumi.ProviderResource {
    constructor(name, opts) {
        const { plugin } = require("./data");
        const run = runtime().currentRun();
        super(plugin.packageName, name, {}, opts, false, run.packageRef);
        run.provider ??= this;
    }
}
exports.Provider = Provider;
/** Tells a resource by its type token, so that it works across copies of an SDK. */
function hasType(value, token) {
    return pulumi.Resource.isInstance(value) && pulumi.resourceType(value) === token;
}
/**
 * Sets fields past the compiler: one that the types lack, or a `null`. Spread the result into an object, at any depth.
 *
 * ```ts
 * spec: { secretName: "web-tls", ...otherFields({ addedInTheNextRelease: true }) }
 * ```
 */
function otherFields(fields) {
    return fields;
}
