"""Every kind of request is disturbed at each of its steps, and its outcome must agree with what the server did.

A step is a moment at which the client or the server sends something for the request. One step of each pair is tried,
chosen by its seed; ACDREAM_EVERY_STEP=1 tries them all.
"""

import asyncio
import os
import random
from typing import NamedTuple

import pytest

import acdream
from app.sandbox.features.combat.death import die
from protocol.enums import ChatType
from protocol.messages.character import UpdateTitle
from protocol.messages.chat import HearTell, SystemChat, TransientText, WeenieError
from protocol.messages.movement import AutonomousPosition, UpdatePosition
from tests.simulation.observer import Observer, now
from tests.simulation.play import isolated_loop

DELAY = 0.05
FAR_AWAY = "0x7F7F0001 [10 10 0]"
REQUESTS, DISTURBANCES = {}, {}


class Scene:
    """Ann makes the request. Bob stands by, with apples of his own."""

    def __init__(self, party, observer, ann, bob):
        self.world, self.observer, self.me, self.bob = party.sandbox, observer, ann, bob
        self.player = self.world._world.entities[ann.guid]

    async def see(self, guid):
        return await self.me.wait_until(lambda: self.me.pose_of(guid) and self.me.entity(guid))

    async def have(self, name, count=1):
        self.world.give("Ann", name, count)
        return await self.me.wait_until(lambda: next((each for each in self.me.inventory if each.name == name), None))

    def did(self, *action):
        return bool(self.observer.actions[action[0], self.me.guid, *action[1:]])

    def was(self, *fact):
        return self.observer.was_true(fact, 0)


class Case(NamedTuple):
    start: object
    """Makes the request."""
    happened: object
    """Says from the server's side whether it took effect. It is given the result, or None after a failure."""
    refusal: type | None = None
    """What it raises when left alone."""
    needs_life: bool = True


def request(function):
    REQUESTS[function.__name__] = function
    return function


def disturbance(function):
    DISTURBANCES[function.__name__] = function
    return function


@request
async def open_a_door(s):
    door = await s.see(s.world.add_door(at=(0, 6)))
    return Case(lambda: s.me.open(door, timeout=None), lambda _: s.was("open", door.guid))


@request
async def try_a_locked_door(s):
    door = await s.see(s.world.add_door(at=(0, -6, 0), locked=True))
    return Case(lambda: s.me.use(door), lambda _: s.was("open", door.guid), acdream.LockedError)


@request
async def talk_to_an_npc(s):
    npc = await s.see(s.world.add_npc("Hermit", at=(0, 7), says="Go away."))

    def happened(reply):
        assert reply is None or [line.text for line in reply.lines if line.sender] in (["Go away."], [])
        return s.did("used", npc.guid)

    return Case(lambda: s.me.use(npc), happened)


@request
async def take_a_portal(s):
    portal = await s.see(s.world.add_portal(at=(0, 9), to="0xA9B40019 [84 7.1 94]"))
    return Case(lambda: s.me.use(portal), lambda _: s.did("travelled"))


@request
async def pick_up(s):
    item = await s.see(s.world.add_item("Dagger", at=(0, 5)))
    return Case(lambda: s.me.pick_up(item), lambda _: s.was("packs", s.me.guid, item.guid))


@request
async def open_a_chest(s):
    chest = await s.see(s.world.add_chest(at=(0, 5), holds=["Amber"]))
    return Case(lambda: s.me.open(chest), lambda _: s.was("views", s.me.guid, chest.guid))


@request
async def unlock(s):
    chest, key = await s.see(s.world.add_chest(at=(0, 5), locked=True)), await s.have("Iron Key")
    return Case(lambda: s.me.use_on(key, chest), lambda _: not s.world._world.entities[chest.guid].is_locked)


@request
async def drop_one(s):
    apples = await s.have("Apple", 5)
    return Case(
        lambda: s.me.drop(apples, 1),
        lambda dropped: s.did("dropped", dropped.guid) if dropped else s.was("counts", apples.guid, 4),
    )


@request
async def split(s):
    apples = await s.have("Apple", 5)

    def happened(part):
        assert part is None or not s.observer.actions["gave", s.bob.guid, part.guid]
        return s.was("counts", apples.guid, 4)

    return Case(lambda: s.me.split(apples, 1), happened)


@request
async def give(s):
    npc, apples = await s.see(s.world.add_npc("Cook", at=(0, 7), accepts=["Apple"])), await s.have("Apple", 5)
    return Case(lambda: s.me.give(apples, npc, 3), lambda n: n in (1, None) and s.was("counts", apples.guid, 4))


@request
async def change_weapon(s):
    await s.me.equip(await s.have("Dagger"))
    sword = await s.have("Short Sword")
    return Case(lambda: s.me.equip(sword), lambda _: s.was("wears", s.me.guid, sword.guid))


@request
async def drink(s):
    potions = await s.have("Health Potion", 2)
    return Case(lambda: s.me.use(potions), lambda _: s.was("counts", potions.guid, 1))


@request
async def buy(s):
    await s.have("Pyreal", 100)
    await s.me.open(await s.see(s.world.add_vendor(at=(0, 2), sells=["Apple"])))

    def happened(bought):
        return s.did("paid", bought[0].guid) if bought else any(key[0] == "paid" for key in s.observer.actions)

    return Case(lambda: s.me.buy("Apple"), happened)


@request
async def walk(s):
    goal = s.me.pose._replace(y=s.me.pose.y + 8)
    return Case(lambda: s.me.walk_to(goal, timeout=None), lambda done: None)


@request
async def attack(s):
    hen = await s.see(s.world.add_monster("Hen", at=(0, 5), health=4, damage=0))
    return Case(lambda: s.me.attack(hen, timeout=None), lambda fight: s.was("dead", hen.guid))


