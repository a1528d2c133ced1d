"""What can go wrong for a user: each failure is one sentence and an exit code."""


class AcdreamError(Exception):
    exit_code = 1


class BadInputError(AcdreamError):
    """A bad setting or file, or a machine that lacks something."""

    exit_code = 3


class LoginRefusedError(AcdreamError):
    exit_code = 4


class DisconnectedError(AcdreamError):
    """The server could not be reached, or the connection has ended."""

    exit_code = 5


class ActionFailedError(AcdreamError):
    """Something that a script asked of its character did not happen. Each subclass is one cause."""


class RefusedError(ActionFailedError):
    """The server said no, or the request made no sense and was not sent."""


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
