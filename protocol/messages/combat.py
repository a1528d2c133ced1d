"""Stances, attacks and deaths."""

from typing import Annotated

from protocol.codec import F32, F64, U32, U64, Bool, GameAction, GameEvent, Guid, Named, ServerMessage, Text
from protocol.enums import AttackCondition, AttackHeight, BodyPart, CombatMode, DamageType
from protocol.messages.named import ErrorName

Damage = Annotated[U32, Named(DamageType)]
Conditions = Annotated[U64, Named(AttackCondition)]


class ChangeCombatMode(GameAction, sub_opcode=0x0053):
    mode: Annotated[U32, Named(CombatMode)]


class _Attack(GameAction):
    target: Guid
    height: Annotated[U32, Named(AttackHeight)] = AttackHeight.MEDIUM


class TargetedMeleeAttack(_Attack, sub_opcode=0x0008):
    power: F32


class TargetedMissileAttack(_Attack, sub_opcode=0x000A):
    accuracy: F32


class CancelAttack(GameAction, sub_opcode=0x01B7):
    """Stops the player's melee or missile attack."""


class CombatCommenceAttack(GameEvent, sub_opcode=0x01B8):
    """An automatic repeat of the player's attack is starting. ACE does not send it for the first attack."""


class AttackDone(GameEvent, sub_opcode=0x01A7):
    error: ErrorName = 0


class QueryHealth(GameAction, sub_opcode=0x01BF):
    """Subscribes to one creature's health, which comes as UpdateHealth. Guid 0 unsubscribes."""

    guid: Guid


class UpdateHealth(GameEvent, sub_opcode=0x01C0):
    guid: Guid
    fraction: F32


class _Hit(GameEvent):
    name: Text
    """The name of the attacker or the victim, whichever is not the player."""
    damage_type: Damage
    fraction: F64
    """The damage as a fraction of the victim's maximum health."""
    damage: U32


class AttackerNotification(_Hit, sub_opcode=0x01B1):
    critical: Bool = 0
    conditions: Conditions = 0


class DefenderNotification(_Hit, sub_opcode=0x01B2):
    body_part: Annotated[U32, Named(BodyPart)]
    critical: Bool = 0
    conditions: Conditions = 0


class EvasionAttackerNotification(GameEvent, sub_opcode=0x01B3):
    name: Text


class EvasionDefenderNotification(GameEvent, sub_opcode=0x01B4):
    name: Text


class VictimNotification(GameEvent, sub_opcode=0x01AC):
    text: Text


class KillerNotification(GameEvent, sub_opcode=0x01AD):
    text: Text


class PlayerKilled(ServerMessage, opcode=0x019E):
    text: Text
    victim: Guid
    killer: Guid


class Suicide(GameAction, sub_opcode=0x0279):
    """Asks the server to kill the player's own character."""


class EnterPkLite(GameAction, sub_opcode=0x028F):
    """Asks to become a PK Lite player."""
