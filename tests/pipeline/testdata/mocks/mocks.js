// Runs the program, and prints each resource that it registers.
const pulumi = require("@pulumi/pulumi");

function newResource({ type, name, inputs }) {
    console.log(type, name, JSON.stringify(inputs));
    return { id: name, state: { metadata: { name }, ...inputs } };
}

pulumi.runtime.setMocks({ newResource, call: () => ({}) }).then(() => require("./index.js"));
