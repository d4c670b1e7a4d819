// The core types alone. The Kubernetes SDK's index would have the compiler read some eight hundred more files.

import type * as types from "@pulumi/kubernetes/types";

export type { types };
