"""The errors that users see. Each has a one-sentence message and an exit code."""


class AcdreamError(Exception):
    exit_code = 1
    transient = False
    """Whether the failure is transient, so that logging in again later may work."""

    def __init_subclass__(cls) -> None:
        if cls.__module__ == __name__ and cls.__name__ != "ScriptError":
            cls.__module__ = "acdream"  # Tracebacks then show the public name.


class BadInputError(AcdreamError):
    """A bad setting or file, or a machine that lacks something."""

    exit_code = 3


class LoginRefusedError(AcdreamError):
    exit_code = 4


class DisconnectedError(AcdreamError):
    """The server could not be reached, or the connection has ended."""

    exit_code = 5


class ScriptError(AcdreamError):
    """A user's script has failed. The text is its traceback."""


class ActionFailedError(AcdreamError):
    """Something that a script asked of its character did not happen. Each subclass is one cause."""

    def __init__(self, text: str = "", *, done: tuple[str, ...] = ()) -> None:
        super().__init__(" ".join((text.strip(), *done)))
        self.done = done
        """A sentence for each step that was carried out before the failure, and was not undone."""


class RefusedError(ActionFailedError):
    """The server refused, or the request could not work and was not sent."""


class LockedError(ActionFailedError):
    """The door or chest is locked."""


class GoneError(ActionFailedError):
    """The target is no longer there."""


class ActionCancelledError(ActionFailedError):
    """The player moved, or another action took its place."""


class ActionTimeoutError(ActionFailedError, TimeoutError):
    """No answer came in time, or the target could not be reached in time."""


class NoRouteError(ActionFailedError):
    """There is no way to walk there."""


class DiedError(ActionFailedError):
    """Our own character died."""


class FizzledError(ActionFailedError):
    """The spell fizzled. Casting it again may work."""
