"""Runs one seed: two or three characters play at random over a bad network, and every invariant is checked."""

import asyncio
import logging
import math
import random
import traceback
from collections import Counter
from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

import acdream
from tests.simulation import network
from tests.simulation.agreement import differences
from tests.simulation.moves import MOVES, NothingToDo, Turn
from tests.simulation.observer import Observer, now

PLAY_TIME = 45.0
OUTAGE = 30.0
LONGEST_MOVE = 300.0
SETTLING_TIME = 60.0
NAMES = ("Ann", "Bea", "Cyd")
SENT_FOR = {
    "DropItem": "drop",
    "StackableSplitTo3D": "drop",
    "StackableSplitToContainer": "split",
    "StackableMerge": "merge",
    "GiveObjectRequest": "give",
    "BuyItems": "buy",
    "SellItems": "sell",
    "CastTargetedSpell": "cast",
    "CastUntargetedSpell": "cast",
    "Talk": "say",
}
"""The messages that must never be sent more often than a move asked for them."""


class Result(NamedTuple):
    seed: int
    faults: list[str]
    fingerprint: str
    """A hash of every message and its time."""
    outcomes: Counter
    """Counts, keyed by move and how it ended."""

    def summary(self):
        heading = f"Seed {self.seed} failed. To repeat it, keep any --loss and give --seed {self.seed}"
        return "\n    ".join((heading, *self.faults))


def random_conditions(rng):
    """Picks network conditions. Half of the seeds get the worst loss that the client promises to handle."""
    return {
        "loss": rng.choice((0.2, 0.2, 0.05, 0.0)),
        "delay": rng.choice((0.01, 0.05, 0.15)),
        "jitter": rng.choice((0.0, 0.05, 0.2)),
        "duplication": rng.choice((0.0, 0.05)),
        "corruption": rng.choice((0.0, 0.02)),
    }


@contextmanager
def isolated_loop(seed):
    """Yields an asyncio runner with an in-memory network, and the list of the errors that are logged meanwhile."""
    errors, handler = [], logging.Handler(logging.ERROR)
    handler.emit = lambda record: errors.append(handler.format(record))
    logging.getLogger().addHandler(handler)
    try:
        with (
            patch("app.sandbox.net.server.bind_pair", network.bind_pair),
            patch("app.reconnecting.random", random.Random(seed)),
            asyncio.Runner(loop_factory=network.SealedLoop) as runner,
        ):
            yield runner, errors
    finally:
        logging.getLogger().removeHandler(handler)


def simulate(seed, log=lambda line: None, captures=None, loss=None):
    with isolated_loop(seed) as (runner, errors), Observer() as observer:
        game = Game(seed, observer, log, loss)
        try:
            runner.run(game.run(captures))
        except Exception:
            game.faults.append(traceback.format_exc())
    return Result(seed, game.faults + errors, observer.fingerprint(), game.outcomes)


