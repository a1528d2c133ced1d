"""The messages in which the server may refuse something, and their text."""

from protocol.errors import SUCCESS_CODES, describe_error
from protocol.messages.chat import TransientText, WeenieError, WeenieErrorWithString

Notice = WeenieError | WeenieErrorWithString | TransientText

_GOOD_NEWS = ("You have been granted", "You have been awarded", "You have learned")
"""How ACE announces a title, skill credits and a spell. It sends these as it does its refusals, with no code."""
TRADE_UNDER_WAY = "The items are being traded"
_TRADE_NEWS = (" accepted the offer", "Trade confirmation failed...", TRADE_UNDER_WAY)
"""How its notices about a trade end. The partner can cause one at any moment."""


def refusal_text(notice: Notice) -> str:
    """Returns the notice's text, or "" if it reports a success."""
    if isinstance(notice, TransientText):
        return "" if notice.text.startswith(_GOOD_NEWS) or notice.text.endswith(_TRADE_NEWS) else notice.text
    text = notice.text if isinstance(notice, WeenieErrorWithString) else None
    return "" if notice.error in SUCCESS_CODES else describe_error(notice.error, text)
