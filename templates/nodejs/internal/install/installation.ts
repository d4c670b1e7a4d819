// One component, and the means to give it children.

import { getVersion } from "@pulumi/kubernetes/utilities";
import * as pulumi from "@pulumi/pulumi";
import { Install, providerOf } from "../edge";
import * as engine from "../engine";
import { exists } from "../probe";
import { currentRun } from "../run";
import { resolve, reveal, Value } from "../values";
import { History } from "./history";

/** A release or a CRD. Its status is unknown in a preview in which it changes. */
export class Child extends pulumi.CustomResource {
    declare readonly status: pulumi.Output<unknown>;
    declare readonly metadata: pulumi.Output<unknown>;
    declare readonly resourceNames: pulumi.Output<unknown>;

    constructor(token: string, name: string, inputs: pulumi.Inputs, opts: pulumi.CustomResourceOptions) {
        super(token, name, { status: undefined, metadata: undefined, resourceNames: undefined, ...inputs }, opts);
    }
}

export class Installation {
    readonly history: Promise<History>;

    constructor(
        readonly component: pulumi.ComponentResource,
        readonly name: string,
        opts?: pulumi.ComponentResourceOptions,
    ) {
        const aliased = !!opts?.aliases?.length;
        this.history = engine.valueOf(component.urn).then((urn) => History.read(urn ?? "", aliased, (message) => this.warn(message)));
    }

    /** Adds a child, whose name is the component's with a role. */
    register(token: string, role: string, inputs: pulumi.Inputs, opts?: pulumi.CustomResourceOptions): Child {
        return new Child(token, `${this.name}-${role}`, inputs, { ...opts, parent: this.component, version: getVersion() });
    }

    /** Tells the SDK's resources to follow all the children, and which of them can change a CRD's schema. */
    finish(all: Promise<Child[]>, changing: Promise<Child[]>): void {
        const release = pulumi.runtime.rpcKeepAlive(); // Some children are declared after the last request so far.
        all.catch((error: Error) => this.stopTheEngine(error)).finally(release);
        const sign = pulumi.output(changing.then((children) => children.map((child) => child.status)));
        currentRun().installs.push(new Install(this.component, all, [sign]));
    }

    /**
     * An inline program tells the engine that it is complete even after a resource's inputs have failed, and the engine
     * then deletes what was not registered: the release. A resource of no known type ends the run before that.
     */
    private async stopTheEngine(error: Error): Promise<void> {
        if (engine.hasEngine()) {
            await pulumi.log.error(error.message, this.component);
            new Child("pulumi:pulumi:Refusal", `${this.name}-refused`, {}, { parent: this.component });
        }
    }

    /** Asks the cluster for an object. Where it cannot tell, as in a preview with no cluster yet, it says no. */
    async exists(token: string, id: string): Promise<boolean> {
        if (!engine.hasEngine()) {
            return false;
        }
        const opts = { parent: this.component, provider: providerOf(this.component), version: getVersion() };
        return (await exists(token, id, opts)) === true;
    }

    warn(message: string): void {
        void pulumi.log.warn(message, this.component);
    }

    error(message: string): Error {
        return new pulumi.ResourceError(`${this.name}: ${message}`, this.component, true);
    }
}

/** Returns an output's value, or undefined if it failed: the engine reports that. */
export function read(output: pulumi.OutputInstance<unknown>): Promise<Value> {
    return resolve(output).then(reveal, () => undefined);
}
