// Runs a scenario as an inline program: node driver.js STACK FOLDER SCENARIO SITE OPERATION...

import { LocalWorkspace } from "@pulumi/pulumi/automation";
import { scenarios } from "./scenarios";

async function main(stackName: string, workDir: string, scenario: string, site: string, ...operations: string[]): Promise<void> {
    const program = async () => void scenarios[scenario](JSON.parse(site));
    const stack = await LocalWorkspace.selectStack({ stackName, projectName: "rig", program }, { workDir });
    const options = { parallel: 8, onOutput: (text: string) => process.stdout.write(text) };
    for (const operation of operations) {
        await (operation === "up" ? stack.up(options) : stack.preview({ ...options, expectNoChanges: operation === "unchanged" }));
    }
}

main(...(process.argv.slice(2) as Parameters<typeof main>)).catch((error) => {
    console.error(error);
    process.exitCode = 1;
});
