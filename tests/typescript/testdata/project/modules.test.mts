import assert from "node:assert/strict";
import { test } from "node:test";
import { acme, CertManager, readiness, v1 } from "cert-manager";
import { Order } from "cert-manager/acme/v1";
import * as orchard from "orchard";
import { register } from "./mocks.js";

test("two SDKs work together from an ES module", async () => {
    assert.equal(acme.v1.Order, Order);
    const registered = await register(() => {
        new CertManager("cm");
        new orchard.Orchard("orchard");
        new v1.Issuer("issuer", { spec: {} });
        new orchard.v1.Grove("grove", {}, readiness.gate());
    });
    assert.deepEqual([registered.issuer.dependencies, registered.grove.dependencies], [["cm"], ["cm", "orchard"]]);
});
