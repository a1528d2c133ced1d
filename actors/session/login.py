"""Who logs in, and which character they play."""

from dataclasses import dataclass, field
from enum import Enum, auto

from actors.messages.lobby import CreateCharacter
from protocol.enums import SkillId, Training
from protocol.messages.login import SKILL_SLOTS, Character, CharacterCreate, CharacterList
from protocol.players import plain_name

_TRAINED_FREE = (
    SkillId.ARCANE_LORE,
    SkillId.MAGIC_DEFENSE,
    SkillId.JUMP,
    SkillId.RUN,
    SkillId.LOYALTY,
    SkillId.SALVAGING,
)


class Creation(Enum):
    """When a character is created rather than refused."""

    IF_ACCOUNT_EMPTY = auto()
    """Only if the login names it and the account is empty."""
    IF_MISSING = auto()
    """If it is missing. Unless the login names it, it is named after the account."""
    BY_THE_PLAYER = auto()
    """If it is missing, stop at the character list."""


@dataclass(frozen=True)
class Login:
    server: str
    """The address as the user wrote it, for error messages."""
    account: str
    password: str = field(repr=False)
    character: str | None = None
    """None takes the first in the list."""
    creation: Creation = Creation.IF_ACCOUNT_EMPTY
    ask: bool = False
    """Stop at the character list, and let the player choose."""

    @property
    def new_name(self) -> str:
        return self.character or self.account.capitalize()

    def choose(self, listed: CharacterList) -> Character | None:
        playable = (each for each in listed.characters if not each.seconds_until_deletion)
        wanted = plain_name(self.character) if self.character else None
        return next((each for each in playable if wanted in (None, plain_name(each.name))), None)

    def may_create(self, listed: CharacterList) -> bool:
        if self.creation is Creation.IF_ACCOUNT_EMPTY:
            return bool(self.character) and not listed.characters
        return self.creation is Creation.IF_MISSING


def creation_request(listed: CharacterList, request: CreateCharacter) -> CharacterCreate:
    profession = request.profession
    training: dict[int, Training] = dict.fromkeys(SkillId, Training.UNTRAINED)
    training |= dict.fromkeys(_TRAINED_FREE + profession.trained, Training.TRAINED)
    training |= dict.fromkeys(profession.specialized, Training.SPECIALIZED)
    return CharacterCreate(
        account=listed.account,
        heritage=request.heritage,
        gender=request.gender,
        looks=request.looks,
        template=request.template,
        start_area=request.start_area,
        **profession.attributes._asdict(),
        slot=len(listed.characters),
        skills=tuple((request.skills or training).get(skill, Training.INACTIVE) for skill in range(SKILL_SLOTS)),
        name=request.name,
    )
