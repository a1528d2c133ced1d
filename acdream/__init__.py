"""An Asheron's Call client that you can see into. These names are the public Python API.

They load at first use, so that the pytest plugin beside them costs other test runs nothing.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from acdream._names import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name.startswith("_") and name != "__all__":
            raise AttributeError(f"module 'acdream' has no attribute {name!r}")
        from acdream._shadowing import check_packages

        check_packages()
        from acdream import _names

        globals().update({each: getattr(_names, each) for each in [*_names.__all__, "__all__"]})
        if name not in globals():
            raise AttributeError(f"module 'acdream' has no attribute {name!r}")
        return globals()[name]

    def __dir__() -> list[str]:
        return list(__getattr__("__all__"))
