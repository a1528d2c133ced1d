"""The server's world: its entities, which players know of each, and its clock. It uses no socket or real time."""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from typing import TypeVar

from app.sandbox.model.accounts import Account, Character
from app.sandbox.model.catalog import ItemCounts
from app.sandbox.model.clock import Action, Clock
from app.sandbox.model.entity import Entity
from app.sandbox.model.player import Player, Session
from app.sandbox.village import GROUND, LANDBLOCK, Model, village_folder
from physics.body import AT_REST, Body
from physics.collision.ground import Ground
from physics.collision.land import LibraryLand
from physics.collision.shadows import ShadowRegistry
from physics.collision.shapes import HUMAN, Shape, shape_of
from physics.collision.sightline import cell_holding
from physics.coordinates import Pose, is_indoors, landblocks_apart, to_world_axes
from physics.motion.gaits import gait_of
from physics.motion.mover import Mover
from physics.visibility import can_follow, can_see
from protocol.codec import ServerMessage
from protocol.messages.objects import DeleteObject
from resources.library import Library, open_library
from resources.world.terrain import Slope

FIRST_PLAYER_GUID = 0x50000001
FIRST_FIXED_GUID = 0x70000001 | LANDBLOCK << 12
FIRST_DYNAMIC_GUID = 0x80000001
FORGET_AFTER = 25.0
HEARING_RANGE = 96.0
_FALL_STEP, _FALL_STEPS = 1 / 30, 150
_KNEE_HIGH = 0.5

Kind = TypeVar("Kind", bound=Entity)


class _FlatGround(Ground):
    """The level ground beyond the village's land."""

    def under(self, body: Body, x: float, y: float) -> Slope:
        return (body.floor if is_indoors(body.cell) else GROUND), 0.0, 0.0


