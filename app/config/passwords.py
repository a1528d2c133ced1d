"""Keeps passwords in the system's keyring, and nowhere else. Each call may block."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from app.address import Address
from app.failures import BadInputError

SERVICE = "acdream"

_SECURE_PRIORITY = 1
"""The lowest priority of a secure backend, by the keyring package's convention. A plain file ranks below it."""


def stored_password(account: str, address: Address) -> str | None:
    import keyring  # It is slow to load, and most runs never get here.

    with _keyring_errors("no password was read from it"), suppress(keyring.errors.NoKeyringError):
        return keyring.get_password(SERVICE, f"{account}@{address}")
    return None


def store_password(account: str, address: Address, password: str) -> None:
    import keyring

    with _keyring_errors("the password was not kept"):
        chosen = keyring.get_keyring()
        for backend in getattr(chosen, "backends", [chosen]):
            if backend.priority >= _SECURE_PRIORITY:
                backend.set_password(SERVICE, f"{account}@{address}", password)
                return
    raise BadInputError("This system has no keyring, so the password was not kept and will be asked for again.")


def forget_password(account: str, address: Address) -> None:
    import keyring

    nothing_to_forget = keyring.errors.NoKeyringError, keyring.errors.PasswordDeleteError
    with _keyring_errors("any password kept earlier is still there"), suppress(*nothing_to_forget):
        keyring.delete_password(SERVICE, f"{account}@{address}")


@contextmanager
def _keyring_errors(consequence: str) -> Iterator[None]:
    """Turns any keyring failure into a `BadInputError` whose sentence ends with `consequence`."""
    from keyring.errors import KeyringLocked

    try:
        yield
    except KeyringLocked:
        raise BadInputError(f"The keyring is locked, so {consequence}.") from None
    except Exception as error:  # Each backend lets its own library's errors through.
        raise BadInputError(f"The keyring failed ({error}), so {consequence}.") from None
