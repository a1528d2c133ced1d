"""Logs exceptions, so that one failing handler or timer does not stop the whole server."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

log = logging.getLogger("acdream.sandbox")


@contextmanager
def logging_exceptions(work: str) -> Iterator[None]:
    try:
        yield
    except Exception:
        log.exception("The sandbox failed at %s and carries on.", work)