class World:
    def __init__(self, now: float, seed: int = 0) -> None:
        self.clock = Clock(now)
        self.random = Random(seed)
        self.library = open_library(village_folder())
        self.mover = Mover(_FlatGround(), ShadowRegistry(), LibraryLand(self.library))
        self.accounts: dict[str, Account] = {}
        self.sessions: dict[str, Session] = {}
        """Keyed by account name."""
        self.entities: dict[int, Entity] = {}
        """The entities in the landscape, by guid. Carried items are in their owners' packs instead."""
        self.players: list[Player] = []
        self.drives: dict[Entity, Callable[[bool], None]] = {}
        """The entities that the server itself is moving, each with the callback that ends its move."""
        self.player_guids = itertools.count(FIRST_PLAYER_GUID)
        self.fixed_guids = itertools.count(FIRST_FIXED_GUID)
        self.dynamic_guids = itertools.count(FIRST_DYNAMIC_GUID)
        self.starting_items: ItemCounts = ()
        self.starting_experience = 0
        self.starting_places: Iterator[Pose] | None = None
        """If set, where new characters start in place of the spawn point."""

    def __contains__(self, entity: Entity) -> bool:
        return self.entities.get(entity.guid) is entity

    def characters(self) -> Iterator[Character]:
        return (character for account in self.accounts.values() for character in account.characters)

    def player(self, guid: int) -> Player | None:
        """Returns the player with that guid, wherever it is."""
        return next((player for player in self.players if player.guid == guid), None)

    def entities_of(self, kind: type[Kind]) -> list[Kind]:
        return [entity for entity in self.entities.values() if isinstance(entity, kind)]

    def find(self, seeker: Entity, guid: int) -> Entity | None:
        """Returns the entity with that guid if it is in the seeker's landblock or an adjacent one."""
        entity = self.entities.get(guid)
        return entity if entity and landblocks_apart(seeker.body.cell, entity.body.cell) <= 1 else None

    def visible_to(self, player: Player) -> list[Entity]:
        """Returns the entities that are in the player's sight."""
        return [entity for entity, until in player.known.items() if until == math.inf]

    def find_creature(self, seeker: Entity, guid: int) -> Entity | None:
        entity = self.find(seeker, guid)
        return entity if entity and entity.body.is_creature else None

    def run_steps(self, entity: Entity, steps: Iterator[float]) -> None:
        """Runs a generator, waiting out the seconds that it yields, for as long as the entity is in the world."""
        if (seconds := next(steps, None)) is not None:
            self.after(seconds, entity, lambda: self.run_steps(entity, steps))

    def after(self, seconds: float, entity: Entity, action: Action) -> None:
        """Schedules an action, which is dropped if the entity leaves the world first."""
        self.clock.after(seconds, lambda: action() if entity in self else None)

    def add(self, entity: Entity) -> None:
        self.entities[entity.guid] = entity
        entity.body.reshape(self.shape_of(entity.model))
        if entity.motion_table:
            entity.body.gait = gait_of(self.library, entity.motion_table)
        self.mover.shadows.add(entity.body)
        self.mover.place(entity.body, entity.body.pose)
        if isinstance(entity, Player):
            self.players.append(entity)
        self._update_sight(entity)

    def remove(self, entity: Entity, notice: ServerMessage | None = None) -> None:
        """Removes an entity. A tick later, players who know of it get `notice`, by default a DeleteObject."""
        if isinstance(entity, Player):
            self.players.remove(entity)
        del self.entities[entity.guid]
        self.drives.pop(entity, None)
        self.mover.shadows.remove(entity.body)
        message = notice or DeleteObject(guid=entity.guid, instance_stamp=entity.stamps["instance"])
        for player in self.players:
            if self._knows(player, entity):
                self.after(0.0, player, partial(player.send, message))
            player.known.pop(entity, None)

    def place(self, entity: Entity, pose: Pose) -> None:
        cell = entity.body.cell
        self.mover.place(entity.body, pose)
        self._on_moved(entity, cell)

    def step(self, entity: Entity, seconds: float) -> None:
        """Advances the entity's physics by `seconds`."""
        cell = entity.body.cell
        self.mover.step(entity.body, seconds)
        self._on_moved(entity, cell)

    def land(self, entity: Entity) -> None:
        """Moves the entity at once to where its fall would end, which may be on the edge of something."""
        body, cell = entity.body, entity.body.cell
        for _ in range(_FALL_STEPS):
            if not body.grounded:
                self.mover.step(body, _FALL_STEP)
        body.velocity = AT_REST
        self._on_moved(entity, cell)

    def shape_of(self, model: Model) -> Shape:
        return shape_of(self.library, model, 1.0) or HUMAN

    def on_the_ground(self, pose: Pose) -> Pose:
        """Returns the pose at the terrain's height, in the indoor cell that is there if there is one."""
        height = self.mover.land.height_at(pose.x, pose.y)
        z = GROUND if height is None else height
        return pose._replace(cell=cell_holding(self.library, (pose.x, pose.y, z + _KNEE_HIGH)), z=z)

    def nudge(self, entity: Entity, right: float, forward: float) -> None:
        """Moves the entity along the ground, as far as the walls allow."""
        body = entity.body
        self.mover.walk(body, *to_world_axes(body.heading, right, forward), seconds=math.inf)
        self.mover.place(body, body.pose._replace(z=body.floor))
        self._update_sight(entity)

    def broadcast(self, subject: Entity, *messages: ServerMessage) -> None:
        """Sends messages to every player who knows of `subject`. A player knows of itself."""
        for player in self._observers(subject):
            player.send(*messages)

    def send_to_others(self, subject: Player, *messages: ServerMessage, only_out_of_sight: bool = False) -> None:
        for player in self._observers(subject):
            if player is not subject and not (only_out_of_sight and player.known[subject] == math.inf):
                player.send(*messages)

    def say_nearby(self, speaker: Entity, message: ServerMessage) -> None:
        for player in self._observers(speaker):
            if player.distance_to(speaker) <= HEARING_RANGE:
                player.send(message)

    def _observers(self, entity: Entity) -> list[Player]:
        return [player for player in self.players if entity in player.known and self._knows(player, entity)]

    def _knows(self, player: Player, entity: Entity) -> bool:
        return self.clock.now < player.known.get(entity, -math.inf)

    def _on_moved(self, entity: Entity, old_cell: int) -> None:
        cell = entity.body.cell
        if cell != old_cell and (is_indoors(cell) or is_indoors(old_cell) or landblocks_apart(cell, old_cell)):
            self._update_sight(entity)

    def _update_sight(self, moved: Entity) -> None:
        if isinstance(moved, Player):
            for entity in (moved, *self.entities.values()):
                self._update_known(moved, entity, can_see)
        for player in self.players:
            self._update_known(player, moved, can_follow)

    def _update_known(self, player: Player, entity: Entity, sees: Callable[[Library, int, int], bool]) -> None:
        """Creates the entity for the player if it comes into sight unknown, or starts to forget it if it leaves."""
        # As on ACE, no message is sent when something passes out of sight.
        if sees(self.library, player.body.cell, entity.body.cell):
            if not self._knows(player, entity):
                player.send(*([player.description()] if entity is player else entity.create_messages()))
            player.known[entity] = math.inf
        elif player.known.get(entity) == math.inf:
            player.known[entity] = self.clock.now + FORGET_AFTER
