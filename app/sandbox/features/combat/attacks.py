"""A player's melee and missile attacks: closing in, striking, and repeating."""

import math
from collections.abc import Callable, Iterator

from app.sandbox.features import driving
from app.sandbox.features.approach import approach, charge_order, turn_to
from app.sandbox.features.combat.monsters import Monster, apply_damage, roll_to_hit
from app.sandbox.features.combat.projectiles import launch
from app.sandbox.features.combat.stances import end_attack, is_ready_for, lower_empty_bow
from app.sandbox.features.handlers import in_world
from app.sandbox.features.items.inventory import consume, send_burden
from app.sandbox.features.vitals import change_vital
from app.sandbox.model import errors, motions, sounds
from app.sandbox.model.catalog import FISTS, Weapon
from app.sandbox.model.entity import Entity, posture
from app.sandbox.model.player import Attack, Player
from app.sandbox.model.world import World
from app.sandbox.village import Model
from protocol.character_options import Option
from protocol.enums import AttackHeight, CombatMode, Command, EquipSlot, MoveFlag, VitalId
from protocol.messages import combat
from protocol.messages.chat import TransientText, WeenieError
from protocol.messages.objects import DeleteObject
from protocol.names import PlayScript

MELEE_RANGE = 4.0
LONGEST_CHARGE = 15.0
BOW_RANGE = 40.0
WIND_UP = 0.5
FOLLOW_THROUGH = 0.8
CRITICAL_CHANCE = 0.1


@in_world(combat.TargetedMeleeAttack)
def _melee(world: World, player: Player, request: combat.TargetedMeleeAttack) -> None:
    if attack := _begin(world, player, CombatMode.MELEE, request.target, request.height, request.power):
        _when_power_ready(world, player, attack, _close_in)


@in_world(combat.TargetedMissileAttack)
def _missile(world: World, player: Player, request: combat.TargetedMissileAttack) -> None:
    if attack := _begin(world, player, CombatMode.MISSILE, request.target, request.height, request.accuracy):
        _when_power_ready(world, player, attack, _face)


def _begin(world: World, player: Player, mode: CombatMode, guid: int, height: int, power: float) -> Attack | None:
    """Starts an attack if it is allowed. A request during an attack changes its height and power, not its target."""
    target, attack = world.find_creature(player, guid), player.attack
    height = height if height in motions.UNARMED_ATTACKS else AttackHeight.MEDIUM
    power = min(max(power, 0.0), 1.0) if math.isfinite(power) else 0.0
    if not is_ready_for(player, mode):
        pass
    elif player.is_occupied:
        player.send(WeenieError(error=errors.TOO_BUSY))
    elif attack and (attack.is_striking or attack.target.is_alive):
        attack.height, attack.power = height, power
        return None
    elif isinstance(target, Monster) and target.is_alive:
        player.attack = Attack(target, height, power)
        return player.attack
    elif target and target.is_alive:
        player.send(TransientText(text=f"{target.name} is not an enemy."))
    end_attack(player)
    return None


def _when_power_ready(
    world: World, player: Player, attack: Attack, start: Callable[[World, Player, Attack], None]
) -> None:
    if (wait := player.power_ready_at - world.clock.now) > 0:
        world.after(wait, player, lambda: start(world, player, attack) if player.attack is attack else None)
    else:
        start(world, player, attack)


def _face(world: World, player: Player, attack: Attack) -> None:
    turn_to(world, player, attack.target, lambda: world.run_steps(player, _keep_striking(world, player, attack)))


def _close_in(world: World, player: Player, attack: Attack) -> None:
    def walked(arrived: bool) -> None:
        if arrived:
            world.run_steps(player, _keep_striking(world, player, attack))
        elif player.attack is attack:
            end_attack(player)

    if player.body.gap_to(attack.target.body) <= MELEE_RANGE:
        _face(world, player, attack)
    elif not player.has_option(Option.CHARGE):
        approach(world, player, attack.target, walked, turn=True)
    else:
        _charge(world, player, attack, walked)


def _charge(world: World, player: Player, attack: Attack, then: Callable[[bool], None]) -> None:
    """Charges at the target. The server moves the body itself, so only CancelAttack cancels this, and keys do not."""
    start = player.body.pose
    order = charge_order(player, attack.target, player.character.abilities.run_rate, speed=1.5, limit=LONGEST_CHARGE)

    def ended(arrived: bool) -> None:
        attack.is_charging = False
        if not arrived:
            is_far = math.dist(start.point, player.body.pose.point) > LONGEST_CHARGE
            player.send(WeenieError(error=errors.CHARGED_TOO_FAR if is_far else errors.CANCELLED))
        then(arrived)

    attack.is_charging = True
    world.broadcast(player, player.motion_update(order))
    # The blow follows on arrival, so our own copy of the order leaves out the sticking.
    unstuck = order.parameters.replace(flags=order.parameters.flags & ~MoveFlag.STICKY.value)
    driving.drive(world, player, order.replace(parameters=unstuck), ended)


