"""Parses and resolves server addresses such as `host:9000`."""

import asyncio
import ipaddress
import socket
from typing import NamedTuple

from app.failures import BadInputError, DisconnectedError
from protocol.address import DEFAULT_PORT, split_address


class Address(NamedTuple):
    host: str
    port: int = DEFAULT_PORT

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"

    @classmethod
    def parse(cls, text: str, default_port: int = DEFAULT_PORT) -> "Address":
        try:
            return cls(*split_address(text, default_port))
        except ValueError as error:
            raise BadInputError(str(error)) from None

    async def resolve(self) -> ipaddress.IPv4Address:
        try:
            return ipaddress.IPv4Address(self.host)
        except ValueError:
            pass
        try:
            found = await asyncio.get_running_loop().getaddrinfo(self.host, None, family=socket.AF_INET)
        except (OSError, UnicodeError):
            failure = DisconnectedError(f"No server called {self.host} was found: check the name and your network.")
            failure.transient = True
            raise failure from None
        return ipaddress.IPv4Address(found[0][4][0])
