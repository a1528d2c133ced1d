"""The moves that a character makes at random. After each success, a move asserts that the server really did it."""

import asyncio
import itertools
from collections import Counter

import acdream
from acdream import Keys, Kind
from actors.messages.movement import ChargeJump, Escape, ReleaseJump
from protocol.messages.combat import Suicide
from tests.simulation.observer import now

MOVES = {}


class NothingToDo(Exception):
    pass


def move(weight):
    def register(function):
        MOVES[function] = weight
        return function

    return register


class Turn:
    """One move of one character."""

    def __init__(self, me, rng, observer, client, asked: Counter):
        self.me, self.rng = me, rng
        self._observer, self._client, self._asked = observer, client, asked
        self.begin()

    def begin(self):
        self._began, self._informed = now(), self._observer.informed_until(self._client)

    def one_of(self, things):
        things = list(things)
        if not things:
            raise NothingToDo
        return self.rng.choice(things)

    def near(self, *endings, kind=None):
        """Picks one of the nearest entities that match, most often the nearest."""
        things = [each for each in self.me.query(kind=kind) if not endings or each.name.endswith(endings)]
        return self.one_of(things[: self.rng.choice((1, 2, 5))])

    def ask(self, kind):
        """Allows the client to send one more message of that kind."""
        self._asked[kind] += 1

    def was(self, *fact):
        """Asserts that a fact held on the server, at some time that the client had not yet been told about."""
        # A request that finds nothing left to do may rely on a message that was already on its way.
        assert self._observer.was_true(fact, self._informed), f"success was reported, but never {_describe(fact)}"

    def did(self, *action):
        assert self._observer.claim(action, self._began), f"success was reported, but never {_describe(action)}"


def _describe(fact):
    return " ".join(f"0x{part:08X}" if isinstance(part, int) and part > 0xFFFF else str(part) for part in fact)


@move(5)
async def press_keys(turn):
    rng = turn.rng
    async with turn.me.holding(Keys(forward=rng.choice((1, 1, -1, 0)), turn=rng.choice((-1, 0, 1)))):
        await asyncio.sleep(rng.uniform(0.05, 1.5))


@move(1)
async def jump(turn):
    turn.me.post(ChargeJump())
    try:
        await asyncio.sleep(turn.rng.uniform(0.1, 1))
    finally:
        turn.me.post(ReleaseJump())


@move(1)
async def press_escape(turn):
    turn.me.post(Escape())


@move(4)
async def walk(turn):
    me, place = turn.me, turn.one_of(turn.me.query(within=30))
    await me.walk_to(place, timeout=60)
    stays_near = not place.is_creature and place.kind is not Kind.PORTAL  # A touch takes us through.
    if stays_near and me.pose_of(place.guid):
        assert me.distance_to(place) < 6, f"it stopped {me.distance_to(place):.1f} m from {place.name}"


@move(4)
async def use_a_door(turn):
    me, door = turn.me, turn.near(kind=Kind.DOOR)
    match turn.rng.randrange(3):
        case 0:
            await me.open(door)
            turn.was("open", door.guid)
        case 1:
            await me.close(door)
            turn.was("shut", door.guid)
        case 2:
            await me.use(door)
            turn.did("used", me.guid, door.guid)


@move(2)
async def use_a_fixture(turn):
    me, thing = turn.me, turn.near("Sign", "Life Stone", "Altar", "Tirenia")
    await me.use(thing)
    turn.did("used", me.guid, thing.guid)
    for question in me.questions:
        await me.answer(question, turn.rng.random() < 0.5)


@move(5)
async def pick_up(turn):
    item = turn.near(kind=Kind.ITEM)
    await turn.me.pick_up(item)
    turn.was("packs", turn.me.guid, item.guid)


@move(4)
async def drop(turn):
    item = turn.one_of(turn.me.inventory + turn.me.equipment)
    turn.ask("drop")
    dropped = await turn.me.drop(item, turn.rng.choice((None, 1)))
    turn.was("lies", dropped.guid, dropped.stack_size)


@move(4)
async def equip(turn):
    item = turn.one_of(each for each in turn.me.inventory if each.game.valid_locations)
    await turn.me.equip(item)
    turn.was("wears", turn.me.guid, item.guid)


@move(1)
async def unequip(turn):
    item = turn.one_of(turn.me.equipment)
    await turn.me.unequip(item)
    turn.was("packs", turn.me.guid, item.guid)


