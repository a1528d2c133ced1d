"""Loads and runs a user's script for `acdream run`."""

import inspect
import sys
import sysconfig
import types
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path

import webencodings

from app.cli.script_tasks import ScriptTasks
from app.client import Client
from app.client.tracebacks import user_traceback
from app.failures import BadInputError, DisconnectedError, ScriptError
from app.reconnecting import leaves_of

_OTHER_PACKAGES = () if __name__.startswith("acdream.") else ("actors", "app", "physics", "protocol", "resources", "ui")
"""The top-level names that a checkout takes besides `acdream`. An installed wheel takes none."""
_ROOT = Path(__file__).parents[2]
_LIBRARY_FOLDERS = (
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib")),
    *([_ROOT / name for name in _OTHER_PACKAGES] or [_ROOT]),
)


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
    try:
        # PowerShell's UTF-16 becomes UTF-8. Other bytes stay as they are, so Python still obeys a `# coding:` line.
        text, _ = webencodings.decode(source, "utf-8", errors="surrogateescape")
        exec(compile(text.encode(errors="surrogateescape"), str(path), "exec", dont_inherit=True), vars(module))
    except Exception as error:
        raise _script_failure(path, [error]) from None
    main = getattr(module, "main", None)
    if not inspect.iscoroutinefunction(main) or not _takes_one_argument(main):
        raise BadInputError(f"The script {path} needs an `async def main(me)`.")

    async def run(me: Client) -> None:
        tasks = ScriptTasks(warn)
        try:
            await tasks.run(partial(main, me))
        finally:
            if tasks.errors:  # Even if we are being stopped, as when a `finally` block of the script fails.
                raise _script_failure(path, tasks.errors)

    return run


def _takes_one_argument(function: Callable[..., object]) -> bool:
    try:
        inspect.signature(function).bind(None)
    except TypeError:
        return False
    return True


def _script_failure(path: Path, errors: list[BaseException]) -> BaseException:
    """Returns the connection's failure if that is all that went wrong, or else a `ScriptError` with each traceback."""

    def is_user_file(file: str) -> bool:
        is_library = file.startswith("<") or any(map(Path(file).is_relative_to, _LIBRARY_FOLDERS))
        return file == str(path) or not is_library

    group = BaseExceptionGroup("The script failed", errors)
    leaves = leaves_of(group)
    if all(isinstance(each, DisconnectedError) for each in leaves):
        return leaves[0]
    failure = ScriptError("\n\n".join(user_traceback(error, is_user_file) for error in errors))
    failure.__cause__ = group
    return failure
