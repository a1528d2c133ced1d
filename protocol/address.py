"""Parses a server's address."""

DEFAULT_PORT = 9000
LAST_PORT = 65534
"""The highest port that a server can have, since it also uses the next one."""


def split_address(text: str, default_port: int = DEFAULT_PORT) -> tuple[str, int]:
    """Splits `HOST` or `HOST:PORT` into the host and the port. Raises `ValueError` with a sentence for the user."""
    if "@" in text:  # Not quoted, since a password may come before it.
        raise ValueError("A server address holds no account or password: write HOST or HOST:PORT.")
    host, colon, port = (part.strip() for part in text.partition(":"))
    port = port if colon else str(default_port)
    if not host or not (port.isascii() and port.isdigit() and len(port) < 10 and 1 <= int(port) <= LAST_PORT):
        raise ValueError(
            f"{text!r} is not a server address: write HOST or HOST:PORT, with a port from 1 to {LAST_PORT}."
        )
    return host, int(port)
