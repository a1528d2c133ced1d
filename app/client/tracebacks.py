"""Tracebacks of users' code, without acdream's own frames."""

import re
import traceback
from asyncio import CancelledError
from collections.abc import Callable

from app.client import arguments
from app.failures import AcdreamError
from protocol.messages.chat import MASK, is_password_verb

_COMMAND = re.compile(r"""[@/"'](?:sudo +)?(?P<verb>[\w-]+) +(?=\S)""", re.IGNORECASE)


def user_traceback(error: BaseException, is_user_file: Callable[[str], bool]) -> str:
    """Formats a traceback from the user's first frame on. For an expected error, it also ends at their last."""
    summary = traceback.TracebackException.from_exception(error)
    _trim(summary, error, is_user_file)
    return "\n".join(map(_masked, "".join(summary.format()).rstrip().split("\n")))


def error_line(error: BaseException) -> str:
    """Returns the error's type and message, as a traceback ends."""
    return _masked("".join(traceback.format_exception_only(error)).strip())


def _trim(summary: traceback.TracebackException, error: BaseException, is_user_file: Callable[[str], bool]) -> None:
    """Removes our frames from the summary, and from those of its causes and of a group's members."""
    user_frames = [index for index, frame in enumerate(summary.stack) if is_user_file(frame.filename)]
    expected = isinstance(error, AcdreamError | TimeoutError | CancelledError)
    last = user_frames[-1] + 1 if user_frames and expected else None
    frames = summary.stack[user_frames[0] : last] if user_frames else []
    summary.stack[:] = [frame for frame in frames if frame.filename != arguments.__file__]
    members = zip(summary.exceptions or (), getattr(error, "exceptions", ()), strict=False)
    for part, cause in ((summary.__cause__, error.__cause__), (summary.__context__, error.__context__), *members):
        if part and cause:
            _trim(part, cause, is_user_file)


def _masked(line: str) -> str:
    """Masks any password in a line of a traceback, which quotes source code."""
    command = next((each for each in _COMMAND.finditer(line) if is_password_verb(each["verb"])), None)
    return line[: command.end()] + MASK if command else line