@move(3)
async def rearrange(turn):
    me, item = turn.me, turn.one_of(turn.me.inventory)
    twin = next((each for each in me.inventory if each.class_id == item.class_id and each != item), None)
    if twin and item.max_stack_size > 1:
        turn.ask("merge")
        merged = await me.merge(item, twin)
        turn.was("counts", twin.guid, merged.stack_size)
    elif item.stack_size > 1:
        turn.ask("split")
        part = await me.split(item, amount := turn.rng.randrange(1, item.stack_size))
        turn.was("counts", part.guid, amount)
    else:
        await me.move(item, turn.one_of(me.packs), turn.rng.randrange(4))
        turn.was("packs", me.guid, item.guid)


@move(1)
async def eat(turn):
    food = turn.one_of(each for each in turn.me.inventory if each.name in ("Apple", "Health Potion"))
    await turn.me.use(food)
    turn.did("used", turn.me.guid, food.guid)


@move(2)
async def give(turn):
    item, other = turn.one_of(turn.me.inventory), turn.near(kind=Kind.PLAYER)
    turn.ask("give")
    await turn.me.give(item, other)
    turn.did("gave", turn.me.guid, item.guid)


@move(4)
async def trade(turn):
    me = turn.me
    await me.open(turn.near("Shopkeeper"))
    turn.begin()
    if turn.rng.random() < 0.7:
        ware = turn.one_of(me.vendor.stock if me.vendor else ())
        turn.ask("buy")
        bought = await me.buy(ware)
        assert [each.name for each in bought] == [ware.name], f"buying {ware.name} gave {len(bought)} things"
        turn.did("paid", me.guid, bought[0].guid)
    else:
        item = turn.one_of(me.inventory + me.equipment)
        turn.ask("sell")
        assert await me.sell(item) > 0, f"selling {item.name} paid nothing"
        turn.did("sold", me.guid, item.guid)


@move(4)
async def use_a_container(turn):
    me = turn.me
    chest = turn.one_of([each for each in me.query() if each.name.startswith(("Chest", "Corpse", "Vault Chest"))][:3])
    if turn.rng.random() < 0.6:
        for item in await me.loot(chest):
            turn.was("packs", me.guid, item.guid)
    else:
        await me.open(chest)
        turn.was("views", me.guid, chest.guid)
        await me.move(item := turn.one_of(me.inventory), chest)
        turn.was("holds", chest.guid, item.guid)


@move(4)
async def fight(turn):
    me, monster = turn.me, turn.near(kind=Kind.MONSTER)
    for wand in (each for each in me.equipment if each.name.endswith("Wand")):
        await me.unequip(wand)
    turn.begin()
    result = await me.attack(monster, repeat=turn.rng.random() < 0.7, timeout=20)
    for _ in result.hits:
        turn.did("hit", me.guid, monster.guid)
    if result.killed:
        turn.was("dead", monster.guid)


@move(4)
async def cast(turn):
    me, spell = turn.me, turn.one_of(turn.me.spells)
    await me.equip(turn.one_of(each for each in me.inventory + me.equipment if each.name.endswith("Wand")))
    turn.ask("cast")
    turn.begin()
    await me.cast(spell, turn.near(kind=Kind.MONSTER) if spell.aim is acdream.Aim.OTHER else None)
    turn.did("cast", me.guid)


@move(1)
async def make_peace(turn):
    await turn.me.change_stance(acdream.CombatMode.PEACE)
    turn.was("stance", turn.me.guid, acdream.CombatMode.PEACE)


@move(1)
async def examine(turn):
    await turn.me.examine(turn.one_of(turn.me.entities))


@move(3)
async def take_a_portal(turn):
    await turn.me.use(turn.near(kind=Kind.PORTAL))
    turn.was("travels", turn.me.guid)


@move(2)
async def teleport(turn):
    await turn.me.command(turn.rng.choice(("@tele spawn", "@tele inn", "@tele dungeon", "@tele pasture", "@force")))


@move(0.5)
async def recall(turn):
    await turn.me.recall(turn.rng.choice(("lifestone", "marketplace")))
    turn.was("travels", turn.me.guid)


@move(0.5)
async def die(turn):
    await turn.me.send(Suicide())


@move(3)
async def speak(turn):
    text = "".join(itertools.islice(itertools.cycle(f"{turn.rng.getrandbits(48):x} "), turn.rng.choice((12, 700))))
    turn.ask("say")
    await turn.me.say(text.strip())
    turn.did("said", text.strip())
