"""Accounts and their characters: the state that is kept between logins."""

import hashlib
from datetime import datetime

from app.sandbox.model.catalog import PYREAL
from app.sandbox.model.item import Pack
from app.sandbox.model.sheet import Sheet
from app.sandbox.village.looks import look_of
from physics.coordinates import Pose
from physics.motion.abilities import Abilities, capacity, load
from protocol.enums import AttributeId, SkillId, VitalId
from protocol.messages.login import CharacterCreate
from protocol.messages.options import CharacterOptions
from protocol.messages.player import Equipped, PlayerDescription
from protocol.properties import BoolKey, Int64Key, IntKey, StringKey

ITEM_SLOTS = 102
PACK_SLOTS = 7
MAX_LOAD = 3
DEFAULT_OPTIONS = CharacterOptions(first_options=0x50C4A54A, second_options=0x948700)
"""As on ACE, a new character ignores invitations to a fellowship."""


class Character:
    def __init__(self, guid: int, creation: CharacterCreate, pose: Pose) -> None:
        self.guid = guid
        self.creation = creation
        self.appearance = look_of(creation.name).appearance
        self.pose = pose
        """Where it last left the world."""
        self.sanctuary = pose
        self.sheet = Sheet(creation)
        self.pack = Pack(guid, ITEM_SLOTS, PACK_SLOTS)
        self.options = DEFAULT_OPTIONS
        self.born = datetime.now()
        self.seconds_played = 0.0
        """The total up to its latest login."""
        self.logins = 0
        self.deaths = 0
        self.deleted_at: float | None = None
        """Set while it awaits deletion."""
        self.is_player_killer = False
        self.is_admin = True
        self.title = 1
        self.titles = {self.title}
        self.friends: list[Character] = []
        self.patron: Character | None = None
        self.vassals: list[Character] = []

    @property
    def name(self) -> str:
        return self.creation.name

    @property
    def monarch(self) -> "Character":
        return self.patron.monarch if self.patron else self

    @property
    def followers(self) -> int:
        return sum(1 + vassal.followers for vassal in self.vassals)

    @property
    def rank(self) -> int:
        return int(bool(self.patron or self.vassals))

    @property
    def coins(self) -> int:
        return sum(item.count for item in self.pack.all_items() if item.template is PYREAL)

    @property
    def capacity(self) -> int:
        return capacity(self.sheet.attribute(AttributeId.STRENGTH))

    @property
    def abilities(self) -> Abilities:
        sheet, carried = self.sheet, load(self.pack.burden, self.capacity)
        is_exhausted = sheet.current[VitalId.STAMINA] == 0
        return Abilities(sheet.skill(SkillId.RUN), sheet.skill(SkillId.JUMP), carried, is_exhausted)

    def can_lift(self, burden: int) -> bool:
        return self.pack.burden + burden <= MAX_LOAD * self.capacity

    def description(self) -> PlayerDescription:
        sheet = self.sheet
        return PlayerDescription(
            ints={
                IntKey.ENCUMBRANCE_VAL: self.pack.burden,
                IntKey.COIN_VALUE: self.coins,
                IntKey.AVAILABLE_SKILL_CREDITS: 0,
                IntKey.LEVEL: sheet.level,
                IntKey.NUM_DEATHS: self.deaths,
                IntKey.GENDER: self.creation.gender,
                IntKey.HERITAGE_GROUP: self.creation.heritage,
                **({IntKey.ALLEGIANCE_RANK: self.rank} if self.rank else {}),
            },
            int64s={
                Int64Key.TOTAL_EXPERIENCE: sheet.total_experience,
                Int64Key.AVAILABLE_EXPERIENCE: sheet.unassigned_experience,
            },
            bools={BoolKey.IS_ADMIN: 1} if self.is_admin else {},
            strings={StringKey.NAME: self.name},
            attributes=sheet.described_attributes(),
            skills=sheet.skills,
            spells=dict.fromkeys(sheet.spells, 2.0),
            enchantments=sheet.registry(),
            options=self.options,
            inventory=self.pack.view().contents,
            equipped=tuple(Equipped(guid=item.guid, location=item.slot) for item in self.pack.equipped),
        )


class Account:
    def __init__(self, name: str, password: str) -> None:
        self.name = name
        self.characters: list[Character] = []
        self.set_password(password)

    def character(self, guid: int) -> Character | None:
        return next((each for each in self.characters if each.guid == guid), None)

    def set_password(self, password: str) -> None:
        self._digest = _digest(password)

    def has_password(self, password: str) -> bool:
        return _digest(password) == self._digest


def _digest(password: str) -> bytes:
    return hashlib.sha256(password.encode()).digest()
