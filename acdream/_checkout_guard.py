"""Raises `ImportError` on import if a user's file hides one of a checkout's packages. It is empty in the wheel."""

import sys
from importlib.util import find_spec
from pathlib import Path

for name in ("actors", "app", "physics", "protocol", "resources", "ui"):
    origin = getattr(sys.modules.get(name), "__file__", None) or ((spec := find_spec(name)) and spec.origin)
    if origin and Path(origin).resolve().parent != Path(__file__).resolve().parents[1] / name:
        culprit = Path(origin).parent if Path(origin).stem == "__init__" else Path(origin)
        raise ImportError(
            f"{culprit} hides acdream's own package `{name}`, which a checkout keeps at the top level. "
            "Install acdream without -e, as in `pip install .`, or rename yours.",
            name=name,
            path=str(culprit),
        )
