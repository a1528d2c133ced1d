"""Two adjacent UDP ports on loopback."""

import socket
from contextlib import ExitStack, suppress

from app.failures import BadInputError

HOST = "127.0.0.1"
_PAIRS_TRIED = 100
_RECEIVE_BUFFER = 1 << 21
"""Bytes. The usual size holds only a second or two of what 100 clients send."""


def bind_pair(port: int) -> list[socket.socket]:
    """Binds `port` and the next. With 0, any two that are free."""
    tries_left = 1 if port else _PAIRS_TRIED
    while True:
        try:
            return _bind(port)
        except (OSError, OverflowError) as error:
            tries_left -= 1
            if not tries_left:
                wanted = f"UDP ports {port} and {port + 1}" if port else "two adjacent UDP ports"
                cause = getattr(error, "strerror", None) or error
                raise BadInputError(
                    f"The sandbox cannot listen on {wanted} of {HOST} ({cause}): choose another port."
                ) from error


def _bind(port: int) -> list[socket.socket]:
    with ExitStack() as opened:
        first, second = (opened.enter_context(socket.socket(type=socket.SOCK_DGRAM)) for _ in range(2))
        with suppress(OSError):  # Some systems refuse a size that others would only trim.
            first.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _RECEIVE_BUFFER)
        first.bind((HOST, port))
        second.bind((HOST, first.getsockname()[1] + 1))
        opened.pop_all()
    return [first, second]
