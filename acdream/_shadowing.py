"""Our packages have common names, so a user's own file can hide one."""

import sys
from importlib.util import find_spec
from pathlib import Path

PACKAGES = ("actors", "app", "physics", "protocol", "resources", "ui")


def check_packages() -> None:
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
