"""Creatures that can be killed: they notice players, chase and strike them, leave corpses and come back."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from app.sandbox.features import driving
from app.sandbox.features.advancement import grant_experience
from app.sandbox.features.approach import charge_order
from app.sandbox.features.combat.death import die
from app.sandbox.features.handlers import on_moving
from app.sandbox.features.items.containers import leave_corpse
from app.sandbox.features.vitals import change_vital, send_health
from app.sandbox.model import motions, sounds
from app.sandbox.model.catalog import ItemCounts
from app.sandbox.model.entity import ALWAYS_ON_RADAR, CREATURE_STATE, Entity, class_id_for, posture
from app.sandbox.model.player import Player
from app.sandbox.model.world import World
from app.sandbox.village import Model
from physics.coordinates import Pose
from protocol.enums import AttackHeight, BodyPart, Command, DamageType, DescriptionFlag, ItemType, SkillId, VitalId
from protocol.messages import combat
from protocol.messages.objects import GameDescription
from protocol.names import PlayScript

AGGRO_RANGE = 6.0
LEASH_RANGE = 25.0
REACH = 1.2
AI_INTERVAL = 0.5
WIND_UP = 0.5
REST = 2.5
FALLING_TIME = 1.0
RESPAWNS_AFTER = 30.0
_ARMOR_THAT_HALVES = 200 / 3


class MonsterTemplate(NamedTuple):
    name: str
    model: Model
    health: int
    damage: int
    """The maximum damage of one strike. With 0, it never fights."""
    experience: int
    level: int = 1
    loot: ItemCounts = ()


class Monster(Entity):
    def __init__(self, guid: int, template: MonsterTemplate, home: Pose, respawn: Callable[[], object] | None) -> None:
        game = GameDescription(
            name=template.name,
            class_id=class_id_for(template.name),
            item_type=ItemType.CREATURE,
            description_flags=DescriptionFlag.STUCK | DescriptionFlag.ATTACKABLE,
            radar_behavior=ALWAYS_ON_RADAR,
        )
        super().__init__(guid, game, template.model, home, CREATURE_STATE)
        self.template = template
        self.home = home
        self.respawn = respawn
        self.skill = 45 + 5 * template.level
        self.damage_taken = 0
        self.enemy: Player | None = None
        self.has_dodged = False

    @property
    def level(self) -> int:
        return self.template.level

    @property
    def max_health(self) -> int:
        return self.template.health

    @property
    def health(self) -> int:
        return max(self.template.health - self.damage_taken, 0)


def spawn(
    world: World,
    template: MonsterTemplate,
    home: Pose,
    idle_behavior: Callable[[World, Monster], None] | None = None,
    *,
    respawns: bool = True,
) -> Monster:
    """Adds a monster to the world. `idle_behavior` starts whatever it does when left alone."""
    respawn = (lambda: spawn(world, template, home, idle_behavior)) if respawns else None
    monster = Monster(next(world.dynamic_guids), template, home, respawn)
    world.add(monster)
    if idle_behavior:
        idle_behavior(world, monster)
    return monster


def roll_to_hit(world: World, attack_skill: int, defense_skill: int) -> bool:
    return world.random.random() < 1 / (1 + math.exp(0.03 * (defense_skill - attack_skill)))


def apply_damage(world: World, monster: Monster, attacker: Player, damage: int) -> None:
    if damage:
        monster.damage_taken += damage
        send_health(world, monster)
    if monster.is_alive:
        _provoke(world, monster, attacker)
    else:
        attacker.send(combat.KillerNotification(text=f"{monster.name} falls to you."))
        grant_experience(world, attacker, monster.template.experience)
        world.run_steps(monster, _die(world, monster))


def _die(world: World, monster: Monster) -> Iterator[float]:
    driving.stop(world, monster)
    world.broadcast(monster, monster.motion_update(posture(Command.DEAD)))
    yield FALLING_TIME
    world.remove(monster)
    leave_corpse(world, monster, monster.template.loot)
    if monster.respawn:
        world.clock.after(RESPAWNS_AFTER, monster.respawn)


@on_moving
def _notice_player(world: World, player: Player) -> None:
    for entity in world.visible_to(player):
        if isinstance(entity, Monster) and entity.distance_to(player) <= AGGRO_RANGE:
            _provoke(world, entity, player)


def _provoke(world: World, monster: Monster, player: Player) -> None:
    if monster.template.damage and monster.enemy is None and _can_fight(world, monster, player):
        monster.enemy = player
        world.run_steps(monster, _fight(world, monster, player))


def _can_fight(world: World, monster: Monster, player: Player) -> bool:
    is_present = player in world and not player.is_teleporting
    is_near = math.dist(monster.home.point, player.body.pose.point) <= LEASH_RANGE
    return monster.is_alive and player.is_alive and is_present and is_near


def _fight(world: World, monster: Monster, player: Player) -> Iterator[float]:
    driving.stop(world, monster)
    monster.stance = Command.HAND_COMBAT.short
    world.broadcast(monster, monster.posture_update(Command.READY))
    yield AI_INTERVAL
    while _can_fight(world, monster, player):
        if monster.body.gap_to(player.body) > REACH:
            if monster not in world.drives:
                driving.start_move(world, monster, charge_order(monster, player, run_rate=1.0))
            yield AI_INTERVAL
            continue
        driving.stop(world, monster)
        monster.body.heading = monster.bearing_to(player)
        blow = monster.strike_update(motions.UNARMED_ATTACKS[AttackHeight.MEDIUM], player)
        world.broadcast(monster, blow)
        # The strike sticks the monster to its enemy. Clients show that, so the server simulates it too.
        driving.drive_and_broadcast(world, monster, blow.movement)
        yield WIND_UP
        if _can_fight(world, monster, player):
            _strike(world, monster, player)
        yield REST
    monster.enemy = None
    if monster.is_alive:
        monster.stance = Command.NON_COMBAT.short
        driving.start_idle_move(world, monster, driving.slow_move_to(monster.home))


def _strike(world: World, monster: Monster, player: Player) -> None:
    if not roll_to_hit(world, monster.skill + 50, player.character.sheet.skill(SkillId.MELEE_DEFENSE)):
        player.send(combat.EvasionDefenderNotification(name=monster.name))
        return
    armor = sum(item.template.armor for item in player.pack.equipped)
    force = world.random.uniform(0.5, 1.0) * _ARMOR_THAT_HALVES / (_ARMOR_THAT_HALVES + armor)
    damage = max(1, round(force * monster.template.damage))
    change_vital(world, player, VitalId.HEALTH, -damage)
    if not player.is_alive:
        die(world, player, monster)
        return
    notice = combat.DefenderNotification(
        name=monster.name,
        damage_type=DamageType.SLASH,
        fraction=damage / player.max_health,
        damage=damage,
        body_part=world.random.choice(list(BodyPart)),
    )
    player.send(notice)
    world.broadcast(player, player.sound(sounds.HIT_FLESH), player.effect(PlayScript.SPLATTER_MID_LEFT_FRONT))
