"""Moving items between the ground, chests, packs, our body and other people."""

from actors.items.request_task import Guids, RequestError, RequestTask, Steps, carry_out, not_sent
from actors.items.slots import in_the_way, slots_for
from actors.items.using import open_up
from actors.messages.entity import Entity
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
from actors.messages.world import EntityChanged
from protocol.enums import DescriptionFlag
from protocol.messages.items import (
    DropItem,
    GetAndWieldItem,
    GiveObjectRequest,
    InventoryPutObjInContainer,
    PutItemInContainer,
    StackableMerge,
    StackableSplitTo3D,
    StackableSplitToContainer,
)
from protocol.messages.objects import CreateObject


@carry_out.register
def _put(request: Put, errand: RequestTask) -> Steps[Guids]:
    yield from put(errand, errand.entity(request.guid), request.container, request.position)
    return (request.guid,)


def put(errand: RequestTask, item: Entity, container: int | None = None, position: int = 0) -> Steps[None]:
    world = errand.world
    if item.is_creature:
        raise RequestError(Outcome.NOT_SENT, "A creature cannot be picked up.", quiet=True)
    if container is None and world.belongings.pack(item.container) and world.belongings.find(item.guid):
        return
    source = yield from _reach(errand, item)
    pack = yield from _destination(errand, item, container)
    others = [each for each in (pack.packs if takes_pack_slot(item) else pack.items) if each.guid != item.guid]
    at = max(0, min(position, len(others)))
    action = PutItemInContainer(guid=item.guid, container=pack.guid, placement=at)
    yield from errand.do(action, _walk_target(errand, source, pack.guid))

    def has_arrived() -> bool:
        now = _showing(errand, pack.guid)
        if now is None:
            return errand.entity(item.guid).container == pack.guid
        row = [each.guid for each in (now.packs if takes_pack_slot(item) else now.items)]
        return item.guid in row and (item.container != pack.guid or row.index(item.guid) == at)

    yield from errand.expect(has_arrived)


def _reach(errand: RequestTask, item: Entity) -> Steps[int | None]:
    """Opens the chest that the item is in. Returns what we must stand by to take it: None if we have it."""
    if errand.world.belongings.find(item.guid):
        return None
    if not item.carried:
        return item.guid
    holder = errand.world.entities.get(item.container or 0)
    if holder is None or not is_container(holder):
        raise RequestError(Outcome.GONE, "Someone else has it.")
    chest = errand.entity(holder.container) if holder.container else holder
    yield from open_up(errand, chest)
    shown = errand.world.container
    if not shown or not any(each.guid in (item.guid, holder.guid) for each in shown.contents):
        raise RequestError(Outcome.GONE, f"It is no longer in the {chest.name}.")
    return chest.guid


def _destination(errand: RequestTask, item: Entity, container: int | None, *, is_new: bool = False) -> Steps[Pack]:
    """Room is checked here because ACE takes the item from its place before it looks."""
    world = errand.world
    arrival = item.model_copy(update={"container": None}) if is_new else item
    if container is None:
        packs = sorted(world.belongings.packs, key=lambda pack: pack.guid != item.container)
        if item.flags & DescriptionFlag.STUCK and packs:
            return packs[0]  # The server has the better reason.
        if pack := next((pack for pack in packs if pack.has_room_for(arrival)), None):
            return pack
        raise not_sent("You have no free slot for another pack." if takes_pack_slot(item) else "Your packs are full.")
    if not world.belongings.pack(container):
        yield from open_up(errand, errand.entity(container))
    pack = _showing(errand, container)
    if pack is None:
        raise not_sent(f"{errand.entity(container).name} does not hold things.")
    if not pack.has_room_for(arrival):
        raise not_sent(f"There is no room for it in the {pack.name}.")
    return pack


def _showing(errand: RequestTask, guid: int) -> Pack | None:
    chest = errand.world.container
    return chest if chest and chest.guid == guid else errand.world.belongings.pack(guid)


def _walk_target(errand: RequestTask, source: int | None, container: int) -> int | None:
    """The server walks us only when something changes hands."""
    destination = None if errand.world.belongings.pack(container) else container
    return None if source == destination else source or destination


@carry_out.register
def _equip(request: Equip, errand: RequestTask) -> Steps[Guids]:
    yield from equip(errand, errand.entity(request.guid), request.slots)
    return (request.guid,)


