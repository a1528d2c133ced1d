"""The public names that every script needs."""

from actors.messages.character import Enchantment, Sheet, Stat, Vital, Vitals
from actors.messages.chat import ChatLine
from actors.messages.combat import Fight
from actors.messages.entity import Entity, Kind
from actors.messages.items import Appraisal, Pack, Question, Vendor, Ware
from actors.messages.session import Phase, Traffic
from actors.messages.world import EntityChanged, EntityRemoved
from app.capture.reading import Record, read_capture
from app.client import Client, connect, stay_connected
from app.client.events import Events
from app.failures import (
    AcdreamError,
    ActionCancelledError,
    ActionFailedError,
    ActionTimeoutError,
    BadInputError,
    DiedError,
    DisconnectedError,
    FizzledError,
    GoneError,
    LockedError,
    LoginRefusedError,
    NoRouteError,
    RefusedError,
)
from physics.coordinates import Pose
from physics.motion.locomotion import Keys
from protocol.capture import CapturedMessage, CaptureError, read_messages
from protocol.enums import ChatType, CombatMode, EquipSlot, ItemType, Training
from resources.tables import Aim, Spell

__all__ = [
    "AcdreamError",
    "ActionCancelledError",
    "ActionFailedError",
    "ActionTimeoutError",
    "Aim",
    "Appraisal",
    "BadInputError",
    "CaptureError",
    "CapturedMessage",
    "ChatLine",
    "ChatType",
    "Client",
    "CombatMode",
    "DiedError",
    "DisconnectedError",
    "Enchantment",
    "Entity",
    "EntityChanged",
    "EntityRemoved",
    "EquipSlot",
    "Events",
    "Fight",
    "FizzledError",
    "GoneError",
    "ItemType",
    "Keys",
    "Kind",
    "LockedError",
    "LoginRefusedError",
    "NoRouteError",
    "Pack",
    "Phase",
    "Pose",
    "Question",
    "Record",
    "RefusedError",
    "Sheet",
    "Spell",
    "Stat",
    "Traffic",
    "Training",
    "Vendor",
    "Vital",
    "Vitals",
    "Ware",
    "connect",
    "read_capture",
    "read_messages",
    "stay_connected",
]
