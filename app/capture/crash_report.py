"""Reports that are saved automatically: after a crash, with its traceback, and after a lost link."""

import contextlib
import logging
import os
import re
import traceback
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_log_path

from app.capture.recording import FlightRecorder
from app.failures import BadInputError

if TYPE_CHECKING:
    from protocol.capture.scrubbing import Scrubbed

LOST_LINK_REPORTS_KEPT = 10

_FRAME = re.compile(r'[\s|]*File "')
_QUOTED_INPUT = re.compile(r"input_value=.*(?=, input_type=)")
"""Where pydantic's errors quote a value. They cut long ones in mid-word, which masking by word would miss."""

log = logging.getLogger(__name__)


def save_crash_report(error: BaseException, recorder: FlightRecorder | None) -> str:
    """Saves the traceback and the recorder's capture. Returns the end of a sentence that says where they went."""
    from app.capture.report import write_report

    path = _folder() / f"crash-{_timestamp()}.txt"
    capture = None
    try:
        if recorder:
            recorder.mark("Crash")
            capture = recorder.scrubbed()
    except Exception:  # The bug may be in code that scrubbing uses too.
        log.exception("The crash report could not be made fit to post:")
        return "no report could be made"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(_traceback(error, capture), encoding="utf-8", errors="backslashreplace")
    except OSError as problem:
        log.error("The traceback, which could not be saved:", exc_info=error)
        return f"the report could not be saved in {path.parent} ({problem.strerror})"
    with contextlib.suppress(BadInputError):
        if capture:
            holds = write_report(path.with_suffix(".pcapng"), capture)
            return f"please report it with {path} and the .pcapng beside it. {holds.removesuffix('.')}"
    return f"please report it with {path}"


def save_lost_link_report(recorder: FlightRecorder) -> str:
    """Saves the recorder before a new login replaces it, and deletes the oldest such reports. Returns a notice."""
    path = _folder() / f"lost-link-{_timestamp()}.pcapng"
    try:
        holds = recorder.save(path)
    except BadInputError as problem:
        return str(problem)
    earlier = sorted(set(path.parent.glob("lost-link-????????-??????-??????.pcapng")) - {path}, reverse=True)
    for old in earlier[LOST_LINK_REPORTS_KEPT - 1 :]:
        with contextlib.suppress(OSError):
            old.unlink()
    return f"Saved a report of the lost connection. {holds} The file is: {path}"


def _traceback(error: BaseException, capture: "Scrubbed | None") -> str:
    """Formats a traceback without the home folder's path, or what was scrubbed from the capture."""
    home = os.path.expanduser("~")  # noqa: PTH111 (pathlib raises if there is no home)
    parts = []
    for part in traceback.format_exception(error):
        part = _QUOTED_INPUT.sub("input_value=...", part)
        if Path(home).name:
            part = part.replace(home + os.sep, "~" + os.sep)
        if capture:
            part = capture.mask(part) if _FRAME.match(part) else capture.mask_quotations(part)
        parts.append(part)
    return "".join(parts)


def _timestamp() -> str:
    return f"{datetime.now():%Y%m%d-%H%M%S-%f}"


def _folder() -> Path:
    return user_log_path("acdream", appauthor=False)
