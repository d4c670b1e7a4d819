"""Runs a program as users' unit tests do."""

from dataclasses import dataclass

import pulumi
from google.protobuf.json_format import MessageToDict
from pulumi.runtime import mocks


@dataclass
class Registered:
    type: str
    inputs: dict
    # The names of the resources that it depends on.
    dependencies: list
    version: str
    timeout: str
    aliases: list


class Echo(pulumi.runtime.Mocks):
    def new_resource(self, args):
        metadata = {"name": args.name, **args.inputs.get("metadata", {})}
        return f"{args.name}-id", {"status": {"row": 7}, **args.inputs, "metadata": metadata}

    def call(self, args):
        return {}


def register(program, preview=False, config=None, key=lambda request: request.name):
    """Returns what the program registers."""
    registered = {}

    # Mocks do not show dependencies, and lose the place of a secret, so this listens earlier.
    class Monitor(mocks.MockMonitor):
        def RegisterResource(self, request):
            if request.type != "pulumi:pulumi:Stack":
                registered[key(request)] = Registered(
                    request.type,
                    MessageToDict(request.object),
                    sorted(urn.split("::")[-1] for urn in request.dependencies),
                    request.version,
                    request.customTimeouts.create,
                    [(alias.spec.name, alias.spec.type) for alias in request.aliases],
                )
            return super().RegisterResource(request)

    pulumi.runtime.set_mocks(Echo(), preview=preview, monitor=Monitor(Echo()))
    pulumi.runtime.set_all_config(config or {})
    pulumi.runtime.test(program)()
    return registered


def secret(value):
    return {"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "value": value}
