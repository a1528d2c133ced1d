"""The messages in which the server may refuse something, and their text."""

from protocol.errors import SUCCESS_CODES, describe_error
from protocol.messages.chat import TransientText, WeenieError, WeenieErrorWithString

Notice = WeenieError | WeenieErrorWithString | TransientText


def refusal_text(notice: Notice) -> str:
    """Returns the notice's text, or "" if its code reports a success."""
    if isinstance(notice, TransientText):
        return notice.text
    text = notice.text if isinstance(notice, WeenieErrorWithString) else None
    return "" if notice.error in SUCCESS_CODES else describe_error(notice.error, text)
