// Asks a resource's provider questions that change nothing and cannot fail the run.

import * as pulumi from "@pulumi/pulumi";
import { isOver, outcomeOf } from "./engine";

/** Where the engine cannot ask, the answer is no, and the gate works as it would without. */
export class Probe {
    constructor(
        private readonly token: string,
        private readonly opts: Pick<pulumi.CustomResourceOptions, "provider" | "version" | "pluginDownloadURL">,
    ) {}

    /**
     * Reads an object with an impossible name. Only a missing kind makes that "not there": for any other the
     * provider's client refuses the name, with no request and no need of a permission.
     */
    async kindMissing(): Promise<boolean> {
        return !this.token.startsWith("kubernetes:helm.sh/") && (await exists(this.token, "..", this.opts)) === false;
    }

    /** Reports Ctrl-C, which the engine passes on to providers but not to a hook. */
    async interrupted(): Promise<boolean> {
        return isOver() || String(await exists("kubernetes:core/v1:Namespace", "crd2sdk-probe", this.opts)).includes("context canceled");
    }
}

/** Asks the cluster for an object. The answer is undefined if it is unknown, and an Error if the request fails. */
export function exists(token: string, id: string, opts: pulumi.CustomResourceOptions): Promise<boolean | undefined | Error> {
    return outcomeOf(pulumi.runtime.existsResource(token, id, {}, { ...opts }));
}
