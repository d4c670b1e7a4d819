import * as pulumi from "@pulumi/pulumi";
import type { ComponentOptions } from "./base";
export declare function prepare(args: object, { deadline, ...opts }: ComponentOptions): [pulumi.Inputs, pulumi.ComponentResourceOptions];
