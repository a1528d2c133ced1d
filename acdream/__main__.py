"""The entry point of the `acdream` command and of `python -m acdream`."""

import acdream._checkout_guard  # noqa: F401
from app.cli.main import main as main

if __name__ == "__main__":
    main()
