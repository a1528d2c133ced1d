"""A minimal client for the sandbox's tests: a link on a socket, and a list of the messages received."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from app.sandbox.net.server import Sandbox
from physics.coordinates import to_wire
from protocol.codec import decode
from protocol.enums import SkillId, Training
from protocol.link import ClientLink, Closed, Delivered
from protocol.messages import login
from protocol.messages.chat import Talk
from protocol.messages.movement import AutonomousPosition, ReportStamps
from protocol.messages.objects import CreateObject, SetState


def creation(account, name, **changes):
    skills = tuple(Training.UNTRAINED if skill in set(SkillId) else 0 for skill in range(login.SKILL_SLOTS))
    attributes = {"strength": 60, "endurance": 70, "coordination": 50, "quickness": 80, "focus": 30, "self_": 40}
    fields = {
        "account": account,
        "name": name,
        "heritage": 1,
        "gender": 1,
        "looks": login.Looks(),
        "template": 0,
        "skills": skills,
    }
    return login.CharacterCreate(**fields | attributes | changes)


def report(pose, contact=1):
    return AutonomousPosition(position=to_wire(pose), stamps=ReportStamps(), contact=contact)


class Client(asyncio.DatagramProtocol):
    def __init__(self, world, account, password):
        self.loop = asyncio.get_running_loop()
        self.host, port = world.address.split(":")
        self.port = int(port)
        self.account = account
        self.link = ClientLink(account, password, now=self.loop.time())
        self.received = []
        self.closed = None
        self.guid = None
        self._arrived = asyncio.Event()
        self._timer = None

    def connection_made(self, transport):
        self.transport = transport
        self._pump()

    def connection_lost(self, error):
        if self._timer:
            self._timer.cancel()

    def datagram_received(self, data, address):
        self.link.receive(data, self.loop.time())
        self._pump()

    def _pump(self, due=0.0):
        for data, offset in self.link.poll(max(due, self.loop.time())):
            self.transport.sendto(data, (self.host, self.port + offset))
        for event in self.link.take_events():
            if isinstance(event, Delivered):
                self.received.append(decode(event.body, "s2c"))
            elif isinstance(event, Closed):
                self.closed = event.reason
            self._arrived.set()
        if self._timer:
            self._timer.cancel()
        if (deadline := self.link.deadline) is not None:
            self._timer = self.loop.call_at(deadline, self._pump, deadline)

    def send(self, *messages):
        for message in messages:
            self.link.send(message.encode(), getattr(message, "queue", 3))
        self._pump()

    def disconnect(self):
        self.link.close()
        self._pump()

    def all(self, kind, **fields):
        return [
            message
            for message in self.received
            if isinstance(message, kind) and all(getattr(message, name) == value for name, value in fields.items())
        ]

    async def expect(self, kind, **fields):
        """Returns the first such message received, waiting for it if need be."""
        async with asyncio.timeout(40):
            while not self.all(kind, **fields):
                self._arrived.clear()
                await self._arrived.wait()
        return self.all(kind, **fields)[0]

    async def replies(self, *messages, within=0.1):
        """Clears `received`, sends the messages and returns what arrives within that time."""
        self.received.clear()
        self.send(*messages)
        await asyncio.sleep(within)
        return list(self.received)

    async def say(self, text):
        return await self.replies(Talk(text=text))

    async def ask(self, request, kind, **fields):
        """Clears `received`, sends the request and returns the first such reply, once those sent with it are in too."""
        self.received.clear()
        self.send(request)
        reply = await self.expect(kind, **fields)
        await asyncio.sleep(0.01)
        return reply

    def created(self, name):
        return [message for message in self.all(CreateObject) if message.game.name == name]

    async def enter(self, name, *, complete=True):
        listed = await self.expect(login.CharacterList)
        character = next((each for each in listed.characters if each.name == name), None)
        if character is None:
            self.send(creation(listed.account, name))
            character = (await self.expect(login.CharacterCreateResponse)).character
        self.guid = character.guid
        self.send(login.EnterWorldRequest())
        await self.expect(login.ServerReady)
        self.send(login.EnterWorld(guid=self.guid, account=listed.account))
        await self.expect(CreateObject, guid=self.guid)
        if complete:
            self.send(login.LoginComplete())
            await self.expect(SetState, guid=self.guid)
        else:
            await asyncio.sleep(0.1)  # The surroundings follow in later datagrams.


@asynccontextmanager
async def connected(world, account="alice", password="secret"):
    transport, client = await asyncio.get_running_loop().create_datagram_endpoint(
        lambda: Client(world, account, password), local_addr=("127.0.0.1", 0)
    )
    try:
        yield client
    finally:
        transport.close()


@asynccontextmanager
async def playing(world, name="Alice"):
    async with connected(world, name.lower()) as client:
        await client.enter(name)
        yield client


def kinds(messages):
    return [type(message).__name__ for message in messages]


@pytest.fixture
async def world():
    async with Sandbox(lively=False) as sandbox:
        yield sandbox


@pytest.fixture
async def alice(world):
    async with playing(world) as client:
        yield client


@pytest.fixture
async def empty_world(no_logged_errors):
    """A sandbox with nothing in it, under the name `world` in the tests that build their own scene."""
    async with Sandbox(empty=True) as sandbox:
        yield sandbox
