"""The human rig's animations and motion table: stances, gaits, emotes, attacks and spells."""

from enum import IntEnum

import numpy as np

from app.sandbox.village.art.human_rig import ARMS, HUMAN, LEGS, RELAXED
from app.sandbox.village.ids import Part
from protocol.enums import PICKUPS, Command
from protocol.names import SoundType
from resources.dat.hooks import Hook, HookType, TableSound
from resources.dat.models import MotionTable
from resources.modelling.dat_builder import DatBuilder
from resources.modelling.paint import Array
from resources.modelling.rig import OFFSET, PITCH, ROLL, TURN, MotionTableBuilder, Posture, backward, eased, phases

WALK, RUN, SIDESTEP, SPIN = (0.0, 3.12, 0.0), (0.0, 4.0, 0.0), (1.25, 0.0, 0.0), (0.0, 0.0, -1.5)
"""The speeds of the game's human, in metres and radians a second."""
_FOOTSTEP = Hook(HookType.SOUND_TABLE, 0, TableSound(SoundType.FOOTSTEP_1))


class Action(IntEnum):
    """Motion commands, by the game's numbers."""

    RELOAD = 0x40000016
    EAT = 0x4000001A
    DRINK = 0x4000001B
    AIM_LEVEL = 0x4000001E
    MAGIC_BLAST = 0x4000002B
    MAGIC_SELF_HEAD = 0x4000002C
    MAGIC_SELF_HEART = 0x4000002D
    CHEER = 0x1300004C
    SANCTUARY = 0x10000057
    SLASH_HIGH = 0x1000005B
    SLASH_MEDIUM = 0x1000005C
    SLASH_LOW = 0x1000005D
    ATTACK_HIGH = 0x10000062
    ATTACK_MEDIUM = 0x10000063
    ATTACK_LOW = 0x10000064
    POWER_UP = 0x1000006F
    BOW_DEEP = 0x1300007D
    BOW_DEEP_STATE = 0x430000EC
    KNEEL_STATE = 0x430000F7
    SIT_STATE = 0x4300013D
    WAVE = 0x13000087
    LIFESTONE_RECALL = 0x10000153


def _posture(base: Posture, **angles: tuple[float, ...]) -> Posture:
    return {**base, **{Part[name.upper()]: each for name, each in angles.items()}}


def _crouched(base: Posture, bend: float) -> Posture:
    legs = {"thigh": (0.6 * bend, 0), "shin": (-bend,), "foot": (0.4 * bend,)}
    return _posture(base, **{f"{side}_{part}": each for side in ("left", "right") for part, each in legs.items()})


_BRACED = _posture(
    RELAXED, left_thigh=(26, 6), left_shin=(-26,), left_foot=(0, -6), right_thigh=(-6, -7, 15), right_shin=(-20,),
    right_foot=(26, 7), chest=(-7, 0, 10), head=(5, 0, -10),
)  # fmt: skip
_FISTS = _posture(
    _BRACED, left_arm=(42, 8, 14), left_forearm=(100,), right_arm=(22, -8, -22), right_forearm=(118,)
)  # fmt: skip
_SWORD = _posture(
    _BRACED, right_arm=(18, -14, -8), right_forearm=(62,), right_hand=(-14,), left_arm=(8, 22), left_forearm=(50,)
)  # fmt: skip
_SHIELD = _posture(_SWORD, left_arm=(42, 10, 55), left_forearm=(55,))
_BOW = _posture(_BRACED, left_arm=(28, 6, 8), left_forearm=(42,), right_arm=(12, -8, -40), right_forearm=(72,))
_MAGIC = _posture(
    _BRACED, right_arm=(28, -12), right_forearm=(58,), right_hand=(-20,), left_arm=(18, 24), left_forearm=(76,)
)  # fmt: skip
_STANCES = {
    Command.NON_COMBAT: RELAXED,
    Command.HAND_COMBAT: _FISTS,
    Command.SWORD_COMBAT: _SWORD,
    Command.SWORD_SHIELD_COMBAT: _SHIELD,
    Command.BOW_COMBAT: _BOW,
    Command.MAGIC: _MAGIC,
}
_FALLING = _posture(
    RELAXED, left_arm=(20, 62), right_arm=(10, -66), left_forearm=(35,), right_forearm=(35,), left_thigh=(42, 5),
    left_shin=(-62,), right_thigh=(-4, -5), right_shin=(-32,), left_foot=(-20,), right_foot=(-25,), chest=(-6,),
)  # fmt: skip
_STAGGERED = _posture(_crouched(RELAXED, 85), chest=(-18,), head=(-25,), left_arm=(25, 20), right_arm=(25, -20))
DEAD: Posture = {
    **_posture(
        {}, hips=(88,), head=(0, 0, 35), left_arm=(-4, 48), right_arm=(-4, -24), left_forearm=(0, 30),
        left_thigh=(14, 9), left_shin=(-26,), right_thigh=(0, -8, 30), left_foot=(-25,), right_foot=(-25,),
    ),
    OFFSET: (0, -0.2),
}  # fmt: skip
_KNEELING = _posture(
    RELAXED, left_thigh=(85,), left_shin=(-85,), right_thigh=(-4,), right_shin=(-92,), right_foot=(-10,),
    head=(-25,), left_arm=(28, 0, 32), right_arm=(28, 0, -32), left_forearm=(98,), right_forearm=(98,),
)  # fmt: skip
_ARMS_RAISED = _posture(RELAXED, left_arm=(150, 24), right_arm=(150, -24), head=(16,), chest=(5,))


