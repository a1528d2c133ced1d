"""Finds a public name, at its first use."""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("actors", "app", "physics", "protocol", "resources", "ui")


def public(name: str) -> object:
    if not name.startswith("_") or name == "__all__":
        _check_packages()
        from app.desktop.startup import without_collecting

        modules = map(import_module, ("acdream._client_api", "acdream._sandbox_api"))
        with without_collecting():
            if name == "__all__":
                return [each for module in modules for each in module.__all__]
            if module := next((module for module in modules if name in module.__all__), None):
                return getattr(module, name)
    raise AttributeError(f"module 'acdream' has no attribute {name!r}")


def _check_packages() -> None:
    """They have common names, so a user's own file can hide one."""
    home = Path(__file__).resolve().parents[1]
    for name in PACKAGES:
        loaded = getattr(sys.modules.get(name), "__file__", None)
        origin = loaded or ((spec := find_spec(name)) and spec.origin)
        if origin and Path(origin).resolve().parent != home / name:
            theirs = Path(origin).parent if Path(origin).stem == "__init__" else Path(origin)
            raise ImportError(
                f"{theirs} hides acdream's own package `{name}`. Rename it, say to my_{theirs.name}, "
                "or move it into a package of yours.",
                name=name,
                path=str(theirs),
            )
