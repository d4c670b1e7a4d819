// An SDK has assets.ts here, which the generator writes.

/** By path: CRDs as JSON, and the chart's archive in base64. */
export declare const assets: Record<string, string>;
