"""The whole client, and how a script comes by one."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from actors.bus import Bus
from actors.messages.session import Phase
from actors.outbound import Heartbeat
from actors.session import Creation, Login
from app.address import Address
from app.client.chat import Chatting
from app.client.combat import Fighting
from app.client.items import Handling
from app.client.walking import Walking
from app.connection import to_server


class Client(Chatting, Handling, Fighting, Walking):
    """A character in the world."""


@asynccontextmanager
async def enter_world(bus: Bus, address: Address, login: Login, heartbeat: Heartbeat) -> AsyncIterator[Client]:
    async with to_server(bus, address, login, heartbeat) as connection:
        me = Client(connection)
        # Session has its own timeouts.
        await me.wait_until(lambda: me.phase is Phase.IN_WORLD and me.pose_of(me.guid), timeout=None)
        yield me


@asynccontextmanager
async def connect(
    server: str, account: str, password: str, *, character: str | None = None, create: bool = False
) -> AsyncIterator[Client]:
    """Logs in and enters the world; leaving the block logs off.

    With no `character`, the account's first is played. With `create`, one that does not exist is created.
    """
    address = Address.parse(server)
    login = Login(str(address), account, password, character, Creation.IF_MISSING if create else Creation.NEVER)
    async with enter_world(Bus(), address, login, Heartbeat()) as me:
        yield me
