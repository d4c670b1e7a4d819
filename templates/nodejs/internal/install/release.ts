// Decides what to install, once the component's arguments are resolved.

import { plan } from "../data";
import { contains, Fields, isFields, layered, lookUp, mapFields, reveal, Secret, text, Value } from "../values";
import { crdsAmong } from "./crds";
import { fileValues, unpack } from "./files";
import type { Installation } from "./installation";
import { additions, enabled } from "./plan";

export interface Release {
    inputs: Fields;
    /** The outputs of the release that the stack has, if any. */
    previous: Value;
    /** The CRDs to apply before the release. */
    applied: string[];
    /** The CRDs that the release will own. */
    rendered: string[];
    deleteCRDs: boolean;
}

export async function decide(installation: Installation, typed: Value, options: Fields): Promise<Release> {
    const history = await installation.history;
    const previous = history.release(plan.name);
    const inputs = Object.fromEntries(Object.entries(options).filter(([key, value]) => key !== "deleteCrds" && (reveal(value) ?? "") !== ""));
    inputs.name ??= text(previous, "name") || installation.name;

    const effective = await mergeValues(inputs, typed);
    const { names: rendered, unkept } = enabled(plan.rendered, effective);
    const applied = lookUp(options, "skipCrds") === true ? [] : enabled(plan.applied, effective).names;
    const release = { inputs, previous, applied, rendered, deleteCRDs: lookUp(options, "deleteCrds") === true };
    checkDowngrade(installation, release);
    if (!history.keptCRDs()) {
        checkReplacement(installation, release);
    }
    await locate(installation, release, unkept);
    return release;
}

const hasSecret = (value: Value) => contains(value, (part) => part instanceof Secret);

/** Sets the release's values, and returns them as Helm will see them: over those of the files. */
async function mergeValues(inputs: Fields, typed: Value): Promise<Value> {
    const files = await fileValues(inputs.valueYamlFiles);
    const given = layered(inputs.values, typed);
    const values = layered(given, ...additions(layered(files, given)));
    const effective = layered(files, values);

    // The provider copies what the files hold into the values that it stores.
    inputs.values = shield(hasSecret(inputs.valueYamlFiles) ? new Secret(reveal(values)) : values);
    if (contains(effective, (part) => Array.isArray(part) && part.length === 0)) {
        // Before 4.30, the provider drops an empty list without this.
        inputs.allowNullValues ??= true;
    }
    return effective;
}

/**
 * Makes an object with "kind: Secret" secret as a whole if it holds a secret. The provider takes such an object for a
 * Kubernetes Secret, and would store all but its data in plain text.
 */
function shield(value: Value): Value {
    if (!isFields(value) || !hasSecret(value)) {
        return value;
    }
    return text(value, "kind") === "Secret" ? new Secret(value) : mapFields(value, shield);
}

/** Refuses to go back from the version that the stack runs, unless the program names the older one. */
function checkDowngrade(installation: Installation, { inputs, previous }: Release): void {
    const explicit = inputs.version !== undefined;
    const [running, wanted] = [text(previous, "version"), explicit ? text(inputs.version) : plan.version];
    if (!running || running === wanted) {
        return;
    }
    const semver: { parse(version?: string, loose?: boolean): { compare(other: unknown): number } | null } = require("semver");
    const [from, to] = [running, wanted].map((version) => semver.parse(version?.replace(/^v?\d+\.\d+$/, "$&.0"), true));
    if (!from || !to || from.compare(to) <= 0) {
        return;
    }
    if (!explicit) {
        throw installation.error(
            `the stack runs chart ${plan.name} ${running}, and this SDK would downgrade it to ${wanted}. Generate the SDK from ` +
                `${running} or later, or set helmOptions.version: to "${running}" to stay on it, or to "${wanted}" to go back`,
        );
    }
    installation.warn(`downgrading chart ${plan.name} from ${running} to ${wanted}, as helmOptions.version asks`);
}

/** Refuses to replace a release that no SDK has upgraded yet. Helm would go by its old manifest, in which the CRDs may have no keep policy. */
function checkReplacement(installation: Installation, { inputs, previous, deleteCRDs }: Release): void {
    const changed = ["name", "namespace"].find((key) => text(inputs, key) !== "" && text(inputs, key) !== text(previous, key));
    if (changed && !deleteCRDs && crdsAmong(lookUp(previous, "resourceNames")).length > 0) {
        throw installation.error(
            `changing the release's ${changed} from "${text(previous, changed)}" to "${text(inputs, changed)}" replaces it, and Helm may delete ` +
                `its CRDs and every object of their kinds. Run one update with the old ${changed} first, which makes Helm keep them`,
        );
    }
}

/** Settles where the chart comes from. */
async function locate(installation: Installation, release: Release, unkept: boolean): Promise<void> {
    const { inputs } = release;
    const [chart, version, repo] = [text(inputs, "chart"), text(inputs, "version"), text(inputs, "repositoryOpts", "repo")];
    const otherChart = chart !== "" && chart !== plan.chart && chart !== plan.name;
    const other = otherChart || (version !== "" && version.replace(/^v/, "") !== plan.version?.replace(/^v/, ""));
    const addressed = !!plan.chart || repo !== "" || otherChart;
    const own = `${plan.name} ${plan.version}`;
    inputs.version ??= plan.version;

    if (other && !addressed) {
        throw installation.error(
            `this SDK holds chart ${own} and has no address to fetch ${version} from. ` +
                "Generate it from that version, or set helmOptions.repositoryOpts.repo or helmOptions.chart",
        );
    } else if (other && unkept && !release.deleteCRDs) {
        throw installation.error(
            "Helm would delete this chart's CRDs with the release, and every object of their kinds; the SDK prevents that " +
                `only for its own copy of ${own}. Generate it from the chart that you want, or accept that with helmOptions.deleteCrds`,
        );
    } else if (other && release.applied.length > 0) {
        installation.warn(`CRDs in the chart's crds/ folder will not be upgraded: this SDK has those of ${own}, and helmOptions names another chart or version`);
        release.applied = [];
    } else if (!other && (unkept || !addressed)) {
        inputs.chart = await unpack(installation, plan.archive ?? "");
        delete inputs.repositoryOpts;
        return;
    }

    if (repo && !plan.repo) {
        inputs.chart ??= plan.name;
    } else if (chart === plan.name && !plan.repo) {
        inputs.chart = plan.chart;
    }
    inputs.chart ??= plan.chart;
    if (plan.repo && !repo && !/[/\\]/.test(chart)) {
        inputs.repositoryOpts = layered({ repo: plan.repo }, inputs.repositoryOpts);
    }
    const password = text(inputs, "repositoryOpts", "password");
    if (password) {
        inputs.repositoryOpts = layered(inputs.repositoryOpts, { password: new Secret(password) });
    }
}
