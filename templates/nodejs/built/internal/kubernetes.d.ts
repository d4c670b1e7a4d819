import type * as types from "@pulumi/kubernetes/types";
export type { types };
