"use strict";
// Tunes how this SDK's resources wait for their operator. None of it is needed by default: every resource follows
// the SDK's own install, and repeats its request for up to ten minutes while the CRD, a webhook or its CA is not ready.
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
exports.setDeadline = setDeadline;
exports.installedBy = installedBy;
exports.gate = gate;
const pulumi = __importStar(require("@pulumi/pulumi"));
const base_1 = require("./internal/base");
const guard_1 = require("./internal/guard");
const run_1 = require("./internal/run");
/**
 * Sets the deadline, such as "15m", of this SDK's resources declared after the call, and of its deletes. It overrides
 * the stack configuration crd2sdk:deadline, which holds for all generated SDKs.
 */
function setDeadline(deadline) {
    const run = (0, run_1.currentRun)();
    run.deadline = deadline;
    run.link?.tell({ op: "deadline", deadline });
}
/**
 * Names resources that install the operator in place of this SDK's component: a ConfigFile, a Chart, a Release.
 * This SDK's resources on the same provider are then created after them, and deleted before them.
 */
function installedBy(...installs) {
    for (const install of installs) {
        if (!pulumi.Resource.isInstance(install)) {
            throw new Error("readiness.installedBy needs a resource");
        }
        // The older ConfigFile, Chart and Directory declare their children late, and list them in resources.
        const { resources, status } = install;
        const late = "getResource" in install && pulumi.Output.isInstance(resources)
            ? resources.apply((children) => Object.values(children).map((child) => child.urn))
            : [];
        (0, run_1.currentRun)().addInstall(install, false, [late, install.urn], (0, base_1.hasType)(install, "kubernetes:helm.sh/v3:Release") ? status : undefined);
    }
}
/**
 * Returns options that make a resource from another package wait for this SDK's operator as a generated one does: an
 * Ingress behind the operator's webhook, a CustomResource, or another SDK's component with all its children.
 */
function gate({ deadline, beforeInstall, ...own } = {}) {
    const attach = ({ resource, type, name, props, opts }) => {
        // This runs inside the constructor, before isInstance can tell a component.
        if ((0, guard_1.isGuarded)(opts) || !("registerOutputs" in resource || type.startsWith("kubernetes:"))) {
            return undefined;
        }
        const [guarded] = (0, guard_1.guard)({ token: type, name, props, resource: Promise.resolve(resource), own: false }, opts, { deadline, beforeInstall });
        return { props, opts: guarded };
    };
    return { ...own, transformations: [...(own.transformations ?? []), attach] };
}
