"""Every way that a login or a connection can fail, as one sentence that says what to do."""

import math

from actors.session.login import Login
from protocol.link import CloseReason
from protocol.messages.login import AccountBanned, AccountBoot, CharacterList

_TRY_LATER = "try again in a few minutes."
_ASK = "ask the server's admins."
_CHARACTER_ERRORS = {
    0x01: "The account is logged in somewhere else, or was a moment ago: wait ten seconds and log in again.",
    0x03: f"The server could not load or save the account: {_TRY_LATER}",
    0x04: f"The server is shutting down: {_TRY_LATER}",
    0x05: f"The server could not log the character off: {_TRY_LATER}",
    0x06: f"The server could not delete the character: {_TRY_LATER}",
    0x08: f"The server has stopped: {_TRY_LATER}",
    0x09: "The server does not accept this account name: use one of at most 50 characters.",
    0x0A: f"The server has no such account and does not create new ones: check the name, or {_ASK}",
    0x0B: "The server could not put the character into the world: log in again, or choose another.",
    0x0D: "The character is still in the world: wait a minute and log in again.",
    0x0F: "The character does not belong to this account: choose another.",
    0x10: "The character is still in the world: wait a minute and log in again.",
    0x12: f"The character's data is damaged: {_ASK}",
    0x14: "The server does not let this kind of character play: choose another.",
    0x15: f"The world is full or closed, or has too many connections from your address: {_TRY_LATER}",
    0x17: f"The character is being saved: {_TRY_LATER}",
    0x18: f"The account has expired: {_ASK}",
}
TRANSIENT_ERRORS = (0x01, 0x03, 0x04, 0x08, 0x0D, 0x10, 0x15, 0x17)
LOGGED_IN_ELSEWHERE = 0x01
ERRORS_AT_THE_LIST = (0x06, 0x0B, 0x0D, 0x0F, 0x10, 0x12, 0x14, 0x17)
"""Errors after which the connection stays open, at the character list."""
_CREATION_ERRORS = {
    2: "The server does not allow that kind of character, so {name} was not created: " + _ASK,
    3: "The name {name} is taken: choose another character name.",
    4: "The server does not allow the name {name}: choose another character name.",
    5: "The server refused the attributes or skills of {name}: create the character with another client.",
    6: "The server could not save {name}: " + _TRY_LATER,
}
_LINK_FAILURES = {
    CloseReason.UNREACHABLE: "Nothing answered at {server}: check the address, and that the server is running.",
    CloseReason.HANDSHAKE_STALLED: (
        "{server} answered, but its second port (one higher) did not: check that both UDP ports are open."
    ),
    CloseReason.TIMED_OUT: "{server} stopped answering: check your network and log in again.",
}


def character_error(code: int) -> str:
    return _CHARACTER_ERRORS.get(code, f"The server refused with error 0x{code:02X}: {_ASK}")


def creation_error(code: int, name: str) -> str:
    return _CREATION_ERRORS.get(code, f"The server refused to create {{name}}, with code {code}: {_ASK}").format(
        name=name
    )


def boot(message: AccountBoot, login: Login) -> str:
    reason = _clause(message.reason)
    if "password" in reason.lower():
        return f"The server refused the password for the account {login.account}: check both and try again."
    if "dat" in reason.lower().split():
        return f"The server ended the connection{reason}: get the data files that it uses."
    return f"The server ended the connection{reason}: log in again, or {_ASK}"


def ban(message: AccountBanned) -> str:
    minutes = math.ceil(message.seconds_left / 60)
    reason = f" ({message.reason.strip(' -.')})" if message.reason else ""
    return f"The account is banned for another {minutes:,} min{reason}: wait, or {_ASK}"


def no_such_character(listed: CharacterList, login: Login) -> str:
    names = ", ".join(each.name for each in listed.characters if not each.seconds_until_deletion)
    if not names:
        return (
            f"The account {listed.account} has no character to play: create one with --character NAME --create, "
            'or in Python with character="NAME", create=True.'
        )
    return (
        f"The account {listed.account} has no character called {login.character}: "
        f"choose one of {names}, or ask for it to be created."
    )


def link_failure(reason: CloseReason, login: Login) -> str:
    fallback = f"The connection to {{server}} ended because {reason.value}: log in again."
    return _LINK_FAILURES.get(reason, fallback).format(server=login.server)


def _clause(text: str | None) -> str:
    words = " ".join((text or "").split()).rstrip(".!")
    return f" {words}" if words else ""
