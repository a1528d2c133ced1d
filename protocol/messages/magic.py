"""Casting, the spellbook and enchantments."""

from typing import Annotated

from protocol.codec import F32, F64, U16, U32, Counted, GameAction, GameEvent, Guid, Id, IfFlag, Named, Struct
from protocol.enums import EnchantmentType


class LayeredSpell(Struct):
    """A spell id and a layer, which tells apart several castings of one spell."""

    spell: U16
    layer: U16 = 0


class Enchantment(LayeredSpell):
    category: U16 = 0
    has_spell_set: U16 = 0
    power: U32 = 0
    start_time: F64 = 0.0
    """When it started, in seconds from now: zero or negative."""
    duration: F64 = -1.0
    """How many seconds it lasts, or -1 if it never ends."""
    caster: Guid = 0
    degrade_modifier: F32 = 0.0
    degrade_limit: F32 = 0.0
    last_degraded: F64 = 0.0
    type: Annotated[U32, Named(EnchantmentType)] = 0
    key: U32 = 0
    """Which attribute, vital, skill or property is changed; `type` says which of those it is."""
    value: F32 = 0.0
    spell_set: Annotated[U32 | None, IfFlag(0x1, "has_spell_set")] = None


Enchantments = Annotated[tuple[Enchantment, ...], Counted(U32)]
LayeredSpells = Annotated[tuple[LayeredSpell, ...], Counted(U32)]


class EnchantmentRegistry(Struct):
    flags: Id = 0
    multiplicative: Annotated[Enchantments, IfFlag(0x1)] = ()
    additive: Annotated[Enchantments, IfFlag(0x2)] = ()
    cooldowns: Annotated[Enchantments, IfFlag(0x8)] = ()
    vitae: Annotated[Enchantment | None, IfFlag(0x4)] = None


class CastUntargetedSpell(GameAction, sub_opcode=0x0048):
    spell: U32


class CastTargetedSpell(GameAction, sub_opcode=0x004A):
    target: Guid
    spell: U32


class RemoveSpell(GameAction, sub_opcode=0x01A8):
    spell: U32


class _SpellEvent(GameEvent):
    spell: U16
    layer: U16 = 0


class MagicRemoveSpell(_SpellEvent, sub_opcode=0x01A8):
    """A spell was removed from the player's spellbook."""


class MagicUpdateSpell(_SpellEvent, sub_opcode=0x02C1):
    """The player learned a spell."""


class MagicUpdateEnchantment(GameEvent, sub_opcode=0x02C2):
    enchantment: Enchantment


class MagicRemoveEnchantment(_SpellEvent, sub_opcode=0x02C3):
    """An enchantment on the player has ended."""


class MagicUpdateMultipleEnchantments(GameEvent, sub_opcode=0x02C4):
    enchantments: Enchantments


class MagicRemoveMultipleEnchantments(GameEvent, sub_opcode=0x02C5):
    spells: LayeredSpells


class MagicPurgeEnchantments(GameEvent, sub_opcode=0x02C6):
    """Clears the player's timed enchantments on death. Vitae, cooldowns and the spells of equipped items stay."""


class MagicDispelEnchantment(_SpellEvent, sub_opcode=0x02C7):
    """Removes an enchantment from the player without the notice that it has expired."""


class MagicDispelMultipleEnchantments(GameEvent, sub_opcode=0x02C8):
    spells: LayeredSpells


class MagicPurgeBadEnchantments(GameEvent, sub_opcode=0x0312):
    """Clears only the harmful timed enchantments, on the death of a player whose augmentation keeps the rest."""
