"""A thin client of the Pulumi plugin, which decides what to wait for and what to write."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Sequence


def lazy(package: str, modules: Sequence[str], sources: Sequence[str]) -> Callable[[str], object]:
    """Returns a package's __getattr__, which imports its modules, and the names of its sources,
    when they are first used."""

    def find(name: str) -> object:
        if name in modules:
            return importlib.import_module(f"{package}.{name}")
        for source in sources if name[:1].isupper() else ():
            names = vars(importlib.import_module(f"{package}.{source}"))
            if name in names:
                setattr(sys.modules[package], name, names[name])
                return names[name]
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
