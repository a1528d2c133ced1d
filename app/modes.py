"""The ways to play. Each is a coroutine that is handed the bus, with or without a window listening on it."""

import asyncio
import secrets
from collections.abc import Callable

from actors.bus import Bus
from actors.outbound import Heartbeat
from actors.session import Creation, Login
from app.address import Address
from app.client import enter_world
from app.connection import to_server
from app.sandbox import Sandbox
from app.tour import tour


def _guest(world: Sandbox) -> tuple[Address, Login]:
    login = Login(world.address, "guest", secrets.token_hex(8), "Traveller", Creation.IF_MISSING)
    return Address.parse(world.address), login


async def play_on_server(bus: Bus, address: Address, login: Login, heartbeat: Heartbeat) -> None:
    async with to_server(bus, address, login, heartbeat) as connection:
        await connection.until_ended()


async def play_in_sandbox(bus: Bus, heartbeat: Heartbeat = Heartbeat()) -> None:  # noqa: B008 (it is immutable)
    async with Sandbox() as world:
        await play_on_server(bus, *_guest(world), heartbeat)


async def play_tour(bus: Bus, tell: Callable[[str], None]) -> None:
    async with Sandbox() as world, enter_world(bus, *_guest(world), Heartbeat()) as me:
        await tour(me, tell)


async def serve_sandbox(port: int, loss: float, delay: float, seed: int, tell: Callable[[str], None]) -> None:
    async with Sandbox(port=port, loss=loss, delay=delay, seed=seed) as world:
        tell(f"The sandbox is serving on {world.address}. Press Ctrl+C to stop it.")
        await asyncio.Event().wait()
