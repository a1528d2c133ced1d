"""The character list: choosing, making and deleting characters."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from pydantic import Field

from actors.messages.base import ActorMessage
from protocol.enums import SkillId, Training
from protocol.messages.login import Character, Looks

LONGEST_NAME = 255
ATTRIBUTE_CREDITS = 330
ATTRIBUTE_RANGE = (10, 100)


class Heritage(IntEnum):
    ALUVIAN = 1
    GHARUNDIM = 2
    SHO = 3
    VIAMONTIAN = 4


class Gender(IntEnum):
    MALE = 1
    FEMALE = 2


class Attributes(NamedTuple):
    strength: int
    endurance: int
    coordination: int
    quickness: int
    focus: int
    self_: int


class Profession(NamedTuple):
    attributes: Attributes
    specialized: tuple[SkillId, ...] = ()
    trained: tuple[SkillId, ...] = ()
    """The trained skills, besides those that everyone has."""


PROFESSIONS: Mapping[str, Profession] = {
    "Adventurer": Profession(Attributes(60, 50, 60, 100, 30, 30)),
    "Soldier": Profession(
        Attributes(100, 60, 100, 50, 10, 10),
        (SkillId.HEAVY_WEAPONS, SkillId.MELEE_DEFENSE),
        (SkillId.HEALING, SkillId.SHIELD),
    ),
    "Archer": Profession(
        Attributes(40, 30, 100, 100, 50, 10),
        (SkillId.MISSILE_WEAPONS,),
        (SkillId.MELEE_DEFENSE, SkillId.FINESSE_WEAPONS, SkillId.HEALING, SkillId.FLETCHING),
    ),
    "Mage": Profession(
        Attributes(40, 50, 10, 30, 100, 100), (SkillId.WAR_MAGIC,), (SkillId.LIFE_MAGIC, SkillId.MANA_CONVERSION)
    ),
}


class CharactersListed(ActorMessage):
    """The character list, for the player to choose from. Sent again after each change or refusal."""

    account: str
    characters: tuple[Character, ...]
    slots: int
    refusal: str = ""


class EnterAs(ActorMessage):
    guid: int


class CreateCharacter(ActorMessage):
    name: str = Field(min_length=1, max_length=LONGEST_NAME)
    heritage: int = Heritage.ALUVIAN
    gender: int = Gender.MALE
    profession: Profession = PROFESSIONS["Adventurer"]
    skills: Mapping[int, Training] | None = None
    """The training of every skill that the game's table has, in place of the profession's."""
    looks: Looks = Field(default_factory=Looks)
    template: int = 0
    """An index into the game's table, as `start_area` is. It gives the character's title."""
    start_area: int = 0


class DeleteCharacter(ActorMessage):
    guid: int


class RestoreCharacter(ActorMessage):
    """Undoes a deletion. ACE keeps a deleted character for an hour."""

    guid: int


class LogOffToList(ActorMessage):
    """Leaves the world, and stays connected."""


class Playing(ActorMessage):
    """This character is about to enter the world."""

    name: str
