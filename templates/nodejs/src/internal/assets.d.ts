// An SDK has assets.js here, which the generator writes.

/** What the plugin needs to install the chart and the CRDs: an archive, in base64. */
export declare const assets: string;
