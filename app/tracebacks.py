"""Tracebacks of users' code, without the frames that only lead there."""

import re
import traceback
from collections.abc import Callable

from app.client import arguments
from app.failures import AcdreamError
from protocol.messages.chat import MASK, PASSWORD_VERBS

_AFTER_A_PASSWORD_VERB = re.compile(rf"(\b{PASSWORD_VERBS} +)\S.*", re.IGNORECASE)
"""A traceback quotes source lines, and one may spell out a password."""


def own_traceback(error: BaseException, is_theirs: Callable[[str], bool]) -> str:
    """From the first frame in the user's file. After their last, our own frames are left out if the error is ours."""
    summary = traceback.TracebackException.from_exception(error)
    theirs = [index for index, frame in enumerate(summary.stack) if is_theirs(frame.filename)]
    expected = isinstance(error, AcdreamError | TimeoutError)
    last = theirs[-1] + 1 if theirs and expected else None
    frames = summary.stack[theirs[0] : last] if theirs else []
    summary.stack[:] = [frame for frame in frames if frame.filename != arguments.__file__]
    return _AFTER_A_PASSWORD_VERB.sub(rf"\1{MASK}", "".join(summary.format()).rstrip())
