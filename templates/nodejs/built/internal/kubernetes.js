"use strict";
// The core types alone. The Kubernetes SDK's index would have the compiler read some eight hundred more files.
Object.defineProperty(exports, "__esModule", { value: true });
