// Never run: the compiler must take this file, and so refuse each marked line.

import type * as k8s from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";
import * as awkward from "awkward";
import * as certmanager from "cert-manager";
import { Order } from "cert-manager/acme/v1";
import * as readiness from "cert-manager/readiness";
import { Orchard, v1 } from "orchard";

declare const toleration: k8s.types.input.core.v1.Toleration;
declare const order: Order;

new Orchard("fine", { replicaCount: pulumi.output(2), tolerations: [toleration], helmOptions: { namespace: "n" } });
// @ts-expect-error a misspelt value
new Orchard("a", { replicaCuont: 2 });
// @ts-expect-error a misspelt value further down
new certmanager.CertManager("a", { webhook: { timeoutSecond: 2 } });
// @ts-expect-error a misspelt option
new Orchard("a", { helmOptions: { namspace: "n" } });
// @ts-expect-error a value of the wrong type
new Orchard("a", { replicaCount: "2" });
// @ts-expect-error a misspelt field of a core type
new Orchard("a", { tolerations: [{ kye: "infra" }] });

const grove = new v1.Grove("fine");
const tree = new v1.Tree("fine", { spec: { species: v1.TreeSpecSpecies.Pear, groveRef: grove.ref() } }, { waitFor: "Ready", deadline: "1m" });
// @ts-expect-error a misspelt field
new v1.Tree("a", { spec: { species: "Pear", hieght: 1 } });
// @ts-expect-error a missing field
new v1.Tree("a", { spec: {} });
// @ts-expect-error missing arguments
new v1.Tree("a");
// @ts-expect-error no member of the enum
new v1.Tree("a", { spec: { species: "Oak" } });
// @ts-expect-error no member of an enum of integers
new awkward.pulumi.v1.Object("a", { spec: { code: 303 } });
// @ts-expect-error a misspelt field of an object that is open
new awkward.pulumi.v1.Object("a", { spec: { open: { knwon: "" } } });
// @ts-expect-error the operator writes the status
new v1.Grove("a", { status: {} });

export const row: pulumi.Output<number | undefined> = tree.status.apply((status) => status.row);
export const species: pulumi.Output<v1.TreeSpecSpecies> = tree.spec.species;
export const name: pulumi.Output<string> = order.metadata.name;

// Each path has its own name, although these two share one declaration.
const issuerSpec: certmanager.v1.IssuerSpecArgs = { selfSigned: {} };
export const clusterIssuerSpec: certmanager.certmanager.v1.ClusterIssuerSpecArgs = issuerSpec;
export const sameOrder: certmanager.acme.v1.Order = order;

export const custom: pulumi.CustomResourceOptions = readiness.gate({ deleteBeforeReplace: true, deadline: "1m" });
export const component: pulumi.ComponentResourceOptions = readiness.gate();
