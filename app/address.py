"""Server addresses as people write them."""

import asyncio
import ipaddress
import socket
from typing import NamedTuple

from app.failures import BadInputError, DisconnectedError

DEFAULT_PORT = 9000
LAST_PORT = 65534
"""A server also uses the port after its own."""


class Address(NamedTuple):
    host: str
    port: int = DEFAULT_PORT

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @classmethod
    def parse(cls, text: str, default_port: int = DEFAULT_PORT) -> "Address":
        host, colon, port = (part.strip() for part in text.partition(":"))
        port = port if colon else str(default_port)
        if not host or not (port.isascii() and port.isdigit() and 1 <= int(port) <= LAST_PORT):
            raise BadInputError(
                f"{text!r} is not a server address: write HOST or HOST:PORT, with a port from 1 to {LAST_PORT}."
            )
        return cls(host, int(port))

    async def resolve(self) -> ipaddress.IPv4Address:
        try:
            return ipaddress.IPv4Address(self.host)
        except ValueError:
            pass
        try:
            found = await asyncio.get_running_loop().getaddrinfo(self.host, None, family=socket.AF_INET)
        except (OSError, UnicodeError):
            failure = DisconnectedError(f"No server called {self.host} was found: check the name and your network.")
            failure.passing = True
            raise failure from None
        return ipaddress.IPv4Address(found[0][4][0])