@request
async def cast(s):
    await s.me.equip(await s.have("Training Wand"))
    spell = next(each for each in s.me.spells if each.aim is acdream.Aim.SELF)
    return Case(lambda: s.me.cast(spell, timeout=None), lambda _: s.did("cast"))


@request
async def change_stance(s):
    return Case(
        lambda: s.me.change_stance(timeout=None), lambda _: s.was("stance", s.me.guid, acdream.CombatMode.MELEE)
    )


@request
async def recall(s):
    return Case(lambda: s.me.recall("marketplace", timeout=None), lambda _: s.did("recalled"))


@request
async def examine(s):
    dagger = await s.have("Dagger")
    return Case(lambda: s.me.examine(dagger), lambda appraisal: appraisal.name == "Dagger", needs_life=False)


@request
async def say(s):
    return Case(
        lambda: s.me.say("hello", timeout=None), lambda _: s.observer.actions["said", "hello"], needs_life=False
    )


@request
async def tell(s):
    return Case(lambda: s.me.tell("Bob", "psst", timeout=None), lambda _: True, needs_life=False)


@request
async def command(s):
    return Case(lambda: s.me.command("@help", timeout=None), lambda lines: len(lines) > 0, needs_life=False)


@disturbance
async def notices(s):
    for message in (
        TransientText(text="You're Exhausted!"),
        UpdateTitle(title=3),
        TransientText(text="You have been granted a new title."),
        WeenieError(error=0x52B),
        SystemChat(text="Unknown command: bogus", chat_type=ChatType.HELP),
        SystemChat(text="Bob is recalling to the lifestone.", chat_type=ChatType.RECALL),
        HearTell(text="Psst", sender_name="Cyd", sender=0x50000099, target=s.me.guid),
    ):
        s.world.send("Ann", message)


@disturbance
async def another_drops(s):
    await s.bob.drop(s.bob.carried("Apple"), 1)


@disturbance
async def another_gives(s):
    await s.bob.give(s.bob.carried("Apple"), s.bob.entity(s.me.guid), 1)


@disturbance
async def outage(s):
    s.world.go_dark(35)


@disturbance
async def lost_link(s):
    s.world.go_dark(1000)


@disturbance
async def death(s):
    die(s.world._world, s.player, s.player)


@disturbance
async def teleport(s):
    s.world.teleport("Ann", FAR_AWAY)


ERRORS = {"lost_link": acdream.DisconnectedError, "death": acdream.DiedError, "teleport": acdream.ActionCancelledError}
"""The one error of each disturbance that can stop a request."""


def play(name, disturb=None, at=0.0):
    """Returns the case, its result or error, whether it happened, and the times of its steps."""

    async def disturb_later(scene):
        await asyncio.sleep(at)
        try:
            await disturb(scene)
        except acdream.ActionFailedError:  # Ann may be busy, or out of Bob's reach.
            assert disturb is another_gives

    async def run(observer):
        async with acdream.Party(empty=True, delay=DELAY) as party:
            scene = Scene(party, observer, await party.join("Ann"), await party.join("Bob"))
            party.sandbox.give("Bob", "Apple", 5)
            case = await REQUESTS[name](scene)
            await asyncio.sleep(4)
            began, other = now(), disturb and asyncio.create_task(disturb_later(scene))
            try:
                result, error = await asyncio.wait_for(case.start(), 200), None
            except acdream.AcdreamError as failure:
                result, error = None, failure
            steps = _steps(observer, scene.me._bus, began)
            await asyncio.gather(asyncio.sleep(3), *filter(None, [other]))
            return case, error, None if disturb is lost_link and error else case.happened(result), steps

    with isolated_loop(0) as (runner, errors), Observer() as observer:
        outcome = runner.run(run(observer))
    assert errors == []
    return outcome


def _steps(observer, client, began):
    """Returns the moments just before and after the server sent or read each message, except for positions."""
    times = {began + DELAY}
    for direction, offset in (("c2s", DELAY), ("s2c", -DELAY)):
        kept = (
            each for each in client.traffic[direction] if type(each.message) not in (UpdatePosition, AutonomousPosition)
        )
        times |= {client.began + each.time + offset for each in kept}
    return sorted({round(max(time - began + side, 0), 2) for time in times if time >= began for side in (-0.02, 0.02)})


@pytest.mark.parametrize("name", REQUESTS)
def test_a_request_ends_as_it_did_on_the_server(name):
    case, error, happened, steps = play(name)
    assert (type(error), happened is None or bool(happened)) == (case.refusal or type(None), not case.refusal)
    faults = []
    for cause, disturb in DISTURBANCES.items():
        chosen = steps if os.environ.get("ACDREAM_EVERY_STEP") else [random.Random(name + cause).choice(steps)]
        for at in chosen:
            case, error, happened, _ = play(name, disturb, at)
            allowed = {case.refusal or type(None)}
            if cause in ERRORS and (case.needs_life or cause == "lost_link"):
                allowed.add(ERRORS[cause])
            if cause == "outage" and "over 15 s" in str(error):  # The server gave up waiting for our walk.
                allowed.add(acdream.ActionTimeoutError)
            # A death is reported even if the server acted too, and a teleport closes a chest again.
            is_overtaken = error and (cause == "death" or (cause, name) == ("teleport", "open_a_chest"))
            agrees = happened is None or bool(happened) == (error is None) or is_overtaken
            if type(error) not in allowed or not agrees:
                faults.append(f"{cause} at {at}: {error!r}, and it {'happened' if happened else 'did not happen'}")
    assert not faults, "\n".join(faults)
