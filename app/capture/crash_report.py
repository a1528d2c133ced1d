"""Reports that are saved automatically: after a crash, with its traceback, and after a lost link."""

import contextlib
import logging
import traceback
from datetime import datetime
from pathlib import Path

from platformdirs import user_log_path

from app.capture.recording import FlightRecorder
from app.failures import BadInputError

log = logging.getLogger(__name__)


def save_crash_report(error: BaseException, recorder: FlightRecorder | None) -> str:
    """Saves the traceback and the recorder's capture. Returns the end of a sentence that says where they went."""
    path = _folder() / f"crash-{datetime.now():%Y%m%d-%H%M%S-%f}.txt"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(traceback.format_exception(error)), encoding="utf-8", errors="backslashreplace")
    except OSError as problem:
        log.error("The traceback, which could not be saved:", exc_info=error)
        return f"the report could not be saved in {path.parent} ({problem.strerror})"
    with contextlib.suppress(BadInputError):
        if recorder:
            recorder.mark("Crash")
            recorder.save(path.with_suffix(".pcapng"))
            return f"please report it with {path} and the .pcapng beside it"
    return f"please report it with {path}"


def save_lost_link_report(recorder: FlightRecorder) -> str:
    """Saves the recorder before a new login replaces it, overwriting the last report. Returns a notice."""
    path = _folder() / "lost-link.pcapng"
    try:
        recorder.save(path)
    except BadInputError as problem:
        return str(problem)
    return f"Saved a report of the lost connection: {path}"


def _folder() -> Path:
    return user_log_path("acdream", appauthor=False)
