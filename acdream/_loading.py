"""Imports a public name on its first use."""

from importlib import import_module


def load_public_name(name: str) -> object:
    if name in ("dat", "messages"):
        return import_module(f"acdream.{name}")
    if not name.startswith("_") or name == "__all__":
        import_module("acdream._checkout_guard")
        from app.desktop.startup import gc_paused

        modules = map(import_module, ("acdream._client_api", "acdream._sandbox_api"))
        with gc_paused():
            if name == "__all__":
                return [each for module in modules for each in module.__all__]
            if module := next((module for module in modules if name in module.__all__), None):
                return getattr(module, name)
    raise AttributeError(f"module 'acdream' has no attribute {name!r}")
