"""Runs programs under mocks, and replaces their list by what each registers: record.py FILE."""

import json
import runpy
import sys
from pathlib import Path

from mocks import register, secret


def revealed(value):
    if isinstance(value, list):
        return [revealed(item) for item in value]
    if isinstance(value, dict) and value == secret(value.get("value")):
        return revealed(value["value"])
    if isinstance(value, dict):
        return {key: revealed(entry) for key, entry in value.items()}
    return value


def run(program, secrets):
    def main():
        runpy.run_path(f"{program}.py")

    config = {f"project:{key}": value for key, value in (secrets or {}).items()}
    registered = register(main, config=config, key=lambda request: (request.type, request.name))
    return [revealed(resource.inputs) for resource in registered.values()]


file = Path(sys.argv[1])
programs = json.loads(file.read_text())
file.write_text(json.dumps({name: run(name, secrets) for name, secrets in programs.items()}))
