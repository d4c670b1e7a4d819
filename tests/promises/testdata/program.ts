// Deploys one stack, and prints the steps that its preview planned: node program.js STACK FOLDER

import * as pulumi from "@pulumi/pulumi";
import { LocalWorkspace } from "@pulumi/pulumi/automation";
import * as depot from "depot";

async function program(): Promise<void> {
    new depot.Depot("depot", { retries: 0, auth: { password: pulumi.secret("hunter2") } });
    new depot.CRDs("crds");
    new depot.v1.Tool("saw", { spec: { weight: 1 } }, { deadline: "5m" });
    new depot.v1.Bin("bin", { metadata: { name: "bin" } });
    new depot.depot.v1.Label("label", { spec: { weight: 2 } });
}

async function main(stackName: string, workDir: string): Promise<void> {
    const stack = await LocalWorkspace.selectStack({ stackName, projectName: "rig", program }, { workDir });
    console.log(JSON.stringify((await stack.preview()).changeSummary));
    await stack.up();
}

main(process.argv[2], process.argv[3]).catch((error) => {
    console.error(error);
    process.exitCode = 1;
});
