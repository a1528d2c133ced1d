"""The methods with which a test inspects and changes the sandbox's world."""

from abc import ABC, abstractmethod
from contextlib import AbstractContextManager

from app.sandbox.features import driving, movement, teleport
from app.sandbox.features.combat import magic
from app.sandbox.features.combat.stances import make_player_killer
from app.sandbox.model.entity import Entity
from app.sandbox.model.places import Location, resolve
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from physics.coordinates import Pose
from protocol.codec import ServerMessage
from protocol.messages.movement import Movement
from protocol.messages.properties import PrivateUpdatePropertyBool
from protocol.properties import BoolKey


class Controls(ABC):
    _world: World

    @abstractmethod
    def _editing_world(self) -> AbstractContextManager[World]:
        """Brings the world up to date, yields it, and afterwards sends the messages that the edit caused."""

    def guid_of(self, name: str) -> int:
        """Returns the guid of a character or landscape object. If several share the name, it is the oldest's."""
        return self._entity(name).guid

    def pose_of(self, which: str | int) -> Pose:
        """Returns the server's pose for an entity, given its name or guid."""
        return self._entity(which).body.pose

    def teleport(self, character: str, pose: Location) -> None:
        """Teleports a character, as a portal does. It arrives 5 mm above the pose, as on ACE."""
        with self._editing_world() as world:
            teleport.teleport(world, self._player(character), resolve(world, pose))

    def force_position(self, character: str, pose: Location) -> None:
        """Moves a character by sending one UpdatePosition with a new force stamp."""
        with self._editing_world() as world:
            movement.force_position(world, self._player(character), resolve(world, pose))

    def remove(self, guid: int) -> None:
        """Deletes an object for good. A character can only log off."""
        entity = self._entity(guid)
        if isinstance(entity, Player):
            raise ValueError(f"{entity.name} is a character, and leaves only by logging off.")
        with self._editing_world() as world:
            world.remove(entity)

    def send(self, character: str, message: ServerMessage) -> None:
        """Sends any message as it is, except that a game event gets its recipient and sequence number."""
        with self._editing_world():
            self._player(character).send(message)

    def order(self, which: str | int, movement: Movement) -> None:
        """Sends everyone an UpdateMotion for an entity, by name or guid, with the next stamps.

        A character is left to its client. Anything else also walks or turns on the server, with no positions sent.
        """
        with self._editing_world() as world:
            entity = self._entity(which)
            if not isinstance(entity, Player):
                driving.drive(world, entity, movement)
            world.broadcast(entity, entity.motion_update(movement))

    def make_player_killer(self, character: str) -> None:
        """Makes a character a player killer. As on ACE, the server then walks it to its targets itself."""
        with self._editing_world() as world:
            make_player_killer(world, self._player(character))

    def teach(self, character: str, spell: int | str) -> None:
        """Adds a spell to a character's spellbook, given its number or its name."""
        wanted = spell.strip().casefold() if isinstance(spell, str) else spell
        found = next((each for each in magic.SPELLS.values() if wanted in (each.id, each.name.casefold())), None)
        if found is None:
            names = ", ".join(each.name for each in magic.SPELLS.values())
            raise LookupError(f"The sandbox has no spell {spell!r}. It has {names}.")
        with self._editing_world():
            magic.teach(self._player(character), found.id)

    def set_admin(self, character: str, is_admin: bool) -> None:
        """Gives or takes the rights to most @ commands. Every character starts with them."""
        with self._editing_world():
            player = self._player(character)
            player.character.is_admin = bool(is_admin)
            player.send(player.private_update(PrivateUpdatePropertyBool, BoolKey.IS_ADMIN, int(bool(is_admin))))

    def _entity(self, which: str | int) -> Entity:
        for entity in self._world.entities.values():
            if which in (entity.name, entity.guid):
                return entity
        raise LookupError(f"The sandbox's world has no {which if isinstance(which, str) else hex(which)}.")

    def _player(self, name: str) -> Player:
        for player in self._world.players:
            if player.name == name:
                return player
        raise LookupError(f"No character named {name} is in the sandbox's world.")
