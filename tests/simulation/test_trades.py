"""Disturbs a trade at each of its steps, and checks the server's packs and the script's outcome afterwards.

A step is a message about the trade that the careful trader sends or receives. CI tries two steps of each disturbance.
ACDREAM_EVERY_STEP=1 tries them all, on bad networks too.
"""

import asyncio
import itertools
import os

import pytest

import acdream
from actors.messages.session import Send, Traffic
from protocol.messages import trade as wire
from protocol.messages.login import PingRequest
from tests.scenarios.test_social import supply
from tests.support.social import guids

EVERY_STEP = bool(os.environ.get("ACDREAM_EVERY_STEP"))
NETWORKS = [{"delay": 0.05}, *({"delay": 0.2, "loss": 0.1, "seed": seed} for seed in range(4) if EVERY_STEP)]
DISTURBANCES = {
    "adds": (8, 10),
    "switches": (7, 11),
    "empties": (2, 11),
    "closes": (8, 11),
    "we cancel": (2, 10),
    "partner logs off": (8, 11),
    "partner's link is lost": (6, 11),
    "our link is lost": (6, 10),
}
"""The steps that CI tries."""


class Round:
    """Alice gives her amber for Bob's dagger, and for nothing else. Bob accepts whenever she has."""

    def __init__(self, party, disturbance, step):
        self.party, self.disturbance, self.step = party, disturbance, step
        self.steps = 0
        self.leaving = None

    async def play(self):
        party = self.party
        for name in ("Alice", "Bob"):
            if name not in party.members:
                await party.join(name)
        alice, bob = self.alice, self.bob = party.members["Alice"], party.members["Bob"]
        await asyncio.gather(alice.find("Bob"), bob.find("Alice"))
        wanted = ((alice, "Amber"), (bob, "Dagger"), (bob, "Arrow"))
        self.gem, self.dagger, self.junk = await asyncio.gather(*(supply(party, *each) for each in wanted))
        stops = [alice._bus.tap(Traffic, self.count), bob._bus.tap(Traffic, self.react)]
        self.task = asyncio.create_task(self.trade())
        (outcome,) = await asyncio.gather(self.task, return_exceptions=True)
        await (self.leaving or asyncio.sleep(0))
        await asyncio.sleep(8 if party._network.loss else 1.5)
        for stop in stops:
            stop()
        return outcome

    async def trade(self):
        async with self.alice.trade(self.alice.entity(self.bob.guid)) as trade:
            await self.alice.wait_until(lambda: trade.theirs or not trade.is_open, timeout=5)
            if guids(trade.theirs) == {self.dagger.guid}:
                await trade.offer(self.gem)
                return await trade.accept(timeout=5)
        return None

    def bob_sends(self, *messages):
        for message in messages:
            self.bob.post(Send(message=message))

    def react(self, traffic):
        match traffic.message:
            case wire.RegisterTrade():
                self.bob_sends(wire.AddToTrade(guid=self.dagger.guid))
            case wire.TradeAccepted(by=self.alice.guid) | wire.AddedToTrade(guid=self.gem.guid):
                self.bob_sends(wire.AcceptTrade(partner=self.alice.guid))

    def count(self, traffic):
        if type(traffic.message).__module__ == wire.__name__ or isinstance(traffic.message, PingRequest):
            self.steps += 1
            if self.steps == self.step:
                asyncio.get_running_loop().call_soon(self.disturb)

    def disturb(self):
        add, accept = wire.AddToTrade(guid=self.junk.guid), wire.AcceptTrade(partner=self.alice.guid)
        match self.disturbance:
            case "adds":
                self.bob_sends(add, accept)
            case "switches":
                self.bob_sends(wire.ResetTrade(), add, accept)
            case "empties":
                self.bob_sends(wire.ResetTrade(), accept)
            case "closes":
                self.bob_sends(wire.CloseTradeNegotiations())
            case "we cancel":
                self.task.cancel()
            case _:
                name = "Alice" if self.disturbance == "our link is lost" else "Bob"
                if "lost" in self.disturbance:
                    self.party.sandbox._player(name).session.disconnect()
                self.leaving = asyncio.create_task(self.leave(name))

    async def leave(self, name):
        await self.party.leave(name)
        del self.party.members[name]

    def check(self, outcome):
        characters = list(self.party.sandbox._world.characters())
        owners = [[each.name for each in characters if each.pack.find(item.guid)] for item in (self.gem, self.dagger)]
        assert owners in ([["Alice"], ["Bob"]], [["Bob"], ["Alice"]]), "one was lost, or given without the other"
        assert sum(bool(each.pack.find(self.junk.guid)) for each in characters) == 1
        was_traded = owners[0] == ["Bob"]
        if isinstance(outcome, tuple):
            assert (was_traded, self.dagger.guid in guids(outcome)) == (True, True)
        elif self.disturbance not in ("we cancel", "our link is lost"):
            assert not was_traded, outcome
            assert isinstance(outcome, acdream.ActionFailedError | TimeoutError | None), outcome
        if "Alice" in self.party.members:
            assert self.alice.current_trade is None
            assert self.party.sandbox._player("Alice").offer is None
            assert (self.dagger.guid in guids(self.alice.inventory)) == (owners[1] == ["Alice"])
        for each in characters:  # Or they would grow too heavy to trade.
            for item in filter(None, map(each.pack.find, (self.gem.guid, self.dagger.guid))):
                item.detach()
        return was_traded


@pytest.mark.parametrize("network", NETWORKS, ids=str)
@pytest.mark.parametrize("disturbance", DISTURBANCES)
async def test_nothing_is_lost_or_given_for_an_unseen_offer(disturbance, network, no_logged_errors):
    steps = itertools.count(1) if EVERY_STEP else DISTURBANCES[disturbance]
    traded = set()
    async with acdream.Party(empty=True, **network) as party:
        for step in steps:
            played = Round(party, disturbance, step)
            outcome = await played.play()
            print(f"step {step}: {outcome!r}")
            traded.add(played.check(outcome))
            if played.steps < step:
                break
    assert True in traded, "the last step should come too late to stop the trade"