class Game:
    def __init__(self, seed, observer, log, loss=None):
        self.faults, self.outcomes = [], Counter()
        self._seed, self._observer, self._log = seed, observer, log
        self._rng = rng = random.Random(seed)
        self._party = acdream.Party(seed=seed, lively=rng.random() < 0.2)
        self._names = NAMES[: rng.choice((2, 2, 3))]
        self._conditions = random_conditions(rng) | ({} if loss is None else {"loss": loss})
        self._outage_at = rng.uniform(10, PLAY_TIME) if rng.random() < 0.4 else math.inf
        self._ends_at = PLAY_TIME + (OUTAGE if self._outage_at < math.inf else 0)
        self._asked = Counter()

    async def run(self, captures):
        self._log(f"{self._conditions}, outage at {self._outage_at:.1f}")
        async with asyncio.timeout(self._ends_at + LONGEST_MOVE + 2 * SETTLING_TIME), self._party as party:
            party.sandbox.set_weather(**self._conditions)
            party.sandbox.add_monster("Ogre", at=(14, -9), health=60, damage=25, loot=["Amber"], respawns=True)
            party.sandbox.add_monster("Hen", at=(-5, -3), health=8, damage=0, loot={"Apple": 2}, respawns=True)
            if self._outage_at < math.inf:
                asyncio.get_running_loop().call_at(self._outage_at, party.sandbox.go_dark, OUTAGE)
            async with asyncio.TaskGroup() as group:
                for name in self._names:
                    group.create_task(self._play(name, random.Random(f"{self._seed} {name}")))
            with patch("app.sandbox.features.wanderers._rest"):  # Each takes its last walk.
                await self._settle()
            if captures:
                self._log("\n".join(party.save_reports(captures, f"seed {self._seed}")))
        self._check_records()
        if len(asyncio.all_tasks()) > 1 or asyncio.get_running_loop().endpoints:
            self.faults.append("a task or a socket was left behind")

    async def _play(self, name, rng):
        me = await self._join(name)
        for item, count in rng.sample((("Dagger", 1), ("Shortbow", 1), ("Arrow", 9), ("Pack", 1), ("Apple", 3)), 3):
            self._party.sandbox.give(name, item, count)
        while now() < self._ends_at:
            moves = rng.choices(list(MOVES), list(MOVES.values()), k=rng.choice((1, 1, 1, 2, 3)))
            leaves = rng.random() < 0.03
            async with asyncio.TaskGroup() as group:
                for move in moves:
                    group.create_task(self._make(name, me, move, random.Random(rng.random()), leaving=leaves))
                if leaves:
                    await asyncio.sleep(rng.uniform(0, 2))
                    self._log(f"{now():7.2f} {name} logs off")
                    await self._party.leave(name)
            if leaves:
                me = await self._join(name)
            await asyncio.sleep(rng.uniform(0, 0.5))

    async def _join(self, name):
        """Logs a character in, retrying only if the attempt overlapped the outage."""
        while True:
            began = now()
            try:
                me = await self._party.join(name)
            except acdream.DisconnectedError:
                if not (began < self._outage_at + OUTAGE and self._outage_at < now()):
                    raise
            else:
                self._log(f"{now():7.2f} {name} is in the world")
                self.outcomes["join", "done"] += 1
                return me

    async def _make(self, name, me, move, rng, *, leaving):
        await asyncio.sleep(rng.uniform(0, 0.5))
        timeout = rng.uniform(0, 3) if rng.random() < 0.15 else None
        began, outcome, detail = now(), "done", ""
        try:
            async with asyncio.timeout(timeout or LONGEST_MOVE) as limit:
                await move(Turn(me, rng, self._observer, me._bus, self._asked))
        except NothingToDo:
            return
        except acdream.ActionFailedError as error:
            outcome, detail = type(error).__name__, str(error)
        except TimeoutError as error:
            outcome, detail = "cancelled" if limit.expired() else "TimeoutError", str(error)
            if limit.expired() and not timeout:
                self.faults.append(f"{began:.2f} {name}, {move.__name__}: it hung")
        except Exception as error:
            outcome, detail = type(error).__name__, str(error)
            if not (leaving and isinstance(error, acdream.DisconnectedError)):
                why = detail if isinstance(error, AssertionError) else traceback.format_exc()
                self.faults.append(f"{began:.2f} {name}, {move.__name__}: {why}")
        self.outcomes[move.__name__, outcome] += 1
        self._log(f"{began:7.2f} to {now():7.2f} {name} {move.__name__}: {outcome} {detail}")

    async def _settle(self):
        """Waits until each client has agreed with the server once. The network stays bad and monsters fight on."""
        stopped, world = now(), self._party.sandbox._world
        pending = dict(self._party.members)
        while pending and now() < stopped + SETTLING_TIME:
            await asyncio.sleep(1)
            pending = {name: me for name, me in pending.items() if any(self._unsettled(me, world, stopped))}
        for name, me in pending.items():
            self.faults += (f"{now():.2f} {name}: {each}" for each in self._unsettled(me, world, stopped))

    def _unsettled(self, me, world, stopped):
        yield from differences(me, world)
        yield from (f"{request} has no answer" for request in +me._bus.unanswered)
        yield from self._observer.delivery_faults(me._bus, before=stopped)

    def _check_records(self):
        sent = Counter()
        for client in self._observer.clients:
            self.faults += self._observer.delivery_faults(client, before=-math.inf)
            self.faults += (f"{request} was answered twice" for request in -client.unanswered)
            messages = (each.message for each in client.traffic["c2s"])
            sent.update(SENT_FOR.get(type(each).__name__) for each in messages if getattr(each, "text", "")[:1] != "@")
        del sent[None]
        self.faults += (f"{kind} was sent more often than it was asked for" for kind in sent - self._asked)
