"""Moving items between the ground, chests, packs, our body and other people."""

from actors.items.policy import IN_TURN
from actors.items.slots import conflicting_items, slots_for
from actors.items.using import hear_out, open_up
from actors.messages.entity import Entity, Kind
from actors.messages.items import (
    Drop,
    Equip,
    Give,
    Merge,
    Pack,
    Put,
    Split,
    is_container,
    room_to_merge,
    takes_pack_slot,
)
from actors.messages.requests import Outcome
from actors.requests.policy import Steps, request_steps
from actors.requests.task import RequestError, RequestTask, not_sent
from protocol.enums import DescriptionFlag
from protocol.messages.items import (
    DropItem,
    GetAndWieldItem,
    GiveObjectRequest,
    InventoryPutObjInContainer,
    InventoryServerSaveFailed,
    PutItemInContainer,
    StackableMerge,
    StackableSplitTo3D,
    StackableSplitToContainer,
)
from protocol.messages.objects import CreateObject, Sound

_DROP_SOUND = 0x90


@request_steps(IN_TURN)
def _put(request: Put, task: RequestTask) -> Steps[tuple[int]]:
    yield from put(task, task.entity(request.guid), request.container, request.position)
    return (request.guid,)


def put(task: RequestTask, item: Entity, container: int | None = None, position: int = 0) -> Steps[None]:
    world = task.world
    if item.is_creature:
        raise RequestError(Outcome.NOT_SENT, "A creature cannot be picked up.", quiet=True)
    if container is None and world.inventory.pack(item.container) and world.inventory.find(item.guid):
        return
    source = yield from _reach(task, item)
    pack = yield from _destination(task, item, container)
    others = [each for each in (pack.packs if takes_pack_slot(item) else pack.items) if each.guid != item.guid]
    at = max(0, min(position, len(others)))
    action = PutItemInContainer(guid=item.guid, container=pack.guid, placement=at)
    yield from task.do(action, _walk_target(task, source, pack.guid))

    def has_arrived() -> bool:
        now = _visible_pack(task, pack.guid)
        if now is None:
            return task.entity(item.guid).container == pack.guid
        row = [each.guid for each in (now.packs if takes_pack_slot(item) else now.items)]
        return item.guid in row and (item.container != pack.guid or row.index(item.guid) == at)

    yield from task.expect(has_arrived)


def _reach(task: RequestTask, item: Entity) -> Steps[int | None]:
    """Opens the chest that the item is in. Returns the entity to stand by to take it, or None if we carry it."""
    if task.world.inventory.find(item.guid):
        return None
    if not item.carried:
        return item.guid
    holder = task.world.entities.get(item.container or 0)
    if holder is None or not is_container(holder):
        raise RequestError(Outcome.GONE, "Someone else has it.")
    chest = task.entity(holder.container) if holder.container else holder
    yield from open_up(task, chest)
    shown = task.world.container
    if not shown or not any(each.guid in (item.guid, holder.guid) for each in shown.contents):
        raise RequestError(Outcome.GONE, f"It is no longer in the {chest.name}.")
    return chest.guid


def _destination(task: RequestTask, item: Entity, container: int | None, *, is_new: bool = False) -> Steps[Pack]:
    """Returns the pack to put the item in. Checks for room first: ACE removes the item before it checks."""
    world = task.world
    arrival = item.model_copy(update={"container": None}) if is_new else item
    if container is None:
        packs = sorted(world.inventory.packs, key=lambda pack: pack.guid != item.container)
        if item.flags & DescriptionFlag.STUCK and packs:
            return packs[0]  # The server has the better reason.
        if pack := next((pack for pack in packs if pack.has_room_for(arrival)), None):
            return pack
        raise not_sent("You have no free slot for another pack." if takes_pack_slot(item) else "Your packs are full.")
    if not world.inventory.pack(container):
        yield from open_up(task, task.entity(container))
    pack = _visible_pack(task, container)
    if pack is None:
        raise not_sent(f"{task.entity(container).name} does not hold things.")
    if not pack.has_room_for(arrival):
        raise not_sent(f"There is no room for it in the {pack.name}.")
    return pack


