"""Builds a wheel whose only top-level name is `acdream`, so that it cannot clash with a user's `app.py` or `ui/`.

The repository's other packages are copied into `acdream/`, and their imports get that prefix. No line moves, so a
traceback's line numbers match the repository.
"""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

NESTED = ("actors", "app", "physics", "protocol", "resources", "ui")

_MODULE = rf"(?:{'|'.join(NESTED)})(?:\.\w+)*"
_FROM_IMPORT = re.compile(rf"^( *from )(?={_MODULE} import )".encode(), re.MULTILINE)
_PLAIN_IMPORT = re.compile(rf"^ *import {_MODULE}\b".encode(), re.MULTILINE)


class NestPackages(BuildHookInterface):  # type: ignore[type-arg]  # Its type parameters vary with the version.
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._staging = TemporaryDirectory()
        if version == "editable":
            return
        package = Path(self._staging.name, "acdream")
        for name, target in {"acdream": package, **{name: package / name for name in NESTED}}.items():
            shutil.copytree(Path(self.root, name), target, ignore=shutil.ignore_patterns("__pycache__"))
        for path in package.rglob("*.py"):
            source = path.read_bytes()
            if _PLAIN_IMPORT.search(source):
                raise ValueError(f"{path.relative_to(package)} must import our packages with `from ... import`.")
            path.write_bytes(_FROM_IMPORT.sub(rb"\1acdream.", source))
        (package / "_checkout_guard.py").write_bytes(b"")  # Nothing can hide the nested packages.
        build_data["force_include"][str(package)] = "acdream"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._staging.cleanup()
