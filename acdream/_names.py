from actors.messages.chat import ChatLine
from actors.messages.entity import Entity, Kind
from actors.messages.items import Appraisal, Pack, Question, Vendor, Ware
from actors.messages.session import Phase, Traffic
from actors.messages.world import EntityChanged, EntityRemoved
from app.capture import Record, read_capture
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
from app.party import Party
from app.sandbox import Sandbox
from physics.coordinates import Pose
from physics.locomotion import Keys
from protocol.capture import CaptureError
from protocol.enums import ChatType, EquipSlot, ItemType

__all__ = [
    "AcdreamError",
    "ActionCancelledError",
    "ActionFailedError",
    "ActionTimeoutError",
    "Appraisal",
    "BadInputError",
    "CaptureError",
    "ChatLine",
    "ChatType",
    "Client",
    "DiedError",
    "DisconnectedError",
    "Entity",
    "EntityChanged",
    "EntityRemoved",
    "EquipSlot",
    "Events",
    "FizzledError",
    "GoneError",
    "ItemType",
    "Keys",
    "Kind",
    "LockedError",
    "LoginRefusedError",
    "NoRouteError",
    "Pack",
    "Party",
    "Phase",
    "Pose",
    "Question",
    "Record",
    "RefusedError",
    "Sandbox",
    "Traffic",
    "Vendor",
    "Ware",
    "connect",
    "read_capture",
    "stay_connected",
]
