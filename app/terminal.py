"""Prints to the terminal."""

import contextlib
import sys


def printable(text: str) -> str:
    """Escapes control characters, so that text from a server cannot drive the terminal."""
    return "".join(each if each.isprintable() else each.encode("unicode_escape").decode() for each in text)


def echo(text: str) -> None:
    print(printable(text), flush=True)


def warn(text: str) -> None:
    """Prints a line to standard error. Failure is ignored: the warning may be about that very disk being full."""
    with contextlib.suppress(OSError):
        print(printable(text), file=sys.stderr, flush=True)
