"""Casting. Spells have the game's ids but our own effects. None needs components, and none fizzles."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from app.sandbox.features.approach import turn_to
from app.sandbox.features.combat.monsters import Monster, apply_damage
from app.sandbox.features.combat.projectiles import launch
from app.sandbox.features.combat.stances import is_ready_for
from app.sandbox.features.handlers import in_world
from app.sandbox.features.vitals import change_vital
from app.sandbox.model import errors, motions
from app.sandbox.model.entity import Entity, posture
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from app.sandbox.village import Model, tables
from protocol.enums import AttributeId, ChatType, CombatMode, Command, EnchantmentType, VitalId
from protocol.messages import magic
from protocol.messages.character import AddSpellFavorite, RemoveSpellFavorite
from protocol.messages.chat import HearSpeech, TransientText
from protocol.messages.items import UseDone
from protocol.messages.movement import Interpreted
from protocol.names import PlayScript
from resources.dat.tables import SpellRecord

GESTURE_TIME = 1.0
RECOIL_TIME = 1.0
_HELPFUL = 0x4
_RAISES_AN_ATTRIBUTE = (
    EnchantmentType.BENEFICIAL | EnchantmentType.ADDITIVE | EnchantmentType.SINGLE_STAT | EnchantmentType.ATTRIBUTE
)


class Spell(NamedTuple):
    id: int
    words: str
    effect: Callable[[World, Player, Entity, "Spell"], None]
    is_for_self: bool
    script: PlayScript | None = None
    """What its target plays."""

    @property
    def record(self) -> SpellRecord:
        return tables.SPELLS[self.id]

    @property
    def name(self) -> str:
        return self.record.name

    @property
    def target_kind(self) -> type[Entity]:
        return Player if self.record.flags & _HELPFUL else Monster


def _strengthen(world: World, player: Player, target: Entity, spell: Spell) -> None:
    assert isinstance(target, Player)
    enchantments = target.character.sheet.enchantments
    _report(player, target, spell, f"takes hold{' again' if spell.id in enchantments else ''}")
    enchantments[spell.id] = magic.Enchantment(
        spell=spell.id,
        layer=1,
        category=1,
        power=1,
        duration=spell.record.timing[0],
        caster=player.guid,
        type=_RAISES_AN_ATTRIBUTE,
        key=AttributeId.STRENGTH,
        value=10.0,
    )
    target.send(magic.MagicUpdateEnchantment(enchantment=enchantments[spell.id]))


def _heal(world: World, player: Player, target: Entity, spell: Spell) -> None:
    assert isinstance(target, Player)
    healed = change_vital(world, target, VitalId.HEALTH, world.random.randint(10, 20)) if target.is_alive else 0
    _report(player, target, spell, f"gives back {healed} health")


def _report(caster: Player, target: Player, spell: Spell, result: str) -> None:
    if target is caster:
        caster.send_chat(f"{spell.name} {result}.", ChatType.MAGIC)
    else:
        caster.send_chat(f"On {target.name}, {spell.name} {result}.", ChatType.MAGIC)
        target.send_chat(f"{caster.name}'s {spell.name} {result}.", ChatType.MAGIC)


def _harm(world: World, player: Player, target: Entity, spell: Spell) -> None:
    if isinstance(target, Monster) and target.is_alive:
        damage = min(world.random.randint(4, 7), target.health)
        player.send_chat(f"{spell.name} costs {target.name} {damage} health.", ChatType.MAGIC)
        apply_damage(world, target, player, damage)


def _flame_bolt(world: World, player: Player, target: Entity, spell: Spell) -> None:
    def burn() -> None:
        if isinstance(target, Monster) and target.is_alive:
            damage = world.random.randint(9, 14)
            apply_damage(world, target, player, damage)
            if target.is_alive:
                player.send_chat(f"{spell.name} burns {target.name}: {damage} damage.", ChatType.MAGIC)

    launch(world, player, target, "Flame Bolt", Model.BOLT, burn)


SPELLS = {
    spell.id: spell
    for spell in (
        Spell(1, "Malar Cazael", _strengthen, is_for_self=False, script=PlayScript.ATTRIB_UP_RED),
        Spell(2, "Malar Cazael", _strengthen, is_for_self=True, script=PlayScript.ATTRIB_UP_RED),
        Spell(5, "Malar Zhapaj", _heal, is_for_self=False, script=PlayScript.HEALTH_UP_RED),
        Spell(6, "Malar Zhapaj", _heal, is_for_self=True, script=PlayScript.HEALTH_UP_RED),
        Spell(7, "Puish Zhapaj", _harm, is_for_self=False, script=PlayScript.HEALTH_DOWN_RED),
        Spell(27, "Zojak Quaguz", _flame_bolt, is_for_self=False),
    )
}
STARTING_SPELLS = (2, 6, 7, 27)


def teach(player: Player, spell: int) -> None:
    if spell not in player.character.sheet.spells:
        player.character.sheet.spells.append(spell)
        player.send(magic.MagicUpdateSpell(spell=spell))
        player.send_chat(f"{SPELLS[spell].name} is now in your spellbook.")


def _may_cast(player: Player) -> bool:
    """Returns whether the player can cast, and replies if not. Out of magic mode the reply has no error."""
    if not is_ready_for(player, CombatMode.MAGIC):
        player.send(UseDone())
    elif player.is_occupied:
        player.send(UseDone(error=errors.TOO_BUSY))
    else:
        return True
    return False


@in_world(magic.CastUntargetedSpell)
def _cast_untargeted(world: World, player: Player, request: magic.CastUntargetedSpell) -> None:
    """Casts a spell with no target. As on ACE, a spell that the player does not know gets no reply at all."""
    if _may_cast(player) and request.spell in player.character.sheet.spells:
        spell = SPELLS[request.spell]
        world.run_steps(player, _cast(world, player, spell, player if spell.is_for_self else None))


@in_world(magic.CastTargetedSpell)
def _cast_targeted(world: World, player: Player, request: magic.CastTargetedSpell) -> None:
    if not _may_cast(player):
        return
    target = world.find(player, request.target) or player.pack.find(request.target)
    if request.spell not in player.character.sheet.spells:
        player.send(UseDone(error=errors.UNKNOWN_SPELL))
    elif target is None:
        player.send(UseDone(error=errors.NO_TARGET))
    else:
        casting = _cast(world, player, SPELLS[request.spell], target)
        if target is player or target not in world:
            world.run_steps(player, casting)
        else:
            player.is_busy = True
            turn_to(world, player, target, lambda: world.run_steps(player, casting))


def _cast(world: World, player: Player, spell: Spell, target: Entity | None) -> Iterator[float]:
    error = 0
    if target and not (target is player if spell.is_for_self else isinstance(target, spell.target_kind)):
        player.send(TransientText(text=f"{target.name} is the wrong target for {spell.name}."))
    elif target and player.distance_to(target) > spell.record.range:
        error = errors.OUT_OF_RANGE
    elif spell.record.mana > player.character.sheet.current[VitalId.MANA]:
        error = errors.NO_MANA
    else:
        player.is_busy = True
        words = HearSpeech(
            text=spell.words, sender_name=player.name, sender=player.guid, chat_type=ChatType.SPELLCASTING
        )
        world.say_nearby(player, words)
        world.broadcast(player, player.transient_update(Interpreted(stance=player.stance, style=player.stance)))
        gesture = motions.CAST_ON_SELF if spell.is_for_self else motions.CAST_AT_OTHER
        world.broadcast(player, player.transient_update(posture(gesture, player.stance).replace(forward_speed=2.0)))
        yield GESTURE_TIME
        if player.is_alive:
            change_vital(world, player, VitalId.MANA, -spell.record.mana)
            if target and target in world:
                spell.effect(world, player, target, spell)
                if spell.script:
                    world.broadcast(target, target.effect(spell.script))
            world.broadcast(player, player.posture_update(Command.READY))
        yield RECOIL_TIME
    player.is_busy = False
    player.send(UseDone(error=error))


@in_world(magic.RemoveSpell)
def _forget(world: World, player: Player, request: magic.RemoveSpell) -> None:
    if request.spell in player.character.sheet.spells:
        player.character.sheet.spells.remove(request.spell)
        player.send(magic.MagicRemoveSpell(spell=request.spell))


@in_world(AddSpellFavorite)
def _add_favorite(world: World, player: Player, request: AddSpellFavorite) -> None:
    if request.spell in player.character.sheet.spells:
        _edit_bar(player, request.spell_bar, request.spell, request.index)


@in_world(RemoveSpellFavorite)
def _remove_favorite(world: World, player: Player, request: RemoveSpellFavorite) -> None:
    _edit_bar(player, request.spell_bar, request.spell, None)


def _edit_bar(player: Player, number: int, spell: int, index: int | None) -> None:
    """Moves a spell to `index` on a spell bar, or with None removes it. The bars are sent only at the next login."""
    options = player.character.options
    bars = [options.first_spell_bar, *options.other_spell_bars]
    if number < len(bars):
        others = tuple(each for each in bars[number] if each != spell)
        bars[number] = others if index is None else (*others[:index], spell, *others[index:])
        player.character.options = options.replace(first_spell_bar=bars[0], other_spell_bars=tuple(bars[1:]))