def _breathing(stance: Posture) -> Array:
    movement = HUMAN.hold(stance, 3.2)
    phase = phases(movement)
    movement[:, Part.CHEST, PITCH] += 1.3 * np.sin(phase)
    movement[:, Part.HEAD, PITCH] -= 1.3 * np.sin(phase)
    movement[:, Part.HEAD, TURN] += 4 * np.sin(phase) ** 3
    for side, arm in ARMS.items():
        movement[:, arm, ROLL] -= side * 1.2 * np.sin(phase)
    return movement


def _upright(stance: Posture, seconds: float) -> Array:
    """Returns a still movement with only the stance's arms, as a base to which steps are added."""
    return HUMAN.hold({part: angles for part, angles in stance.items() if Part.CHEST < part < Part.HEAD}, seconds)


def _gait(stance: Posture, seconds: float, stride: float, effort: float) -> Array:
    """Returns a walking or running cycle. `effort` is 0 for a walk and 1 for a run."""
    movement = _upright(stance, seconds)
    phase = phases(movement)
    for side, thigh in LEGS.items():
        own = phase + (side > 0) * np.pi
        swing, lift = np.sin(own), np.maximum(np.cos(own + 0.5), 0) ** 1.5
        movement[:, thigh, PITCH] = 6 + 10 * effort + stride * swing + 10 * lift
        movement[:, thigh + 1, PITCH] = -10 - 12 * effort - (52 + 38 * effort) * lift
        movement[:, thigh + 2, PITCH] = 4 + 6 * swing - 14 * lift
        movement[:, thigh + 3, PITCH] = 22 * np.maximum(-swing, 0)
        arm, freedom = ARMS[side], 1.0 if stance is RELAXED else 0.2
        movement[:, arm, PITCH] -= freedom * (4 * effort + stride * swing)
        movement[:, arm + 1, PITCH] += freedom * (12 + 52 * effort - 12 * swing)
    movement[:, Part.HIPS, PITCH], movement[:, Part.HIPS, TURN] = -2 - 6 * effort, 6 * np.sin(phase)
    movement[:, Part.CHEST, PITCH], movement[:, Part.CHEST, TURN] = -2 - 4 * effort, -13 * np.sin(phase)
    movement[:, Part.HEAD, PITCH], movement[:, Part.HEAD, TURN] = 3 + 7 * effort, 7 * np.sin(phase)
    movement[:, OFFSET, 2] = (0.03 + 0.09 * effort) * np.sin(phase) ** 2
    return movement


