"""Tracebacks of users' code, without the frames that only lead there."""

import re
import traceback
from collections.abc import Callable

from app.client import arguments
from app.failures import AcdreamError
from protocol.messages.chat import MASK, is_password_verb

_COMMAND = re.compile(r"""[@/"'](?:sudo +)?(?P<verb>[\w-]+) +(?=\S)""", re.IGNORECASE)


def own_traceback(error: BaseException, is_theirs: Callable[[str], bool]) -> str:
    """From the first frame in the user's file. After their last, our own frames are left out if the error is ours."""
    summary = traceback.TracebackException.from_exception(error)
    theirs = [index for index, frame in enumerate(summary.stack) if is_theirs(frame.filename)]
    expected = isinstance(error, AcdreamError | TimeoutError)
    last = theirs[-1] + 1 if theirs and expected else None
    frames = summary.stack[theirs[0] : last] if theirs else []
    summary.stack[:] = [frame for frame in frames if frame.filename != arguments.__file__]
    return "\n".join(map(_masked, "".join(summary.format()).rstrip().split("\n")))


def _masked(line: str) -> str:
    """A traceback quotes source lines, and one may spell out a password."""
    command = next((each for each in _COMMAND.finditer(line) if is_password_verb(each["verb"])), None)
    return line[: command.end()] + MASK if command else line
