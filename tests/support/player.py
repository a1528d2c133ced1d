"""A client under test: plays as a person at the window would, and keeps what it sent and saw."""

import asyncio
import math
from collections import defaultdict
from contextlib import asynccontextmanager
from itertools import pairwise

from actors.messages.interaction import ActOnSelection, Click, SelectionChanged, Toast, Verb
from actors.messages.movement import Frame, OrderEnded, OrderStarted, PositionForced
from actors.messages.probes import ProbeLine
from actors.messages.requests import RequestFinished
from actors.messages.session import Traffic
from actors.outbound import Heartbeat
from actors.runtime.bus import Bus
from actors.session import Creation, Login
from app.address import Address
from app.client import enter_world
from app.connection import Options
from physics.coordinates import bearing, shortest_turn
from physics.motion.locomotion import Keys
from physics.rays import Ray
from protocol.messages.movement import AutonomousPosition

KEPT = (Traffic, Frame, Toast, ProbeLine, OrderStarted, OrderEnded, RequestFinished, SelectionChanged, PositionForced)


class Player:
    def __init__(self, bus):
        self.me = None
        self._log = defaultdict(list)
        for kind in KEPT:
            bus.tap(kind, self._record)

    def _record(self, message):
        self._log[type(message)].append((asyncio.get_running_loop().time(), message))

    def forget(self):
        self._log.clear()

    def seen(self, kind):
        return [message for _, message in self._log[kind]]

    def traffic(self, kind):
        return [(time, each.message) for time, each in self._log[Traffic] if isinstance(each.message, kind)]

    @property
    def sent(self):
        """The names of all messages sent, except position reports."""
        sent = [each.message for each in self.seen(Traffic) if each.direction == "c2s"]
        return [type(each).__name__ for each in sent if not isinstance(each, AutonomousPosition)]

    @property
    def reports(self):
        return [message for _, message in self.traffic(AutonomousPosition)]

    @property
    def toasts(self):
        return [toast.text for toast in self.seen(Toast)]

    @property
    def endings(self):
        return [(each.name, str(each.ending)) for each in self.seen(OrderEnded)]

    def path(self, guid=None):
        return [pose for frame in self.seen(Frame) if (pose := frame.pose(guid or self.me.guid))]

    def commands(self, guid=None):
        """Each motion that a body showed, in turn."""
        rows = [(frame, frame.row(guid or self.me.guid)) for frame in self.seen(Frame)]
        shown = [int(frame.commands[row]) for frame, row in rows if row is not None]
        return [command for command, before in zip(shown, [None, *shown], strict=False) if command != before]

    def top_speed(self):
        rows = [(frame, frame.row(self.me.guid)) for frame in self.seen(Frame)]
        return max(math.hypot(*frame.travel[row][:2]) / frame.step for frame, row in rows)

    def error_to(self, entity):
        here, there = self.me.pose, self.me.pose_of(entity.guid)
        return shortest_turn(here.heading, bearing(there.x - here.x, there.y - here.y))

    def click(self, entity, *, double=False):
        """Clicks an entity from straight above, so that nothing is in the way."""
        there = self.me.pose_of(entity.guid)
        self.me.post(Click(ray=Ray((there.x, there.y, there.z + 10), (0, 0, -1)), double=double))

    def press(self, key):
        self.me.post(ActOnSelection(verb={"R": Verb.INTERACT, "F": Verb.PICK_UP}[key]))

    async def until(self, condition, timeout=30):
        with (
            self.me.watching(Traffic),
            self.me.watching(RequestFinished),
            self.me.watching(OrderStarted),
            self.me.watching(OrderEnded),
        ):
            return await self.me.wait_until(condition, timeout=timeout)

    async def outcome(self):
        """Returns the outcome of the next request to finish, once no server order controls our body."""
        finished = len(self.seen(RequestFinished))
        await self.until(lambda: self.seen(RequestFinished)[finished:])
        await self.until(lambda: len(self.seen(OrderStarted)) == len(self.seen(OrderEnded)))
        return self.seen(RequestFinished)[finished].outcome

    async def hold(self, keys, seconds):
        async with self.me.holding(keys):
            await asyncio.sleep(seconds)

    async def face(self, entity, offset=0):
        def error():
            return shortest_turn(0, self.error_to(entity) + offset)

        way = 1 if error() > 0 else -1
        async with self.me.holding(Keys(turn=way, run=False)):
            await self.until(lambda: -90 < error() * way < 2)

    def assert_no_snap(self, guid=None):
        for frame in self.seen(Frame):
            if (row := frame.row(guid or self.me.guid)) is not None:
                assert math.hypot(*frame.travel[row]) <= 18 * frame.step
                assert abs(frame.turned[row]) <= 130 * frame.step
        frames = [frame for frame in self.seen(Frame) if frame.pose(guid or self.me.guid)]
        for before, after in pairwise(frames):
            was, row = before.pose(guid or self.me.guid), after.row(guid or self.me.guid)
            assert math.dist(was[1:4], after.positions[row] - after.travel[row]) < 1e-6


@asynccontextmanager
async def playing(address, account="alice", password="secret", character=None, heartbeat=Heartbeat(), dat_dir=None):  # noqa: B008
    bus = Bus()
    player = Player(bus)
    login = Login(address, account, password, character, Creation.IF_MISSING)
    async with enter_world(bus, Address.parse(address), login, Options(heartbeat, dat_dir)) as player.me:
        yield player