def _shuffle(stance: Posture, spread: float) -> Array:
    movement = _upright(stance, 0.7)
    phase = phases(movement)
    for side, thigh in LEGS.items():
        lift = np.maximum(side * np.sin(phase), 0)
        movement[:, thigh : thigh + 3, PITCH] = lift[:, None] * (20, -40, 16)
        movement[:, thigh, ROLL] = -side * (2 + spread * (1 - np.cos(phase)))
        movement[:, thigh + 2, ROLL] = -movement[:, thigh, ROLL]
    return movement


def _add_stance(builder: MotionTableBuilder, style: int, stance: Posture) -> None:
    cycles = {
        Command.READY: (_breathing(stance), None),
        Command.WALK_FORWARD: (_gait(stance, 0.8, 30, 0.15), WALK),
        Command.RUN_FORWARD: (_gait(stance, 0.8, 40, 1), RUN),
        Command.FALLING: (HUMAN.hold(_FALLING), None),
    }
    for index, (command, (movement, velocity)) in enumerate(cycles.items()):
        steps = dict.fromkeys((len(movement) // 4, 3 * len(movement) // 4), (_FOOTSTEP,)) if velocity else None
        builder.cycle(style, command, builder.clip(movement, steps), velocity)
        for earlier, (start, _) in list(cycles.items())[:index]:
            builder.link_both_ways(style, earlier, command, builder.clip(eased(start[0], movement[0], 0.14)))
    builder.modifier(style, Command.TURN_RIGHT, builder.clip(_shuffle(stance, 0)), None, SPIN)
    builder.modifier(style, Command.SIDESTEP_RIGHT, builder.clip(_shuffle(stance, 8)), SIDESTEP, None)
    builder.state(style, Command.DEAD, builder.clip(HUMAN.keyframes(stance, (0.4, _STAGGERED), (0.55, DEAD))))
    stooping = _posture(
        stance, hips=(-40,), chest=(-35,), head=(30,), right_arm=(88, -4), right_forearm=(6,), left_arm=(40, 15),
        left_thigh=(115, 6), left_shin=(-105,), left_foot=(30,), right_thigh=(85, -6), right_shin=(-115,),
        right_foot=(35,), right_toes=(35,),
    )  # fmt: skip
    stoop = builder.clip(HUMAN.keyframes(stance, (0.45, stooping)))
    for command in PICKUPS:
        builder.state(style, command, stoop)
    sip = builder.clip(
        HUMAN.keyframes(stance, (0.5, _posture(stance, left_arm=(62, 0, 38), left_forearm=(122,), head=(20,))))
    )
    for action in (Action.EAT, Action.DRINK):
        builder.state(style, action, sip)
    if style != Command.NON_COMBAT:
        draw = builder.clip(HUMAN.keyframes(RELAXED, (0.35, stance)))
        builder.link(Command.NON_COMBAT, Command.READY, style, draw)
        builder.link(style, Command.READY, Command.NON_COMBAT, backward(draw))


def _add_action(builder: MotionTableBuilder, style: Command, action: Action, *stages: tuple[float, Posture]) -> None:
    """Adds a one-off action that goes from the stance through the stages and back."""
    stance = _STANCES[style]
    builder.link(style, Command.READY, action, builder.clip(HUMAN.keyframes(stance, *stages, (0.35, stance))))


def _add_emotes(builder: MotionTableBuilder) -> None:
    style = Command.NON_COMBAT
    out, back = (_posture(RELAXED, right_arm=(0, -105), right_forearm=(0, -bend), head=(0, 5)) for bend in (35, 85))
    _add_action(builder, style, Action.WAVE, (0.35, out), *[(0.2, back), (0.2, out)] * 2)
    _add_action(builder, style, Action.CHEER, (0.3, _ARMS_RAISED), (0.5, _ARMS_RAISED))
    bowing = _posture(RELAXED, chest=(-55,), head=(-10,), right_arm=(40, 0, -70), right_forearm=(80,))
    for bow in (Action.BOW_DEEP, Action.BOW_DEEP_STATE):
        _add_action(builder, style, bow, (0.5, bowing), (0.4, bowing))
    legs = {"left_thigh": (125, 8), "right_thigh": (125, -8), "left_shin": (-80,), "right_shin": (-80,)}
    sitting = _posture(RELAXED, chest=(-12,), left_arm=(55,), right_arm=(55,), **legs)
    for state, posture in ((Action.KNEEL_STATE, _KNEELING), (Action.SIT_STATE, sitting)):
        builder.state(style, state, builder.clip(HUMAN.keyframes(RELAXED, (0.6, posture))))
    _add_action(builder, style, Action.SANCTUARY, (0.6, _KNEELING), (1.2, _KNEELING))
    _add_action(builder, style, Action.LIFESTONE_RECALL, (0.6, _KNEELING), (0.8, _KNEELING), (0.8, _ARMS_RAISED))


def _add_blows(builder: MotionTableBuilder) -> None:
    for level, aim in enumerate((20, 0, -25)):
        lean = min(aim, 0) * 0.6 - 10
        drawn = _posture(_FISTS, chest=(-4, 0, 32), head=(4, 0, -30), right_arm=(-15, -20), right_forearm=(115,))
        punch = _posture(_FISTS, chest=(lean, 0, -28), head=(8, 0, 26), right_arm=(92 + aim, 0, 20), right_forearm=(6,))
        _add_action(
            builder, Command.HAND_COMBAT, Action(Action.ATTACK_HIGH + level), (0.25, drawn), (0.14, punch), (0.1, punch)
        )
        for style in (Command.SWORD_COMBAT, Command.SWORD_SHIELD_COMBAT):
            stance = _STANCES[style]
            raised = _posture(stance, chest=(4, 0, 38), head=(0, 0, -34), right_arm=(125 + aim, -30, 30))
            cut = _posture(
                stance, chest=(lean, 0, -30), head=(8, 0, 28), right_arm=(62 + aim, 0, -5), right_forearm=(10,),
                right_hand=(-50,),
            )  # fmt: skip
            _add_action(builder, style, Action(Action.SLASH_HIGH + level), (0.3, raised), (0.17, cut), (0.1, cut))


def _add_shots_and_spells(builder: MotionTableBuilder) -> None:
    aiming = _posture(
        _BOW, chest=(0, 0, 55), head=(0, 0, -52), left_arm=(88, 0, -52), left_forearm=(2,), right_arm=(90, 0, 35),
        right_forearm=(0, 148),
    )  # fmt: skip
    reaching = _posture(_BOW, right_arm=(150, -15), right_forearm=(110,))
    blast = _posture(
        _MAGIC, chest=(-12, 0, -15), head=(10, 0, 15), right_arm=(95, 0, 12), right_forearm=(5,), right_hand=(-60,),
        left_arm=(-25, 25),
    )  # fmt: skip
    heart = _posture(_MAGIC, head=(-18,), left_arm=(30, 0, 55), left_forearm=(105,), right_arm=(70, -25))
    gathering = _posture(_MAGIC, left_arm=(55, 50), right_arm=(55, -50), chest=(6,))
    for style, action, stages in (
        (Command.BOW_COMBAT, Action.AIM_LEVEL, [(0.4, aiming)]),
        (Command.BOW_COMBAT, Action.RELOAD, [(0.3, reaching)]),
        (Command.MAGIC, Action.MAGIC_BLAST, [(0.35, gathering), (0.2, blast)]),
        (Command.MAGIC, Action.MAGIC_SELF_HEART, [(0.3, gathering), (0.3, heart)]),
        (Command.MAGIC, Action.MAGIC_SELF_HEAD, [(0.3, gathering), (0.3, _ARMS_RAISED)]),
    ):
        builder.state(style, action, builder.clip(HUMAN.keyframes(_STANCES[style], *stages)))
    _add_action(builder, Command.MAGIC, Action.POWER_UP, (0.35, gathering))


def human_motions(dat: DatBuilder) -> MotionTable:
    builder = MotionTableBuilder(HUMAN, dat.animation)
    for style, stance in _STANCES.items():
        _add_stance(builder, style, stance)
    _add_emotes(builder)
    _add_blows(builder)
    _add_shots_and_spells(builder)
    return builder.table()
