"""Runs a program that is given as data (see program_test.go): driver.py SDKS EXAMPLE REQUEST."""

import asyncio
import contextlib
import importlib.metadata
import inspect
import json
import os
import runpy
import signal
import sys
from pathlib import Path

import pulumi
from pulumi import automation

SDKS, EXAMPLE, REQUEST = sys.argv[1:]
KUBERNETES_VERSION = importlib.metadata.version("pulumi_kubernetes")


def sdk(name):
    sys.path.append(f"{SDKS}/{name}")
    return importlib.import_module("pulumi_" + name.replace("-", "_"))


def member(root, path):
    for key in path:
        root = getattr(root, key)
    return root


def to_input(value, resources):
    if isinstance(value, list):
        return [to_input(item, resources) for item in value]
    if not isinstance(value, dict):
        return value
    match value.get("$"):
        case "secret":
            return pulumi.Output.secret(to_input(value["value"], resources))
        case "asset":
            return pulumi.StringAsset(value["value"])
        case "unknown":
            return pulumi.Output.from_input(pulumi.UNKNOWN)
        case "slowly":
            return asyncio.ensure_future(asyncio.sleep(4, value["value"]))
        case "reference":
            return resources[value["of"]].ref()
        case "output":
            return member(resources[value["of"]], value["path"]).apply(str)
    return {key: to_input(entry, resources) for key, entry in value.items()}


def call(cls, name, args, opts):
    """Gives a constructor arguments that have their names on the wire."""
    signature = inspect.signature(getattr(cls, "_internal_init", cls.__init__))
    names = {parameter.replace("_", ""): parameter for parameter in signature.parameters}
    return cls(name, opts=opts, **{names[key.lower()]: value for key, value in args.items()})


def construct(d, resources):
    args = to_input(d["args"] or {}, resources)
    opts = pulumi.ResourceOptions(
        protect=d.get("protect"),
        retain_on_delete=d.get("retainOnDelete"),
        parent=resources.get(d.get("parent")),
        provider=resources.get(d.get("provider")),
        depends_on=[resources[name] for name in d.get("dependsOn", [])],
        aliases=[pulumi.Alias(name=d["formerName"])] if "formerName" in d else None,
        import_=d.get("import"),
    )
    if "gatedBy" in d:
        opts = sdk(d["gatedBy"]).readiness.gate(opts)
    name, token = d["name"], d["type"]
    if d["form"] == "generated":
        args |= {key: d[key] for key in ("deadline", "waitFor", "waitForField") if key in d}
        return call(member(sdk(d["sdk"]), token.split("/")), name, args, opts)
    if d["form"] == "component":
        return pulumi.ComponentResource(token, name, None, opts)
    if d["form"] == "untyped":
        stock = importlib.import_module("pulumi_kubernetes.apiextensions").CustomResource
        return call(stock, name, args, opts)

    _, module, kind = token.split(":")
    classes = {"providers": "", "yaml": ".yaml", "yaml/v2": ".yaml.v2", "helm.sh/v4": ".helm.v4"}
    if module in classes:
        package = importlib.import_module("pulumi_kubernetes" + classes[module])
        if module == "yaml":
            return package.ConfigFile(name, file=args["file"], opts=opts, transformations=[no_wait])
        return call(getattr(package, kind if classes[module] else "Provider"), name, args, opts)
    # The provider's other resources go by their tokens, because their classes take seconds to load.
    if kind != "Release":
        args |= {"apiVersion": module.removeprefix("core/"), "kind": kind.removesuffix("Patch")}
    if d["form"] != "bare":
        opts.version = KUBERNETES_VERSION
    return pulumi.CustomResource(token, name, args, opts)


def no_wait(manifest):
    manifest["metadata"].setdefault("annotations", {})["pulumi.com/skipAwait"] = "true"


def run_example(options):
    """No pods run here, and the chart comes from the disk, so the example gets other options."""

    def retarget(args):
        if "helmOptions" in args.props:
            props = {**args.props, "helmOptions": options}
            return pulumi.ResourceTransformationResult(props, args.opts)
        return None

    sdk("cert-manager")
    pulumi.runtime.register_stack_transformation(retarget)
    runpy.run_path(EXAMPLE)


def declare(program):
    resources = {}
    for d in program:
        if d["form"] == "example":
            run_example(d["args"])
        elif d.get("inApply") or d.get("afterAPause"):
            pause = pulumi.Output.from_input(asyncio.sleep(3 if d.get("afterAPause") else 0))
            pause.apply(lambda _, d=d: construct(d, resources).urn)
        else:
            resources[d["name"]] = construct(d, resources)
        if "installs" in d:
            sdk(d["installs"]).readiness.installed_by(resources[d["name"]])


def interrupt(*_):
    """Passes Ctrl-C on to the CLI, which this process has started."""
    for children in Path("/proc/self/task").glob("*/children"):
        with contextlib.suppress(OSError):
            for pid in children.read_text().split():
                os.kill(int(pid), signal.SIGINT)


def main(request):
    signal.signal(signal.SIGTERM, interrupt)
    stack = automation.select_stack(
        request["stackName"],
        project_name="rig",
        program=lambda: declare(request["program"] or []),
        opts=automation.LocalWorkspaceOptions(work_dir=request["workDir"]),
    )

    def show(line):
        print(line, flush=True)

    options = {"parallel": request["parallel"], "refresh": request["refresh"], "on_output": show}
    if request["operation"] != "up":
        changes = stack.preview(diff=True, on_error=show, **options).change_summary
        Path(request["changesFile"]).write_text(json.dumps(changes))
    if request["operation"] != "preview":
        stack.up(continue_on_error=request["continueOnError"], **options)


try:
    main(json.loads(Path(REQUEST).read_text()))
except automation.CommandError as error:
    sys.exit(str(error)[-2000:])