def _visible_pack(task: RequestTask, guid: int) -> Pack | None:
    chest = task.world.container
    return chest if chest and chest.guid == guid else task.world.inventory.pack(guid)


def _walk_target(task: RequestTask, source: int | None, container: int) -> int | None:
    """Returns what the server will walk us to, if anything. It does so only when the item changes owner."""
    destination = None if task.world.inventory.pack(container) else container
    return None if source == destination else source or destination


@request_steps(IN_TURN)
def _equip(request: Equip, task: RequestTask) -> Steps[tuple[int]]:
    world, item = task.world, task.entity(request.guid)
    slots = slots_for(item, world.inventory.equipment, request.slots)
    if not slots:
        raise not_sent(f"The {item.name} cannot be worn or wielded{' there' if item.game.valid_locations else ''}.")

    if _is_worn(task, item, slots):
        return (item.guid,)
    if not world.inventory.find(item.guid):
        yield from put(task, item)
        task.done.append(f"The {item.name} was picked up.")
    removed: list[Entity] = []
    try:
        for worn in conflicting_items(item, slots, world.inventory.equipment):
            yield from put(task, worn)
            removed.append(worn)
            task.done.append(_taken_off(worn))
        yield from _wield(task, item, slots)
    except RequestError:
        yield from _put_back_on(task, removed)
        raise
    return (item.guid,)


def _is_worn(task: RequestTask, item: Entity, slots: int) -> bool:
    return any((each.guid, each.wielded_location) == (item.guid, slots) for each in task.world.inventory.equipment)


def _wield(task: RequestTask, item: Entity, slots: int) -> Steps[None]:
    yield from task.do(GetAndWieldItem(guid=item.guid, location=slots))
    yield from task.expect(lambda: _is_worn(task, item, slots))


def _put_back_on(task: RequestTask, removed: list[Entity]) -> Steps[None]:
    for item in removed:
        try:
            with task.undoing():
                yield from _wield(task, item, item.wielded_location)
        except RequestError as error:
            task.done.append(f"The {item.name} was taken off, and could not be put back: {error.reason}")
        task.done.remove(_taken_off(item))


def _taken_off(item: Entity) -> str:
    return f"The {item.name} was taken off."


@request_steps(IN_TURN)
def _drop(request: Drop, task: RequestTask) -> Steps[tuple[int]]:
    item = task.own(request.guid)
    amount = _amount(item, request.amount)
    if amount == item.stack_size:
        yield from task.do(DropItem(guid=item.guid))
    else:
        yield from task.do(StackableSplitTo3D(guid=item.guid, amount=amount))

    def described() -> int | None:
        """Returns the guid of what we dropped, which the server describes just before the sound of our dropping it.

        For a second after a teleport, ACE describes it after the sound instead.
        """
        latest, has_sounded = None, False
        for message in task.received(CreateObject | Sound):
            if isinstance(message, CreateObject) and message.physics.position:
                is_part = (message.game.class_id, message.game.stack_size or 1) == (item.class_id, amount)
                if message.guid == item.guid:
                    return item.guid
                latest = message.guid if is_part and amount < item.stack_size else latest
            has_sounded |= isinstance(message, Sound) and message.sound == _DROP_SOUND
            if has_sounded and latest:
                return latest
        return None

    dropped = yield from task.expect(described)
    yield from task.look_for(lambda: (entity := task.world.entities.get(dropped)) and not entity.carried)
    yield from _expect_left(task, item, amount)
    return (dropped,)


