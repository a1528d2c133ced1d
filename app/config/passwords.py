"""Passwords in the system's keyring, the only place where they are ever kept. Each call may block."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from app.address import Address
from app.failures import BadInputError

SERVICE = "acdream"

_SECURE_PRIORITY = 1
"""Below it, by the keyring package's convention, are backends such as a plain file."""


def stored_password(account: str, address: Address) -> str | None:
    import keyring  # It is slow to load, and most runs never get here.

    with _failing_so("no password was read from it"), suppress(keyring.errors.NoKeyringError):
        return keyring.get_password(SERVICE, f"{account}@{address}")
    return None


def store_password(account: str, address: Address, password: str) -> None:
    import keyring

    with _failing_so("the password was not kept"):
        chosen = keyring.get_keyring()
        for backend in getattr(chosen, "backends", [chosen]):
            if backend.priority >= _SECURE_PRIORITY:
                backend.set_password(SERVICE, f"{account}@{address}", password)
                return
    raise BadInputError("This system has no keyring, so the password was not kept and will be asked for again.")


def forget_password(account: str, address: Address) -> None:
    import keyring

    nothing_to_forget = keyring.errors.NoKeyringError, keyring.errors.PasswordDeleteError
    with _failing_so("any password kept earlier is still there"), suppress(*nothing_to_forget):
        keyring.delete_password(SERVICE, f"{account}@{address}")


@contextmanager
def _failing_so(consequence: str) -> Iterator[None]:
    from keyring.errors import KeyringLocked

    try:
        yield
    except KeyringLocked:
        raise BadInputError(f"The keyring is locked, so {consequence}.") from None
    except Exception as error:  # Each backend lets its own library's errors through.
        raise BadInputError(f"The keyring failed ({error}), so {consequence}.") from None
