// Runs a program as users' unit tests do.

import * as pulumi from "@pulumi/pulumi";

export interface Registered {
    type: string;
    name: string;
    // Tests read it by path.
    inputs: any;
    /** The names of the resources that it depends on. */
    dependencies: string[];
    version: string;
}

export interface Settings {
    preview?: boolean;
    config?: Record<string, string>;
    /** What to list a resource under, if not its name. */
    key?: (type: string, name: string) => string;
}

/** Returns what the program registers. */
export async function register(program: () => unknown, { preview = false, config = {}, key = (_, name) => name }: Settings = {}): Promise<Record<string, Registered>> {
    const newResource = ({ name, inputs }: pulumi.runtime.MockResourceArgs) => ({
        id: `${name}-id`,
        state: { ...inputs, metadata: { name, ...inputs.metadata } },
    });
    await pulumi.runtime.setMocks({ newResource, call: ({ inputs }) => inputs }, "project", "stack", preview);
    pulumi.runtime.setAllConfig(config);

    // Mocks do not show dependencies, and lose the place of a secret, so this listens one step earlier.
    const registered: Record<string, Registered> = {};
    const monitor = pulumi.runtime.getMonitor()!;
    const forward = monitor.registerResource.bind(monitor) as (request: unknown, callback: unknown) => void;
    Object.assign(monitor, {
        registerResource(request: Parameters<typeof monitor.registerResource>[0], callback: unknown) {
            registered[key(request.getType(), request.getName())] = {
                type: request.getType(),
                name: request.getName(),
                inputs: request.getObject()?.toJavaScript(),
                dependencies: request.getDependenciesList().map((urn) => urn.split("::").pop()!).sort(),
                version: request.getVersion(),
            };
            forward(request, callback);
        },
    });
    await program();
    await pulumi.runtime.disconnect();
    return registered;
}

export const secret = (value: unknown) => ({ [pulumi.runtime.specialSigKey]: pulumi.runtime.specialSecretSig, value });

export const unknown = <T>() => pulumi.output(pulumi.unknown) as pulumi.Output<unknown> as pulumi.Output<T>;

export const valueOf = <T>(output: pulumi.OutputInstance<T>) => new Promise<T>((resolve) => output.apply(resolve));