@request_steps(IN_TURN)
def _give(request: Give, task: RequestTask) -> Steps[int]:
    item, recipient = task.own(request.guid), task.entity(request.target)
    if recipient.guid == task.world.player:
        raise not_sent("You have it already.")
    amount = _amount(item, request.amount)
    yield from task.do(GiveObjectRequest(target=recipient.guid, guid=item.guid, amount=amount), recipient.guid)
    yield from _expect_left(task, item, 1)  # Most NPCs take one, however many are offered.
    taken = min(item.stack_size - _size_now(task, item), amount)
    if recipient.kind is not Kind.PLAYER and request.ticket:
        yield from hear_out(task, recipient)
    return taken


@request_steps(IN_TURN)
def _split(request: Split, task: RequestTask) -> Steps[tuple[int]]:
    stack = task.entity(request.guid)
    if request.amount >= stack.stack_size:
        raise not_sent(f"A stack of {stack.stack_size:,} would have nothing left.")
    source = yield from _reach(task, stack)
    pack = yield from _destination(task, stack, request.container, is_new=True)
    action = StackableSplitToContainer(guid=stack.guid, container=pack.guid, amount=request.amount)
    yield from task.do(action, _walk_target(task, source, pack.guid))

    def new_stack() -> int | None:
        """A gift of the same kind may come while the request is on its way, so the latest placement counts."""
        now = _visible_pack(task, pack.guid)
        described = {each.guid: each for each in (now.contents if now else ())}
        for placed in reversed(task.received(InventoryPutObjInContainer)):
            stack_now = described.get(placed.guid)
            if stack_now is None and placed.container == pack.guid:
                return None  # Its description has yet to come.
            if stack_now and (stack_now.class_id, stack_now.stack_size) == (stack.class_id, request.amount):
                return stack_now.guid
        return None

    def is_too_late() -> bool:
        """The change of size that we took for the reply was then another's doing."""
        return any(each.guid == stack.guid for each in task.received(InventoryServerSaveFailed))

    yield from task.expect(lambda: new_stack() or is_too_late())
    if not (made := new_stack()):
        raise RequestError(Outcome.GONE, "Someone else took from it first.")
    yield from _expect_left(task, stack, request.amount)
    return (made,)


@request_steps(IN_TURN)
def _merge(request: Merge, task: RequestTask) -> Steps[tuple[int]]:
    stack, target = task.entity(request.guid), task.entity(request.target)
    if stack.class_id != target.class_id or stack.guid == target.guid or target.max_stack_size <= 1:
        raise not_sent("Only two stacks of the same thing can be merged.")
    amount = _amount(stack, request.amount or room_to_merge(stack, target))
    if not 0 < amount <= room_to_merge(stack, target):
        raise not_sent("There is no room in that stack.")
    source, destination = (yield from _reach(task, stack)), (yield from _reach(task, target))
    action = StackableMerge(guid=stack.guid, target=target.guid, amount=amount)
    yield from task.do(action, None if source == destination else source or destination)
    yield from task.expect(lambda: _size_now(task, target) > target.stack_size)
    yield from _expect_left(task, stack, amount)
    return (target.guid,)


def _amount(stack: Entity, wanted: int | None) -> int:
    if wanted is not None and wanted > stack.stack_size:
        raise not_sent(f"There {'is' if stack.stack_size == 1 else 'are'} only {stack.stack_size:,} in the stack.")
    return stack.stack_size if wanted is None else wanted


def _size_now(task: RequestTask, stack: Entity) -> int:
    """Returns the stack's current size in the place where it was, or 0 if it has left."""
    world = task.world
    if stack.carried:
        shown = world.inventory.inventory + world.inventory.equipment
        shown += world.container.items if world.container else ()
        return next((each.stack_size for each in shown if each.guid == stack.guid), 0)
    return world.entities[stack.guid].stack_size if stack.guid in world.entities else 0


def _expect_left(task: RequestTask, stack: Entity, amount: int) -> Steps[None]:
    yield from task.expect(lambda: _size_now(task, stack) <= stack.stack_size - amount)
