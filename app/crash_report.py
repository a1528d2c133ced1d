"""What is saved when an actor crashes: the traceback, and the flight recorder's report beside it."""

import contextlib
import traceback
from datetime import datetime

from platformdirs import user_log_path

from app.failures import BadInputError
from app.recording import FlightRecorder


def save_crash_report(error: BaseException, recorder: FlightRecorder | None) -> str:
    """Returns the end of a sentence that says where the report went."""
    path = user_log_path("acdream", appauthor=False) / f"crash-{datetime.now():%Y%m%d-%H%M%S-%f}.txt"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(traceback.format_exception(error)), encoding="utf-8", errors="backslashreplace")
    except OSError as problem:
        return f"the report could not be saved in {path.parent} ({problem.strerror})"
    with contextlib.suppress(BadInputError):
        if recorder:
            recorder.mark("Crash")
            recorder.save(path.with_suffix(".pcapng"))
            return f"please report it with {path} and the .pcapng beside it"
    return f"please report it with {path}"
