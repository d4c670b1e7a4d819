import * as pulumi from "@pulumi/pulumi";
import type { Kind, Options } from "./base";
interface Prepared {
    token: string;
    props: pulumi.Inputs;
    opts: pulumi.CustomResourceOptions;
    /** To be called with the resource, once it exists. */
    constructed(resource: pulumi.Resource): void;
}
export declare function prepare({ apiVersion, kind, fields, formerVersions, patch }: Kind, name: string, args: object, options: Options): Prepared;
export {};
