"""Passwords in the system's keyring, the only place where they are ever kept. Each call may block."""

from contextlib import suppress

from app.address import Address
from app.failures import BadInputError

SERVICE = "acdream"

_SECURE_PRIORITY = 1
"""Below it, by the keyring package's convention, are backends such as a plain file."""


def stored_password(account: str, address: Address) -> str | None:
    import keyring  # It is slow to load, and most runs never get here.

    try:
        return keyring.get_password(SERVICE, f"{account}@{address}")
    except keyring.errors.KeyringError:
        return None


def store_password(account: str, address: Address, password: str) -> None:
    import keyring

    chosen = keyring.get_keyring()
    secure = [each for each in getattr(chosen, "backends", [chosen]) if each.priority >= _SECURE_PRIORITY]
    if not secure:
        raise BadInputError("This system has no keyring, so the password was not kept and will be asked for again.")
    try:
        secure[0].set_password(SERVICE, f"{account}@{address}", password)
    except keyring.errors.KeyringError as error:
        raise BadInputError(
            f"The keyring did not take the password ({error}), so it will be asked for again."
        ) from None


def forget_password(account: str, address: Address) -> None:
    import keyring

    with suppress(keyring.errors.KeyringError):
        keyring.delete_password(SERVICE, f"{account}@{address}")
