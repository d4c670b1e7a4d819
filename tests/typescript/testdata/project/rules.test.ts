// The table of cases that the Go runtime passes too.

import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { test } from "node:test";

interface Cases {
    classify: { name: string; cause: string; message: string }[];
    next: { name: string; failures: number; waitedMs: number; deadlineMs: number; retry: boolean; intervalMs: number }[];
}

const cases: Cases = require(join(process.argv[2], "templates/go/notready/testdata/cases.json"));
const { classify, nextInterval } = require(join(dirname(require.resolve("orchard")), "internal/notready"));

for (const { name, cause, message } of cases.classify) {
    test(name, () => {
        assert.equal(classify(message)?.id ?? "", cause);
        assert.equal(classify(`admission webhook "w" denied the request: ${message}`), undefined);
    });
}

for (const { name, failures, waitedMs, deadlineMs, retry, intervalMs } of cases.next) {
    test(name, () => assert.equal(nextInterval(failures, waitedMs, deadlineMs), retry ? intervalMs : undefined));
}