def equip(errand: RequestTask, item: Entity, wanted: int | None = None) -> Steps[None]:
    world = errand.world
    slots = slots_for(item, world.belongings.equipment, wanted)
    if not slots:
        raise not_sent(f"The {item.name} cannot be worn or wielded{' there' if item.game.valid_locations else ''}.")

    def is_worn() -> bool:
        return any((each.guid, each.wielded_location) == (item.guid, slots) for each in world.belongings.equipment)

    if is_worn():
        return
    if not world.belongings.find(item.guid):
        yield from put(errand, item)
    for worn in in_the_way(item, slots, world.belongings.equipment):
        yield from put(errand, worn)
    yield from errand.do(GetAndWieldItem(guid=item.guid, location=slots))
    yield from errand.expect(is_worn)


@carry_out.register
def _drop(request: Drop, errand: RequestTask) -> Steps[Guids]:
    item = errand.own(request.guid)
    amount = _amount(item, request.amount)
    if amount == item.stack_size:
        yield from errand.do(DropItem(guid=item.guid))
    else:
        yield from errand.do(StackableSplitTo3D(guid=item.guid, amount=amount))

    def on_the_ground() -> int | None:
        """The server describes it afresh as it lands."""
        described = {each.guid for each in errand.heard(CreateObject) if each.physics.position}
        for each in (changed.entity for changed in errand.heard(EntityChanged)):
            is_part = (each.class_id, each.stack_size) == (item.class_id, amount) and amount < item.stack_size
            if each.guid in described and not each.carried and (each.guid == item.guid or is_part):
                return each.guid
        return None

    dropped = yield from errand.expect(on_the_ground)
    yield from _expect_left(errand, item, amount)
    return (dropped,)


@carry_out.register
def _give(request: Give, errand: RequestTask) -> Steps[Guids]:
    item, recipient = errand.own(request.guid), errand.entity(request.target)
    if recipient.guid == errand.world.player:
        raise not_sent("You have it already.")
    amount = _amount(item, request.amount)
    yield from errand.do(GiveObjectRequest(target=recipient.guid, guid=item.guid, amount=amount), recipient.guid)
    yield from _expect_left(errand, item, 1)  # Most NPCs take one, however many are offered.
    return ()


@carry_out.register
def _split(request: Split, errand: RequestTask) -> Steps[Guids]:
    stack = errand.entity(request.guid)
    if request.amount >= stack.stack_size:
        raise not_sent(f"A stack of {stack.stack_size:,} would have nothing left.")
    source = yield from _reach(errand, stack)
    pack = yield from _destination(errand, stack, request.container, is_new=True)
    action = StackableSplitToContainer(guid=stack.guid, container=pack.guid, amount=request.amount)
    yield from errand.do(action, _walk_target(errand, source, pack.guid))

    def new_stack() -> int | None:
        placed, now = {each.guid for each in errand.heard(InventoryPutObjInContainer)}, _showing(errand, pack.guid)
        items = now.items if now else ()
        return next((each.guid for each in items if each.guid in placed and each.class_id == stack.class_id), None)

    made = yield from errand.expect(new_stack)
    yield from _expect_left(errand, stack, request.amount)
    return (made,)


@carry_out.register
def _merge(request: Merge, errand: RequestTask) -> Steps[Guids]:
    stack, target = errand.entity(request.guid), errand.entity(request.target)
    if stack.class_id != target.class_id or stack.guid == target.guid or target.max_stack_size <= 1:
        raise not_sent("Only two stacks of the same thing can be merged.")
    amount = _amount(stack, request.amount or room_to_merge(stack, target))
    if not 0 < amount <= room_to_merge(stack, target):
        raise not_sent("There is no room in that stack.")
    source, destination = (yield from _reach(errand, stack)), (yield from _reach(errand, target))
    action = StackableMerge(guid=stack.guid, target=target.guid, amount=amount)
    yield from errand.do(action, None if source == destination else source or destination)
    yield from errand.expect(lambda: _size_now(errand, target) > target.stack_size)
    yield from _expect_left(errand, stack, amount)
    return (target.guid,)


def _amount(stack: Entity, wanted: int | None) -> int:
    if wanted is not None and wanted > stack.stack_size:
        raise not_sent(f"There {'is' if stack.stack_size == 1 else 'are'} only {stack.stack_size:,} in the stack.")
    return stack.stack_size if wanted is None else wanted


def _size_now(errand: RequestTask, stack: Entity) -> int:
    """In the place where it was."""
    world = errand.world
    if stack.carried:
        shown = world.belongings.inventory + world.belongings.equipment
        shown += world.container.items if world.container else ()
        return next((each.stack_size for each in shown if each.guid == stack.guid), 0)
    return world.entities[stack.guid].stack_size if stack.guid in world.entities else 0


def _expect_left(errand: RequestTask, stack: Entity, amount: int) -> Steps[None]:
    yield from errand.expect(lambda: _size_now(errand, stack) <= stack.stack_size - amount)
