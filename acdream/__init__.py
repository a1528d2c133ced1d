"""An Asheron's Call client that you can see into. These names are the public Python API.

They load at first use, so that the pytest plugin beside them costs other test runs nothing.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from acdream._client_api import *  # noqa: F403
    from acdream._sandbox_api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        from acdream._loading import public

        return globals().setdefault(name, public(name))

    def __dir__() -> list[str]:
        return __getattr__("__all__")
