"""Loads and runs a user's script for `acdream run`."""

import inspect
import sys
import types
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import webencodings

from app.client import Client
from app.client.tracebacks import user_traceback
from app.failures import BadInputError, DisconnectedError, ScriptError

_OTHER_PACKAGES = () if __name__.startswith("acdream.") else ("actors", "app", "physics", "protocol", "resources", "ui")
"""The top-level names that a checkout takes besides `acdream`. An installed wheel takes none."""


def load_script(path: Path, arguments: list[str], warn: Callable[[str], None]) -> Callable[[Client], Awaitable[None]]:
    """Runs the file's top level, and returns its `main`."""
    try:
        source = path.read_bytes()
    except OSError as error:
        raise BadInputError(f"The script {path} cannot be read: {error.strerror}.") from None
    folder = path.resolve().parent
    for name in ("acdream", *_OTHER_PACKAGES):
        for sibling in (folder / f"{name}.py", folder / name / "__init__.py"):
            if sibling.exists() and sibling != path.resolve() and folder != Path(__file__).resolve().parents[2]:
                warn(f"acdream has a package called {name}, so the script cannot import {sibling}: rename that.")
    sys.path.append(str(folder))
    sys.argv = [str(path), *arguments]
    module = sys.modules["__script__"] = types.ModuleType("__script__")
    module.__file__ = str(path)
    with _as_script_error(path):
        # PowerShell's UTF-16 becomes UTF-8. Other bytes stay as they are, so Python still obeys a `# coding:` line.
        text, _ = webencodings.decode(source, "utf-8", errors="surrogateescape")
        exec(compile(text.encode(errors="surrogateescape"), str(path), "exec", dont_inherit=True), vars(module))
    main = getattr(module, "main", None)
    if not inspect.iscoroutinefunction(main) or not _takes_one_argument(main):
        raise BadInputError(f"The script {path} needs an `async def main(me)`.")

    async def run(me: Client) -> None:
        with _as_script_error(path):
            await main(me)

    return run


def _takes_one_argument(function: Callable[..., object]) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    return True


@contextmanager
def _as_script_error(path: Path) -> Iterator[None]:
    """Turns the script's exceptions and `sys.exit` into `ScriptError`, with only its own traceback."""
    try:
        yield
    except DisconnectedError:
        raise
    except SystemExit as request:  # Uncaught, it would stop the loop before we could log off.
        code = request.code or 0
        raise (ScriptError("", code) if isinstance(code, int) else ScriptError(str(code))) from None
    except Exception as error:
        raise ScriptError(user_traceback(error, lambda file: file == str(path))) from None
