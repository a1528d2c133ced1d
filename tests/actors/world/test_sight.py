"""What is dropped when the server forgets that we know it, and what must not be."""

import pytest

from actors.messages.game_data import GameDataKnown
from actors.messages.session import Phase, PhaseChanged
from actors.messages.world import EntityRemoved
from actors.runtime.actor import handlers_of
from actors.runtime.bus import Bus
from actors.world.world_state import WorldState
from app.sandbox.village import Room
from protocol.messages.chat import SystemChat
from protocol.messages.items import InventoryPutObjInContainer
from protocol.messages.objects import PickupEvent, PlayerCreate
from tests.actors.rig import CELL, ME, create, position
from tests.actors.traffic import with_traffic
from tests.physics.village import library

DOOR, CORPSE = 7, 8
NEXT_DOOR, FAR = 0xAAB50001, 0xABB50001


class World:
    def __init__(self, cell=CELL, *, has_data=False):
        self.bus, self.removed, self.now = Bus(), [], 0
        state = WorldState(self.bus)
        for kind in handlers_of(state):
            self.bus.route(kind, state.handle)
        self.bus.route(EntityRemoved, lambda removed: self.removed.append(removed.guid))
        if has_data:
            self.bus.publish(GameDataKnown(library=library()))
        self.receive(PlayerCreate(guid=ME), *(create(guid, cell=cell) for guid in (ME, DOOR, CORPSE)))

    def receive(self, *messages, late=0):
        for message in with_traffic(*messages, time=self.now + late, lateness=late):
            self.bus.publish(message)

    def stay(self, seconds, late=0):
        for _ in range(seconds):
            self.now += 1
            self.receive(SystemChat(text="tick"), late=late)

    def go(self, cell, *, stay, then=(), late=0):
        self.receive(position(ME, 5, 5, 1, cell=cell), *then, late=late)
        self.stay(stay, late)


def test_what_is_far_away_is_dropped_after_35_seconds_and_nothing_for_being_quiet():
    world = World()
    world.go(NEXT_DOOR, stay=120)
    world.go(FAR, stay=34)
    assert world.removed == []
    world.stay(1)
    assert world.removed == [DOOR, CORPSE]


@pytest.mark.parametrize(
    ("away", "described", "removed"),
    [
        (22, [], []),
        (22, [DOOR], []),  # For some other reason: the time cannot be up.
        (26, [], []),
        (24, [DOOR], [CORPSE]),
        (27, [], [DOOR, CORPSE]),
        (27, [DOOR], [CORPSE]),
        (27, [DOOR, CORPSE], []),
    ],
)
@pytest.mark.parametrize("described_first", [False, True])
def test_on_our_return_what_was_forgotten_must_be_described(away, described, removed, described_first):
    world, descriptions = World(), [create(guid) for guid in described]
    world.go(FAR, stay=away)
    world.receive(*descriptions * described_first)
    world.go(CELL, stay=1)
    world.receive(*descriptions * (not described_first))
    world.stay(60)
    assert world.removed == removed


@pytest.mark.parametrize("away", [22, 24])
def test_a_thing_that_another_picked_up_and_drops_says_nothing_of_the_rest(away):
    world = World()
    world.go(FAR, stay=10)
    world.receive(PickupEvent(guid=CORPSE, instance_stamp=0, position_stamp=1))
    world.stay(away - 10)
    world.go(CELL, stay=2)
    world.receive(create(CORPSE))
    world.stay(60)
    assert world.removed == []


def test_an_absence_is_measured_by_when_the_server_spoke():
    world = World()
    world.go(FAR, stay=20)
    world.go(CELL, stay=60, late=30)
    assert world.removed == []


def test_another_who_comes_back_is_kept():
    world = World()
    world.receive(position(DOOR, 5, 5, 1, cell=FAR))
    world.stay(29)
    world.receive(position(DOOR, 5, 5, 2))
    world.stay(60)
    assert world.removed == []


@pytest.mark.parametrize(("has_data", "removed"), [(True, [CORPSE]), (False, [])])
def test_what_is_in_a_room_out_of_sight_is_kept_until_we_find_it_gone(has_data, removed):
    world = World(Room.CELLAR, has_data=has_data)
    world.go(CELL, stay=100)
    assert world.removed == []
    world.go(Room.CELLAR, then=[create(DOOR, cell=Room.CELLAR)], stay=4)
    assert world.removed == removed


def test_without_game_data_a_room_that_was_forgotten_says_nothing_of_the_open_air():
    world = World()
    world.receive(create(DOOR, cell=Room.CELLAR))
    world.go(FAR, stay=24)
    world.go(CELL, then=[create(DOOR, cell=Room.CELLAR)], stay=60)
    assert world.removed == []


@pytest.mark.parametrize("has_data", [True, False])
def test_a_dungeon_does_not_see_its_neighbours(has_data):
    world = World(Room.ANTECHAMBER, has_data=has_data)
    world.receive(create(DOOR, 45, -30, cell=Room.ANTECHAMBER + 0x10000))
    world.stay(36)
    assert world.removed == [DOOR]


def test_what_another_picks_up_is_dropped_but_ours_is_kept():
    world = World()
    world.receive(*(PickupEvent(guid=guid, instance_stamp=0, position_stamp=1) for guid in (DOOR, CORPSE)))
    world.receive(InventoryPutObjInContainer(guid=CORPSE, container=ME))
    world.go(FAR, stay=60)
    assert world.removed == [DOOR]


def test_the_world_is_gone_from_behind_the_character_list():
    world = World()
    world.bus.publish(PhaseChanged(phase=Phase.CHOOSING))
    assert world.removed == [ME, DOOR, CORPSE]


def test_a_pickup_of_what_we_carry_or_of_another_instance_drops_nothing():
    world = World()
    world.receive(InventoryPutObjInContainer(guid=CORPSE, container=ME))
    world.receive(PickupEvent(guid=CORPSE, instance_stamp=0, position_stamp=1))
    world.receive(PickupEvent(guid=DOOR, instance_stamp=1, position_stamp=1))
    world.stay(60)
    assert world.removed == []
