"""An Asheron's Call client that you can see into. These names are the public Python API.

They are imported on first use, because pytest imports this package for the plugin in every test run.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from acdream import dat as dat
    from acdream import messages as messages
    from acdream._capture_api import *  # noqa: F403
    from acdream._client_api import *  # noqa: F403
    from acdream._sandbox_api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name in ("dat", "messages"):
            return import_module(f"acdream.{name}")
        if not name.startswith("_") or name == "__all__":
            import_module("acdream._checkout_guard")
            from app.startup import gc_paused

            parts = ("sandbox",) if name in ("Party", "Sandbox") else ("client", "capture", "sandbox")
            modules = (import_module(f"acdream._{part}_api") for part in parts)
            with gc_paused():
                if name == "__all__":
                    return [each for module in modules for each in vars(module) if each[0].isalpha()]
                if module := next((module for module in modules if hasattr(module, name)), None):
                    return globals().setdefault(name, getattr(module, name))
        raise AttributeError(f"module 'acdream' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "dat", "messages"]
