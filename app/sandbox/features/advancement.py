"""Earning experience, and spending it on attributes, vitals and skills."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import TypeVar

from app.sandbox.features.handlers import in_world
from app.sandbox.features.vitals import expire, restore_vitals
from app.sandbox.model import sounds
from app.sandbox.model.player import Player
from app.sandbox.model.sheet import VITAE, VITALS
from app.sandbox.model.world import World
from app.sandbox.village.tables import EXPERIENCE
from protocol.enums import AttributeId, ChatType, SkillId, Training, VitalId
from protocol.messages.character import RaiseAttribute, RaiseSkill, RaiseVital
from protocol.messages.properties import (
    Attribute,
    PrivateUpdateAttribute,
    PrivateUpdatePropertyInt64,
    PrivateUpdateSkill,
    PrivateUpdateVital,
    Skill,
)
from protocol.names import PlayScript
from protocol.properties import Int64Key, IntKey

Stat = TypeVar("Stat", Attribute, Skill)

SKILL_COSTS: dict[int, Sequence[int]] = {
    Training.TRAINED: EXPERIENCE.trained_skills,
    Training.SPECIALIZED: EXPERIENCE.specialized_skills,
}
_VITAL_FED_BY: dict[int, VitalId] = {AttributeId.ENDURANCE: VitalId.HEALTH, AttributeId.SELF: VitalId.MANA}


def grant_experience(world: World, player: Player, experience: int) -> None:
    """Gives the player experience and any level that it earns. Any amount removes the death penalty (vitae)."""
    sheet = player.character.sheet
    sheet.total_experience += experience
    player.send(player.private_update(PrivateUpdatePropertyInt64, Int64Key.TOTAL_EXPERIENCE, sheet.total_experience))
    _change_unassigned(player, experience)
    if (level := bisect_right(EXPERIENCE.levels, sheet.total_experience) - 1) > sheet.level:
        sheet.level = level
        player.send(player.int_update(IntKey.LEVEL, level))
        restore_vitals(world, player)
        world.broadcast(player, player.effect(PlayScript.LEVEL_UP))
        player.send_chat(f"You have reached level {level}.", ChatType.ADVANCEMENT)
    if VITAE in sheet.enchantments:
        expire(player, VITAE)


def _change_unassigned(player: Player, change: int) -> None:
    sheet = player.character.sheet
    sheet.unassigned_experience += change
    key = Int64Key.AVAILABLE_EXPERIENCE
    player.send(player.private_update(PrivateUpdatePropertyInt64, key, sheet.unassigned_experience))


def _spend(player: Player, stat: Stat, costs: Sequence[int], experience: int) -> Stat | None:
    """Returns the stat with the experience spent on it, or None if that is more than is available or allowed."""
    # ACE takes even too little for a rank, and refuses too much with no reply.
    spent = stat.experience + experience
    if experience > player.character.sheet.unassigned_experience or spent > costs[-1] or stat.experience == costs[-1]:
        return None
    _change_unassigned(player, -experience)
    return stat.replace(experience=spent, ranks=bisect_right(costs, spent) - 1)


def _announce_rank(player: Player, name: str, base: int) -> None:
    player.send(player.sound(sounds.RAISE_TRAIT))
    player.send_chat(f"{name} rises to {base}, before enchantments.", ChatType.ADVANCEMENT)


def _send_vital(player: Player, key: int) -> None:
    player.send(player.private_update(PrivateUpdateVital, key - 1, player.character.sheet.vital(key)))


@in_world(RaiseAttribute)
def _raise_attribute(world: World, player: Player, request: RaiseAttribute) -> None:
    sheet, key = player.character.sheet, request.attribute
    before = sheet.attributes.get(key)
    if before and (after := _spend(player, before, EXPERIENCE.attributes, request.experience)):
        sheet.attributes[key] = after
        player.send(player.private_update(PrivateUpdateAttribute, key, after))
        if after.ranks > before.ranks:
            _announce_rank(player, AttributeId(key).name.title(), sheet.attribute(key, enchanted=False))
            if key in _VITAL_FED_BY:
                _send_vital(player, _VITAL_FED_BY[key])


@in_world(RaiseVital)
def _raise_vital(world: World, player: Player, request: RaiseVital) -> None:
    """Spends experience on a vital, which the request names by the id of its maximum."""
    sheet, key = player.character.sheet, request.vital + 1
    if key not in VITALS:
        return
    before, name = sheet.vitals[key], f"Maximum {VitalId(key).name.title()}"
    if request.experience > sheet.unassigned_experience:
        player.send_chat(f"You lack the experience to spend that much on {name}.")
    elif after := _spend(player, before, EXPERIENCE.vitals, request.experience):
        sheet.vitals[key] = after
        _send_vital(player, key)
        if after.ranks > before.ranks:
            _announce_rank(player, name, sheet.maximum(key, enchanted=False))


@in_world(RaiseSkill)
def _raise_skill(world: World, player: Player, request: RaiseSkill) -> None:
    sheet, key = player.character.sheet, request.skill
    before = sheet.skills.get(key)
    costs = SKILL_COSTS.get(before.training) if before else None
    if before and costs and (after := _spend(player, before, costs, request.experience)):
        sheet.skills[key] = after
        player.send(player.private_update(PrivateUpdateSkill, key, after))
        if after.ranks > before.ranks:
            name = SkillId(key).name.replace("_", " ").title()
            _announce_rank(player, f"{name} skill", sheet.skill(key, enchanted=False))
