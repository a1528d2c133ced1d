"""An Asheron's Call client that you can see into. These names are the public Python API.

They are imported on first use, because pytest imports this package for the plugin in every test run.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from acdream import dat as dat
    from acdream import messages as messages
    from acdream._client_api import *  # noqa: F403
    from acdream._sandbox_api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        from acdream._loading import load_public_name

        return globals().setdefault(name, load_public_name(name))

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "dat", "messages"]
