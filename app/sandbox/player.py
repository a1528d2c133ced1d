"""A logged-in client, and its character while that is in the world."""

import math
from collections.abc import Callable
from typing import NamedTuple

from app.sandbox.accounts import Account, Character
from app.sandbox.entity import Entity, posture
from physics.coordinates import Pose
from protocol.codec import GameEvent, ServerMessage
from protocol.enums import CombatMode, DescriptionFlag, ItemType, PhysicsState
from protocol.messages.movement import UpdateMotion
from protocol.messages.objects import GameDescription
from protocol.messages.properties import PrivateUpdatePropertyInt
from resources.village import Model

PACK_SLOTS = 102
PLAYER_STATE = PhysicsState.EDGE_SLIDE | PhysicsState.GRAVITY | PhysicsState.REPORT_COLLISIONS
IN_PORTAL_SPACE = PhysicsState.HIDDEN | PhysicsState.IGNORE_COLLISIONS


class Session:
    """`transmit` and `hang_up` are all that the game knows of the connection."""

    def __init__(
        self, account: Account, transmit: Callable[[ServerMessage], None], hang_up: Callable[[], None]
    ) -> None:
        self.account = account
        self.hang_up = hang_up
        self.player: Player | None = None
        self.events_sent = 0
        self._transmit = transmit

    def send(self, *messages: ServerMessage) -> None:
        for message in messages:
            if isinstance(message, GameEvent):
                self.events_sent += 1
                envelope = {"recipient": self.player.guid if self.player else 0, "sequence": self.events_sent}
                message = message.model_copy(update=envelope)
            self._transmit(message)


class Report(NamedTuple):
    """A reported position that the next tick will judge."""

    pose: Pose
    is_for_everyone: bool


class Wait(NamedTuple):
    """An action that waits for the player to reach its target."""

    target: Entity
    radius: float
    then: Callable[[bool], None]
    """Called once, with whether the player got there."""
    began_at: float


def player_description(name: str, *, is_killer: bool = False) -> GameDescription:
    flags = DescriptionFlag.PLAYER | DescriptionFlag.STUCK | DescriptionFlag.ATTACKABLE
    return GameDescription(
        name=name,
        class_id=1,
        item_type=ItemType.CREATURE,
        description_flags=flags | DescriptionFlag.PLAYER_KILLER if is_killer else flags,
        item_capacity=PACK_SLOTS,
        container_capacity=7,
    )


class Player(Entity):
    """Made afresh for each entry into the world. It starts in portal space."""

    def __init__(self, session: Session, character: Character, now: float) -> None:
        game = player_description(character.name, is_killer=character.is_player_killer)
        state = PLAYER_STATE & ~PhysicsState.REPORT_COLLISIONS | IN_PORTAL_SPACE
        super().__init__(character.guid, game, Model.HUMAN, character.pose, state)
        self.stamps["instance"] = character.logins & 0xFFFF
        self.session = session
        self.character = character
        self.send = session.send
        self.combat_mode: int = CombatMode.PEACE
        self.is_logging_off = False

        self.known: dict[Entity, float] = {}
        """What its client has been told of, and until when the server remembers that."""

        self.report: Report | None = None
        self.last_ground: Pose | None = None
        self.holds_keys = False
        self.jumped_at = -math.inf
        self.shown_at = -math.inf
        """When others were last sent its position."""
        self.simulated_at = now
        """When the server's own physics last advanced it."""

        self.wait: Wait | None = None
        self.is_busy = False
        self.is_straightening_up = False
        self.next_pickup: Callable[[], None] | None = None
        self.is_recovering_stamina = False

    @property
    def is_teleporting(self) -> bool:
        return bool(self.body.state & PhysicsState.HIDDEN)

    def posture_update(self, command: int) -> UpdateMotion:
        return self.motion_update(posture(command, self.stance))

    def int_update(self, key: int, value: int) -> PrivateUpdatePropertyInt:
        return PrivateUpdatePropertyInt(stamp=self.property_stamp(PrivateUpdatePropertyInt, key), key=key, value=value)
