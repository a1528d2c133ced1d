"""Examining things, and formatting the server's appraisal as text."""

from collections.abc import Iterator
from enum import Enum, IntFlag

from actors.messages.appraisals import Appraisal, Examine, Examined
from actors.messages.requests import Outcome
from actors.requests.policy import Order, Policy, Steps, request_steps
from actors.requests.task import NO_ANSWER, RequestError, RequestTask
from protocol import properties
from protocol.enums import DamageType, EquipSlot, SkillId
from protocol.messages.appraisal import IdentifyObject, IdentifyObjectResponse
from protocol.messages.objects import GameDescription

Fact = tuple[str, object]

_ENCHANTMENT_FLAG = 0x80000000
_SKILL_REQUIREMENTS = (1, 2)
_LEVEL_REQUIREMENT = 7


@request_steps(Policy("examine", Order.AT_ONCE, receives=(IdentifyObjectResponse,), in_portal_space=True))
def _examine(request: Examine, task: RequestTask) -> Steps[Appraisal]:
    vendor = task.world.vendor
    wares = {ware.guid: ware.game for ware in vendor.stock} if vendor else {}
    game = wares.get(request.guid) or task.entity(request.guid).game
    task.send(IdentifyObject(guid=request.guid))
    reply = yield from task.expect(
        lambda: next((each for each in task.received(IdentifyObjectResponse) if each.guid == request.guid), None),
        NO_ANSWER,
    )
    if not reply.success and not reply.flags:
        raise RequestError(Outcome.GONE, "The server cannot find it.")
    appraisal = describe(game, reply)
    task.world.emit(Examined(request=request, appraisal=appraisal))
    return appraisal


def describe(game: GameDescription, reply: IdentifyObjectResponse) -> Appraisal:
    key = properties.StringKey
    facts = (*_of_creature(reply), *_of_item(game, reply), *_of_weapon(reply), *_of_armor(reply), *_of_magic(reply))
    texts = [reply.strings.get(key.LONG_DESC) or reply.strings.get(key.SHORT_DESC), reply.strings.get(key.USE)]
    if inscription := reply.strings.get(key.INSCRIPTION):
        texts.append(f'"{inscription}" {reply.strings.get(key.SCRIBE_NAME, "")}'.strip())
    return Appraisal(
        guid=reply.guid,
        game=game,
        reply=reply,
        success=bool(reply.success),
        facts=tuple(
            (heading, f"{value:,}" if isinstance(value, int) else str(value))
            for heading, value in facts
            if value not in (None, "")
        ),
        spells=tuple(spell for spell in reply.spells if not spell & _ENCHANTMENT_FLAG),
        description="\n\n".join(filter(None, texts)),
    )


def _of_creature(reply: IdentifyObjectResponse) -> Iterator[Fact]:
    if not (creature := reply.creature):
        return
    yield "Level", reply.ints.get(properties.IntKey.LEVEL)
    yield "Health", f"{creature.health:,} / {creature.max_health:,}"
    if stats := creature.stats:
        yield "Stamina", f"{stats.stamina:,} / {stats.max_stamina:,}"
        yield "Mana", f"{stats.mana:,} / {stats.max_mana:,}"
        for name in ("strength", "endurance", "coordination", "quickness", "focus", "self_"):
            yield name.strip("_").capitalize(), getattr(stats, name)


def _of_item(game: GameDescription, reply: IdentifyObjectResponse) -> Iterator[Fact]:
    key, ints = properties.IntKey, reply.ints
    if reply.creature:
        return
    yield "Value", ints.get(key.VALUE)
    yield "Burden", ints.get(key.ENCUMBRANCE_VAL)
    yield "Workmanship", ints.get(key.ITEM_WORKMANSHIP)
    yield "Slot", _enum_names(EquipSlot, game.valid_locations or 0)
    yield "Holds", f"{game.item_capacity} items" if game.item_capacity else None
    yield "Uses left", ints.get(key.STRUCTURE)
    if (locked := reply.bools.get(properties.BoolKey.LOCKED)) is not None:
        yield "Lock", "locked" if locked else "unlocked"
    bindings = (("attuned", key.ATTUNED), ("bonded", key.BONDED))
    yield "Binding", ", ".join(word for word, each in bindings if ints.get(each, 0) > 0)
    needs, level = ints.get(key.WIELD_REQUIREMENTS), ints.get(key.WIELD_DIFFICULTY)
    if needs == _LEVEL_REQUIREMENT:
        yield "Requires", f"level {level}"
    elif needs in _SKILL_REQUIREMENTS:
        yield "Requires", f"{_enum_names(SkillId, ints.get(key.WIELD_SKILL_TYPE, 0))} {level}"


def _of_weapon(reply: IdentifyObjectResponse) -> Iterator[Fact]:
    if not (weapon := reply.weapon):
        return
    yield "Skill", _enum_names(SkillId, weapon.skill) if weapon.skill else None
    if weapon.damage:
        least = weapon.damage * (1 - weapon.variance)
        yield "Damage", f"{least:.4g} to {weapon.damage} {_enum_names(DamageType, weapon.damage_type)}".strip()
    yield "Damage bonus", _bonus(weapon.damage_factor)
    yield "Attack bonus", _bonus(weapon.offense)
    yield "Defense bonus", _bonus(reply.floats.get(properties.FloatKey.WEAPON_DEFENSE, 1.0))
    yield "Speed", weapon.speed


def _of_armor(reply: IdentifyObjectResponse) -> Iterator[Fact]:
    level = reply.ints.get(properties.IntKey.ARMOR_LEVEL)
    yield "Armor level", level
    if reply.armor and level:
        yield from ((f"Against {kind}", f"{level * factor:.0f}") for kind, factor in reply.armor)


def _of_magic(reply: IdentifyObjectResponse) -> Iterator[Fact]:
    key, ints = properties.IntKey, reply.ints
    yield "Spellcraft", ints.get(key.ITEM_SPELLCRAFT)
    if most := ints.get(key.ITEM_MAX_MANA):
        yield "Mana", f"{ints.get(key.ITEM_CUR_MANA, 0):,} / {most:,}"
    yield "Arcane Lore", ints.get(key.ITEM_DIFFICULTY) or None


def _bonus(factor: float) -> str | None:
    return None if factor in (0, 1) else f"{factor - 1:+.0%}"


def _enum_names(names: type[Enum], value: int) -> str:
    if issubclass(names, IntFlag):
        found = [each.name or "" for each in names if each & value]
    else:
        found = [each.name for each in names if each.value == value] or [str(value)]
    return ", ".join(name.lower().replace("_", " ") for name in found)
