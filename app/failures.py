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
    """A Use or a pickup was refused, cancelled or never answered."""
