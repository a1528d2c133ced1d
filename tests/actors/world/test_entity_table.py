import random

from actors.messages.entity import Entity
from actors.messages.entity_table import EntityTable
from actors.messages.world import EntityChanged, EntityRemoved
from actors.runtime.actor import WorldReader
from protocol.messages.objects import DeleteObject
from tests.actors.rig import create


def test_every_copy_keeps_the_contents_and_order_that_a_dict_had_then():
    dice, table, plain, copies = random.Random(1), EntityTable(), {}, []
    for step in range(3_000):
        guid = dice.randrange(200)
        if guid in plain and dice.random() < 0.3:
            table = table.changed(guid, None)
            del plain[guid]
        else:
            plain[guid] = Entity.model_construct(guid=guid, state=step)
            table = table.changed(guid, plain[guid])
        copies.append((table, dict(plain)))
    for table, plain in copies[::7]:
        assert [each.state for each in table.values()] == [each.state for each in plain.values()]
        assert all(table.get(guid) is plain.get(guid) and (guid in table) == (guid in plain) for guid in range(200))


async def test_readers_share_one_table_and_one_that_lags_sees_the_world_as_it_was(rig):
    await rig.tell(create(7), DeleteObject(guid=7, instance_stamp=0))
    created, removed = rig.seen[EntityChanged][-1], rig.seen[EntityRemoved][-1]
    prompt, slow = WorldReader(rig.bus), WorldReader(rig.bus)
    for reader in (prompt, slow):
        reader.handle(created)
    assert prompt.entities is slow.entities
    prompt.handle(removed)
    assert (7 in prompt.entities, slow.entities[7]) == (False, created.entity)
