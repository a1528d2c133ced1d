"""What outlasts a login: accounts and their characters."""

import hashlib
from dataclasses import dataclass, field

from app.sandbox.entity import Entity
from physics.abilities import Abilities, capacity, load
from physics.coordinates import Pose
from protocol.enums import SkillId, Training
from protocol.messages.items import Content
from protocol.messages.login import CharacterCreate
from protocol.messages.player import Attributes, PlayerDescription
from protocol.messages.properties import Attribute, Skill, Vital

RUN_SKILL = 200
JUMP_SKILL = 100
BURDEN_KEY = 5
_LEVEL_KEY = 25
_NAME_KEY = 1


@dataclass(eq=False)
class Character:
    guid: int
    made_as: CharacterCreate
    pose: Pose
    """Where it last left the world."""
    stamina: int
    logins: int = 0
    deleted_at: float | None = None
    """Set while it awaits deletion."""
    is_player_killer: bool = False
    pack: dict[int, Entity] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.made_as.name

    @property
    def max_stamina(self) -> int:
        return self.made_as.endurance

    @property
    def burden(self) -> int:
        return sum(item.game.burden or 0 for item in self.pack.values())

    @property
    def capacity(self) -> int:
        return capacity(self.made_as.strength)

    @property
    def abilities(self) -> Abilities:
        return Abilities(RUN_SKILL, JUMP_SKILL, load(self.burden, self.capacity), exhausted=self.stamina == 0)

    def description(self) -> PlayerDescription:
        """Whatever its attributes, it has the ranks that bring Run and Jump to the same level as everyone's."""
        made = self.made_as
        attributes = Attributes(
            strength=Attribute(starting_value=made.strength),
            endurance=Attribute(starting_value=made.endurance),
            quickness=Attribute(starting_value=made.quickness),
            coordination=Attribute(starting_value=made.coordination),
            focus=Attribute(starting_value=made.focus),
            self_=Attribute(starting_value=made.self_),
            health=Vital(current=_half(made.endurance)),
            stamina=Vital(current=self.stamina),
            mana=Vital(current=made.self_),
        )
        skills: dict[int, Skill] = {
            SkillId.JUMP: Skill(training=Training.TRAINED, ranks=JUMP_SKILL - _half(made.strength + made.coordination)),
            SkillId.RUN: Skill(training=Training.TRAINED, ranks=RUN_SKILL - made.quickness),
        }
        return PlayerDescription(
            ints={BURDEN_KEY: self.burden, _LEVEL_KEY: 1},
            strings={_NAME_KEY: self.name},
            attributes=attributes,
            skills=skills,
            inventory=tuple(Content(guid=guid) for guid in self.pack),
        )


def _half(total: int) -> int:
    return (total + 1) // 2


class Account:
    def __init__(self, name: str, password: str) -> None:
        self.name = name
        self.characters: list[Character] = []
        self._digest = _digest(password)

    def character(self, guid: int) -> Character | None:
        return next((each for each in self.characters if each.guid == guid), None)

    def has_password(self, password: str) -> bool:
        return _digest(password) == self._digest


def _digest(password: str) -> bytes:
    return hashlib.sha256(password.encode()).digest()