def _keep_striking(world: World, player: Player, attack: Attack) -> Iterator[float]:
    """Repeats strikes or shots. Between two come AttackDone(0), a wait for the power bar and CombatCommenceAttack."""
    target, is_repeat = attack.target, False
    while player.attack is attack and target.is_alive and target in world and player.is_alive and not player.is_busy:
        is_shot = player.pack.equipped_in(EquipSlot.MISSILE_WEAPON) is not None
        if is_shot and player.distance_to(target) > BOW_RANGE:
            player.send(WeenieError(error=errors.OUT_OF_RANGE))
            break
        if is_repeat:
            player.send(combat.CombatCommenceAttack())
        attack.is_striking = True
        yield from (_shoot if is_shot else _swing)(world, player, attack)
        attack.is_striking, is_repeat = False, True
        player.power_ready_at = world.clock.now + attack.power
        is_in_reach = is_shot or player.body.gap_to(target.body) <= MELEE_RANGE
        repeats = player.has_option(Option.REPEAT_ATTACKS) and not attack.is_cancelled
        if not (repeats and is_in_reach and target.is_alive and player.attack is attack):
            break
        player.send(combat.AttackDone())
        yield attack.power
    if player.attack is attack:
        end_attack(player)


def _weapon(player: Player) -> Weapon:
    held = player.pack.equipped_in(EquipSlot.MELEE_WEAPON | EquipSlot.MISSILE_WEAPON)
    return (held.template.weapon if held else None) or FISTS


def _swing(world: World, player: Player, attack: Attack) -> Iterator[float]:
    weapon = _weapon(player)
    power = attack.power if player.character.sheet.current[VitalId.STAMINA] else 0.0
    command = (motions.UNARMED_ATTACKS if weapon is FISTS else motions.SLASHES)[attack.height]
    world.broadcast(player, player.strike_update(command, attack.target))
    change_vital(world, player, VitalId.STAMINA, -1)
    yield WIND_UP
    _hit(world, player, attack.target, weapon, 0.5 + power)
    yield FOLLOW_THROUGH


def _shoot(world: World, player: Player, attack: Attack) -> Iterator[float]:
    weapon = _weapon(player)
    world.broadcast(player, player.transient_update(posture(motions.AIM, player.stance)))
    yield WIND_UP
    if arrows := player.pack.equipped_in(EquipSlot.AMMUNITION):
        world.broadcast(player, player.sound(sounds.BOW_RELEASE))
        change_vital(world, player, VitalId.STAMINA, -1)
        launch(
            world, player, attack.target, "Arrow", Model.ARROW, lambda: _hit(world, player, attack.target, weapon, 1)
        )
        player.send(arrows.pickup_update())
        if arrows.count > 1:
            consume(player, arrows)
        else:
            arrows.detach()
            player.send(DeleteObject(guid=arrows.guid, instance_stamp=0))
            send_burden(player)
    if not player.pack.equipped_in(EquipSlot.AMMUNITION):
        attack.is_cancelled = True
        lower_empty_bow(world, player)
        return
    world.broadcast(player, player.transient_update(posture(motions.RELOAD, player.stance)))
    yield FOLLOW_THROUGH
    world.broadcast(player, player.posture_update(Command.READY))


def _hit(world: World, player: Player, target: Entity, weapon: Weapon, force: float) -> None:
    if not (isinstance(target, Monster) and target.is_alive and player.is_alive):
        return
    # A monster never dodges twice running, so that no run of luck can spoil a test.
    skill = player.character.sheet.skill(weapon.skill)
    target.has_dodged = not target.has_dodged and not roll_to_hit(world, skill, target.skill)
    if target.has_dodged:
        player.send(combat.EvasionAttackerNotification(name=target.name))
        apply_damage(world, target, player, 0)
        return
    is_critical = world.random.random() < CRITICAL_CHANCE
    base = 2 * weapon.max_damage if is_critical else world.random.randint(weapon.min_damage, weapon.max_damage)
    damage = max(1, round(force * base))
    apply_damage(world, target, player, damage)
    if target.is_alive:  # A killing strike is reported only as a kill.
        notice = combat.AttackerNotification(
            name=target.name,
            damage_type=weapon.damage_type,
            fraction=damage / target.max_health,
            damage=damage,
            critical=int(is_critical),
        )
        player.send(notice, target.sound(sounds.HIT_FLESH, 0.5), target.effect(PlayScript.SPLATTER_MID_LEFT_FRONT))
