"""A logged-in client, and its character while that is in the world."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from app.sandbox.model.accounts import ITEM_SLOTS, PACK_SLOTS, Account, Character
from app.sandbox.model.container import Container
from app.sandbox.model.entity import ALWAYS_ON_RADAR, Entity
from app.sandbox.model.item import ATTACHMENTS, Item, Pack
from app.sandbox.model.social import Fellowship, Offer
from app.sandbox.village import Model
from app.sandbox.village.looks import in_tunic
from physics.coordinates import Pose
from protocol.character_options import Option, options_on
from protocol.codec import GameEvent, ServerMessage
from protocol.enums import ChatType, CombatMode, DescriptionFlag, EquipSlot, ItemType, PhysicsState, VitalId
from protocol.messages.chat import SystemChat
from protocol.messages.objects import Appearance, Attachment, CreateObject, GameDescription
from protocol.messages.properties import PrivateUpdate, PrivateUpdatePropertyInt

PLAYER_STATE = PhysicsState.EDGE_SLIDE | PhysicsState.GRAVITY | PhysicsState.REPORT_COLLISIONS
IN_PORTAL_SPACE = PhysicsState.HIDDEN | PhysicsState.IGNORE_COLLISIONS

Private = TypeVar("Private", bound=PrivateUpdate)


class Session:
    """A logged-in account. The game reaches its connection only through `transmit` and `disconnect`."""

    def __init__(
        self, account: Account, transmit: Callable[[ServerMessage], None], disconnect: Callable[[], None]
    ) -> None:
        self.account = account
        self.disconnect = disconnect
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


class PendingPosition(NamedTuple):
    """A position that the client reported, which the next tick will check."""

    pose: Pose
    broadcast: bool


class Approach(NamedTuple):
    """An action that waits for the player to reach its target."""

    target: Entity
    radius: float
    then: Callable[[bool], None]
    """Called once, with whether the player got there."""
    began_at: float


@dataclass(eq=False)
class Attack:
    """A series of melee strikes or shots at one target."""

    target: Entity
    height: int
    power: float
    is_striking: bool = False
    is_cancelled: bool = False
    is_charging: bool = False


def player_description(name: str, *, is_killer: bool = False) -> GameDescription:
    flags = DescriptionFlag.PLAYER | DescriptionFlag.STUCK | DescriptionFlag.ATTACKABLE
    return GameDescription(
        name=name,
        class_id=1,
        item_type=ItemType.CREATURE,
        description_flags=flags | DescriptionFlag.PLAYER_KILLER if is_killer else flags,
        radar_behavior=ALWAYS_ON_RADAR,
        item_capacity=ITEM_SLOTS,
        container_capacity=PACK_SLOTS,
    )


class Player(Entity):
    """A character while it is in the world. A new one is made at each entry, and starts in portal space."""

    def __init__(self, session: Session, character: Character, now: float) -> None:
        game = player_description(character.name, is_killer=character.is_player_killer)
        state = PLAYER_STATE & ~PhysicsState.REPORT_COLLISIONS | IN_PORTAL_SPACE
        super().__init__(character.guid, game, Model.HUMAN, character.pose, state)
        self.stamps["instance"] = character.logins & 0xFFFF
        self.session = session
        self.character = character
        self.send = session.send
        self.combat_mode: int = CombatMode.PEACE
        self.requested_mode: int = CombatMode.PEACE
        self.entered_at = now
        self.is_logging_off = False

        self.known: dict[Entity, float] = {}
        """The entities that its client has been sent, and when the server forgets each: infinity while in sight."""

        self.pending_position: PendingPosition | None = None
        self.last_ground: Pose | None = None
        self.holds_keys = False
        self.jumped_at = -math.inf
        self.position_sent_at = -math.inf
        """When others were last sent its position."""
        self.simulated_at = now
        """When the server's own physics last advanced it."""

        self.approach: Approach | None = None
        self.is_busy = False
        self.is_standing_up = False
        self.next_pickup: Callable[[], None] | None = None
        self.open_container: Container | None = None
        """The chest or corpse that it is looking into."""
        self.coins_sent = character.coins

        self.health_target: Entity | None = None
        """The creature whose health updates it is sent."""
        self.attack: Attack | None = None
        self.power_ready_at = -math.inf
        """When its power bar allows the next attack."""
        self.stance_ready_at = -math.inf
        self.is_dying = False

        self.offer: Offer | None = None
        self.fellowship: Fellowship | None = None
        self.watches_fellows = False

        self.questions: dict[int, tuple[int, Callable[[bool], None]]] = {}
        """The number and the callback of the open yes-or-no question of each type."""
        self.questions_asked = 0
        self.is_away = False
        self.away_message = ""

    @property
    def pack(self) -> Pack:
        return self.character.pack

    @property
    def is_teleporting(self) -> bool:
        return bool(self.body.state & PhysicsState.HIDDEN)

    @property
    def is_occupied(self) -> bool:
        return self.is_busy or self.is_teleporting or self.is_dying

    @property
    def level(self) -> int:
        return self.character.sheet.level

    @property
    def max_health(self) -> int:
        return self.character.sheet.maximum(VitalId.HEALTH)

    @property
    def health(self) -> int:
        return self.character.sheet.current[VitalId.HEALTH]

    @property
    def appearance(self) -> Appearance:
        own = self.character.appearance
        return in_tunic(own) if self.pack.equipped_in(EquipSlot.CHEST_WEAR) else own

    def send_chat(self, text: str, chat_type: ChatType = ChatType.BROADCAST) -> None:
        self.send(SystemChat(text=text, chat_type=chat_type))

    def has_option(self, option: Option) -> bool:
        return option in options_on(self.character.options)

    def create_messages(self) -> list[ServerMessage]:
        return [self.description(), *(item.description() for item in self._held())]

    def description(self) -> CreateObject:
        created = super().description()
        children = tuple(Attachment(guid=item.guid, location=ATTACHMENTS[item.slot][0]) for item in self._held())
        return created.replace(physics=created.physics.replace(children=children or None))

    def private_update(self, update: type[Private], key: int, value: object) -> Private:
        return update.model_validate({"stamp": self.property_stamp(update, key), "key": key, "value": value})

    def int_update(self, key: int, value: int) -> PrivateUpdatePropertyInt:
        return self.private_update(PrivateUpdatePropertyInt, key, value)

    def _held(self) -> list[Item]:
        return [item for item in self.pack.equipped if item.slot in ATTACHMENTS]
