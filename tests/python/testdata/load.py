"""Prints the CPU milliseconds and the megabytes that importing a version and making a resource
add to Pulumi's own: load.py MODULE KIND. The resource is the kind's Patch, which needs no field."""

import importlib
import os
import sys
import time
from pathlib import Path

import pulumi
from mocks import register


def used():
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return time.process_time() * 1000, pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def program():
    patch = getattr(importlib.import_module(sys.argv[1]), sys.argv[2] + "Patch")
    patch("one", metadata={"name": "one"})


# What any first resource costs counts for neither side.
register(lambda: pulumi.CustomResource("test:index:Thing", "first", {"a": 1}))
before = used()
assert "one" in register(program)
print(*(now - then for now, then in zip(used(), before, strict=True)))
